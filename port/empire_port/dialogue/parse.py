"""Reading one argument from the typed line. Each function complains and raises `Cancelled` if it is bad."""

from collections.abc import Iterable, Sequence

from empire_formats.enums import Status
from empire_formats.records import FLEET_LETTERS, UNASSIGNED
from empire_port.arithmetic import s16, u16
from empire_port.state.places import Box, Position
from empire_port.state.player import Cancelled, Player

_AFTER_REALM = ("", " ", "\t", "/", "?")
_AFTER_RANGE = (*_AFTER_REALM, ",")


def completions(words: Iterable[str], typed: str) -> list[str]:
    """The words that `typed` abbreviates. A whole word gets no preference over a longer one."""
    return [word for word in words if word.startswith(typed)]


def abandon_line(player: Player, problem: str) -> Cancelled:
    player.line.discard_rest()
    return player.refuse(problem)


def number(player: Player) -> int:
    """A signed number, which wraps at 16 bits."""
    return s16(long_number(player))


def long_number(player: Player) -> int:
    line = player.line
    sign = line.take() if line.peek() in ("-", "+") else ""
    if not line.at_digit:
        raise abandon_line(player, "missing number" if line.at_end else "invalid number")
    return int(sign + line.take_digits())


def quantity(player: Player, most: int) -> int:
    value, most = number(player), u16(most)
    if not 0 <= value <= most:
        raise player.refuse(f"value must be 0 - {most}")
    return value


def tenths(player: Player, most: int) -> int:
    """A number with one decimal place, in tenths. Further places are ignored."""
    line = player.line
    if not (line.at_digit or line.peek() == "."):
        raise abandon_line(player, "invalid digit")
    whole = line.take_digits()
    fraction = line.take_digits() if line.take_if(".") else ""
    if not line.at_word_end:
        raise abandon_line(player, "invalid digit")
    value = u16(int(whole + (fraction[:1] or "0")))
    if value > u16(most):
        raise abandon_line(player, "value too large")
    return value


def sector(player: Player) -> Position:
    first = number(player)
    if not player.line.take_if(","):
        raise abandon_line(player, "missing ',' for sector number")
    second = number(player)
    return Position(second, first) if player.rules.columns_first else Position(first, second)


def box(player: Player) -> Box:
    """`top:bottom,left:right`, or a realm: `#` or `#2`."""
    if player.line.take_if("#"):
        return _realm(player)
    first = _span(player)
    if not player.line.take_if(","):
        raise abandon_line(player, "missing ',' for sectors specification")
    second = _span(player)
    found = Box(*second, *first) if player.rules.columns_first else Box(*first, *second)
    if found.top > found.bottom:
        raise player.refuse("top > bottom")
    if found.left > found.right:
        raise player.refuse("right > left")
    return found


def _realm(player: Player) -> Box:
    line = player.line
    index = int(line.take()) if line.at_digit and int(line.peek()) < player.rules.realms else 0
    if line.peek() not in _AFTER_REALM:
        raise abandon_line(player, "illegal characters in realm")
    realm = player.country.realms[index]
    return Box(realm.top, realm.bottom, realm.left, realm.right)


def _span(player: Player) -> tuple[int, int]:
    first = number(player)
    if player.line.take_if(":"):
        return first, number(player)
    if player.line.peek() not in _AFTER_RANGE:
        raise abandon_line(player, "missing ':' for coordinate pair")
    return first, first


def country(player: Player, *, visitors: bool = False, whole_line: bool = False) -> int:
    """A country's number or name. Only an answer to a prompt, the `whole_line`, can name one with blanks."""
    line, world = player.line, player.world
    if line.at_end:
        raise Cancelled
    if line.at_digit:
        found = number(player)
        if player.is_deity and world.country_count <= found < world.max_countries:
            player.say("frame.country_not_founded")
            return found
        if not 0 <= found < world.country_count:
            raise player.refuse(player.text("frame.country_out_of_range"))
    else:
        found = _country_named(player, line.rest if whole_line else line.take_word())
    status = player.game.countries[found].status
    if status in (Status.DEITY, Status.ACTIVE) or (visitors and status == Status.VISITOR) or player.is_deity:
        return found
    raise player.refuse(player.text("frame.country_not_active"))


def _country_named(player: Player, name: str) -> int:
    for index in range(player.world.country_count):
        if player.game.countries[index].name == name:
            return index
    raise player.refuse(player.text("frame.no_such_country"))


def choice(player: Player, words: Sequence[str]) -> str:
    matches = completions(words, player.line.take_word())
    if len(matches) != 1:
        raise player.refuse("ambiguous 'what'" if matches else "unknown 'what'")
    return matches[0]


def ship(player: Player) -> int:
    if player.line.at_end:
        raise Cancelled
    found = number(player)
    if not 0 <= found < player.world.next_ship:
        raise player.refuse(player.text("frame.no_such_ship"))
    return found


def sector_or_ship(player: Player) -> Position | int:
    rest = player.line.rest
    return (
        sector(player) if rest.startswith("-") or rest.lstrip("0123456789").startswith(",") else ship(player)
    )


def ship_or_fleet(player: Player) -> int | str:
    """A ship's number, or a fleet's letter."""
    line = player.line
    if line.at_digit:
        found = ship(player)
        if not line.at_word_end:
            raise player.refuse(player.text("frame.after_ship_number"))
        return found
    if line.at_end or line.peek() not in FLEET_LETTERS + UNASSIGNED:
        raise abandon_line(player, "invalid fleet character")
    return line.take()
