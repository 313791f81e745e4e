"""One player's map and census over the network.

The atlas has nothing to store when a listing is repeated within a minute. So each is also measured with the
game's clock moved on before it, when every sector that it shows must be merged and dated again.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial

from empire_bridge.benchmark import servers, wolfpack
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.client import CAN_ACKNOWLEDGE_AT_ONCE
from empire_bridge.benchmark.results import Row, in_turns
from empire_bridge.benchmark.worlds import settled_world
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.seats.remote_access import RemoteAccess
from empire_bridge.store.live import local_time

# The work, our command, Wolfpack's, the fewest bytes in either's reply, and the target with sync off.
_WORK = (
    ("`map` of 5 KB", "map 0:45,0:47", wolfpack.MAP, 4500, 1),
    ("`census` of 192 sectors", "census 0:15,0:11", wolfpack.CENSUS, 192 * 60, 2),
)
_MOST_WHEN_DURABLE = 0.1


def measure(bench: Bench) -> Iterator[Row]:
    yield from _replies(bench, "durable", sync=True, each=bench.amount(3, 2))
    yield from _replies(bench, "sync off", sync=False, each=bench.amount(30, 2))


@job
def skip_a_minute(owner: Owner) -> None:
    owner.game.skip(60)


def _a_minute_later(access: RemoteAccess, timer: Callable[[], float]) -> float:
    access.call(skip_a_minute)
    return timer()


def _replies(bench: Bench, setting: str, *, sync: bool, each: int) -> Iterator[Row]:
    """With sync, every client is an ordinary one. Without, each acknowledges at once, as suits Wolfpack."""
    game, rival = bench.new_game(settled_world(64, local_time())), bench.wolfpack
    at_once = CAN_ACKNOWLEDGE_AT_ONCE and not sync
    with ExitStack() as stack:
        enter = stack.enter_context
        ours = enter(servers.our_client(enter(servers.our_server(bench, game, sync=sync)), 1))
        access = enter(closing(RemoteAccess(game)))
        other = (
            rival.player if rival else enter(servers.baseline_client(enter(servers.baseline_server(bench))))
        )
        ours.acknowledges_at_once = other.acknowledges_at_once = at_once
        for work, our_line, their_line, least, most in _WORK:
            timer = ours.timer(our_line, least)
            timers: list[Callable[[], float]] = [
                partial(_a_minute_later, access, timer),
                timer,
                other.timer(their_line, least) if rival else other.timer(str(len(ours.ask(our_line)))),
            ]
            fresh, repeated, theirs = in_turns(timers, bench.amount(10, 1), each)
            name: str = "baseline"
            target: float | None = None
            if rival and at_once:
                name, target = "Wolfpack, `TCP_QUICKACK`", most
            elif rival:
                name, target = "Wolfpack, ordinary client", _MOST_WHEN_DURABLE if sync else None
            yield Row(f"{work}, {setting}", fresh, name, theirs, target)
            yield Row(f"{work}, {setting}, repeated", repeated, name, theirs, target)
