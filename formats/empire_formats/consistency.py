"""Whether a game's records agree with each other. The original's own slips and crashes can upset them."""

from collections import Counter
from collections.abc import Iterator

from empire_formats import names
from empire_formats.editions import COUNTERS, Files, SaveLayout
from empire_formats.enums import LoanState, OfferState, SectorType, Status
from empire_formats.records import FLEET_LETTERS, NO_FLEET, UNASSIGNED


def check_consistency(files: Files, edition: SaveLayout) -> list[str]:
    """Each disagreement in an undamaged game, as a sentence that names its file and record."""
    game = _Game(files, edition)
    checks = (game.counts, game.owners, game.fleets, game.loans, game.offers, game.telegrams)
    return [finding for check in checks for finding in check()]


def check_ship_counts(files: Files, edition: SaveLayout) -> list[str]:
    """Kept apart, since the original spoils a sector's count of ships in ordinary play."""
    return list(_Game(files, edition).ship_counts())


class _Game:
    def __init__(self, files: Files, edition: SaveLayout) -> None:
        self._files = files
        self._world = world = edition.read_world(files)
        self._countries = edition.read(files, names.COUNTRIES)[: world.max_countries]
        self._sectors = edition.read(files, names.SECTORS)
        self._stored = {name: edition.read(files, name) for name in COUNTERS}
        self._used = {
            name: self._stored[name][: getattr(world, counter)] for name, counter in COUNTERS.items()
        }
        # A ship that sinks passes to country 0, and keeps its record.
        ships = enumerate(self._used[names.SHIPS])
        self._afloat = {number: ship for number, ship in ships if ship.owner}

    def _sector(self, number: int) -> str:
        return "{}, sector {},{}".format(names.SECTORS, *divmod(number, self._world.columns))

    def counts(self) -> Iterator[str]:
        world = self._world
        if world.country_count == 0:
            yield f"{names.WORLD}: it counts no countries, so not even the deity can log in"
        if (founded := world.country_count) > (allowed := world.max_countries):
            yield f"{names.WORLD}: it counts {founded} countries, but allows {allowed}"
        for name, counter in COUNTERS.items():
            if (stored := len(self._stored[name])) != getattr(world, counter):
                yield f"{name}: it has {stored} records; the world counts {getattr(world, counter)}"
        owned = Counter(sector.owner for sector in self._sectors)
        for number, country in enumerate(self._countries):
            if country.status not in (Status.DEITY, Status.IDLE, Status.VISITOR):
                place = f"{names.COUNTRIES}, country {number}"
                if country.sector_count != owned[number]:
                    yield f"{place}: it counts {country.sector_count} sectors, but owns {owned[number]}"
                row, column = country.capital_row, country.capital_column
                if row >= world.rows or column >= world.columns:
                    yield f"{place}: its capital, {row},{column}, is off the map"

    def owners(self) -> Iterator[str]:
        for number, sector in enumerate(self._sectors):
            if sector.owner >= len(self._countries):
                yield f"{self._sector(number)}: its owner, country {sector.owner}, does not exist"
        for number, ship in self._afloat.items():
            if ship.owner >= self._world.country_count:
                yield f"{names.SHIPS}, ship {number}: its owner, country {ship.owner}, does not exist"

    def ship_counts(self) -> Iterator[str]:
        present = Counter(ship.row * self._world.columns + ship.column for ship in self._afloat.values())
        for number, sector in enumerate(self._sectors):
            if (counted := sector.ship_count) != present[number]:
                yield f"{self._sector(number)}: it counts {counted} ships, but has {present[number]}"

    def fleets(self) -> Iterator[str]:
        fleets, listed = self._used[names.FLEETS], set()
        for owner, country in enumerate(self._countries):
            for letter, fleet in zip(FLEET_LETTERS, country.fleets, strict=True):
                if fleet == NO_FLEET:
                    continue
                if fleet >= len(fleets):
                    place = f"{names.COUNTRIES}, country {owner}"
                    yield f"{place}: its fleet {letter}, number {fleet}, does not exist"
                    continue
                for number in fleets[fleet].members:
                    ship = self._afloat.get(number)
                    if ship and (ship.owner, ship.fleet) == (owner, letter):
                        listed.add(number)
                    else:
                        yield (
                            f"{names.FLEETS}, fleet {fleet}: it lists ship {number}, which is not afloat "
                            f"in fleet {letter} of country {owner}"
                        )
        for number, ship in self._afloat.items():
            if ship.fleet != UNASSIGNED and number not in listed:
                yield f"{names.SHIPS}, ship {number}: its fleet, {ship.fleet!r}, does not list it"

    def loans(self) -> Iterator[str]:
        for number, loan in enumerate(self._used[names.LOANS]):
            if loan.state in (LoanState.OFFERED, LoanState.OUTSTANDING):
                for role, country in (("lender", loan.lender), ("borrower", loan.borrower)):
                    if country >= self._world.country_count:
                        yield f"{names.LOANS}, loan {number}: its {role}, country {country}, does not exist"
                if loan.lender == loan.borrower:
                    yield f"{names.LOANS}, loan {number}: country {loan.lender} lends to itself"

    def offers(self) -> Iterator[str]:
        for number, offer in enumerate(self._used[names.OFFERS]):
            place, (row, column) = f"{names.OFFERS}, offer {number}", divmod(offer.subject, 256)
            if offer.state == OfferState.SHIP and offer.subject >= len(self._used[names.SHIPS]):
                yield f"{place}: its ship, number {offer.subject}, does not exist"
            elif offer.state == OfferState.SECTOR:
                on_map = row < self._world.rows and column < self._world.columns
                if (
                    not on_map
                    or self._sectors[row * self._world.columns + column].type != SectorType.EXCHANGE
                ):
                    yield f"{place}: sector {row},{column} is not an exchange"

    def telegrams(self) -> Iterator[str]:
        for number, country in enumerate(self._countries):
            if country.telegrams_end and names.telegrams(number) not in self._files:
                yield f"{names.telegrams(number)}: it is missing, but country {number} has telegrams in it"
