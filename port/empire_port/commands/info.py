"""What anyone may know of the world's settings."""

from empire_formats.clock import format_time
from empire_port.commands.deity import factors
from empire_port.commands.deity.form import Form
from empire_port.dialogue import parse
from empire_port.sightings import WorldReport
from empire_port.state.player import Player


async def info(player: Player) -> None:
    if player.line.at_end:
        _show_summary(player)
        return
    subject = parse.choice(player, factors.SUBJECTS)
    if subject not in factors.GROUPS:
        raise player.refuse("no such info")
    await factors.go_through(Form(player, player.world, read_only=True), subject)


def _show_summary(player: Player) -> None:
    world = player.world
    player.write(f"World created {format_time(world.created)}.\n")
    player.say("deity.world_size", rows=world.rows, columns=world.columns)
    player.say("deity.country_count", count=world.country_count, most=world.max_countries)
    player.say("deity.connect_time", minutes=world.max_minutes)
    player.say("deity.etu", seconds=world.seconds_per_etu)
    counts = world.country_count, world.max_countries
    player.see(WorldReport(world.rows, world.columns, *counts, world.max_minutes, world.seconds_per_etu))
    player.say(
        "deity.counters",
        loans=world.next_loan,
        offers=world.next_offer,
        ships=world.next_ship,
        fleets=world.next_fleet,
    )
