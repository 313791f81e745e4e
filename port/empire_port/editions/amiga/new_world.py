"""Making a world from the flags of `empire new`, with no questions."""

from empire_formats.errors import EmpireError
from empire_formats.records import NAME_MAX
from empire_port.creation.create import grow
from empire_port.creation.maker import Maker
from empire_port.creation.plan import QUESTIONS, QUICK_ETU, Plan, eased
from empire_port.creation.population import DEITY_NAME
from empire_port.editions.interface import Edition, NewWorld, WorldOrder


def make_world(edition: Edition, maker: Maker, order: WorldOrder) -> NewWorld:
    plan = _plan(maker, order)
    deity = _password("--deity-password", order.deity_password, edition.usual_deity_password)
    creation = _password("--creation-password", order.creation_password, edition.usual_creation_password)
    easier, remarks = eased(plan), []
    if easier != plan:
        remarks.append(
            f"To fit {plan.countries} countries, they start {easier.spacing} or more sectors apart, each in "
            f"reach of {easier.reachable}, with ore less evenly shared than usual."
        )
    if order.creation_password is None:
        remarks.append(f"The creation password, to found a country, is {creation}")
    if order.deity_password is None:
        remarks.append(f"The deity logs in as {DEITY_NAME}, with {deity}. Change it to host.")
    return NewWorld(maker.files(grow(easier, order.seeds), order.now, deity, creation), remarks)


def _plan(maker: Maker, order: WorldOrder) -> Plan:
    if order.minutes is not None and order.minutes not in (allowed := maker.minutes):
        steps = f", in steps of {allowed.step}" if allowed.step > 1 else ""
        raise EmpireError(f"--minutes must be from {allowed[0]} to {allowed[-1]}{steps}")
    plan = maker.usual_plan()
    limits = {question.field: question.limits(plan) for question in QUESTIONS}
    for flag, field, value in (
        ("--countries", "countries", order.countries),
        ("--minutes", "minutes", order.minutes),
        ("--money", "money", order.money),
        ("--etu", "seconds_per_etu", QUICK_ETU if order.quick else order.etu),
    ):
        if value is not None:
            least, most = limits[field]
            if not least <= value <= most:
                raise EmpireError(f"{flag} must be from {least} to {most}")
            setattr(plan, field, value)
    return plan


def _password(flag: str, given: str | None, default: str) -> str:
    if given is not None and (len(given) > NAME_MAX or not (given.isascii() and given.isprintable())):
        raise EmpireError(f"{flag} must be at most {NAME_MAX} printable ASCII characters")
    return default if given is None else given
