"""One player's map and census over the network."""

from collections.abc import Iterator
from contextlib import ExitStack

from empire_bridge.benchmark import servers, wolfpack
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.client import CAN_ACKNOWLEDGE_AT_ONCE
from empire_bridge.benchmark.results import Row, in_turns
from empire_bridge.benchmark.worlds import settled_world
from empire_bridge.store.live import local_time

# The work, our command, Wolfpack's, the fewest bytes in either's reply, and the target with sync off.
_WORK = (
    ("`map` of 5 KB", "map 0:45,0:47", wolfpack.MAP, 4500, 1),
    ("`census` of 192 sectors", "census 0:15,0:11", wolfpack.CENSUS, 192 * 60, 2),
)
_MOST_WHEN_DURABLE = 0.1


def measure(bench: Bench) -> Iterator[Row]:
    yield from _replies(bench, "durable", sync=True, each=bench.amount(5, 2))
    yield from _replies(bench, "sync off", sync=False, each=bench.amount(50, 2))


def _replies(bench: Bench, setting: str, *, sync: bool, each: int) -> Iterator[Row]:
    """With sync, every client is an ordinary one. Without, each acknowledges at once, as suits Wolfpack."""
    game, rival = bench.new_game(settled_world(64, local_time())), bench.wolfpack
    with ExitStack() as stack:
        enter = stack.enter_context
        ours = enter(servers.our_client(enter(servers.our_server(bench, game, sync=sync)), 1))
        other = (
            rival.player if rival else enter(servers.baseline_client(enter(servers.baseline_server(bench))))
        )
        at_once = CAN_ACKNOWLEDGE_AT_ONCE and not sync
        ours.acknowledges_at_once = other.acknowledges_at_once = at_once
        for work, our_line, their_line, least, most in _WORK:
            theirs = other.timer(their_line, least) if rival else other.timer(str(len(ours.ask(our_line))))
            samples = in_turns([ours.timer(our_line, least), theirs], bench.amount(10, 1), each)
            if not rival:
                yield Row(f"{work}, {setting}", samples[0], "baseline", samples[1])
            elif at_once:
                yield Row(f"{work}, {setting}", samples[0], "Wolfpack, `TCP_QUICKACK`", samples[1], most)
            else:
                target = _MOST_WHEN_DURABLE if sync else None
                yield Row(f"{work}, {setting}", samples[0], "Wolfpack, ordinary client", samples[1], target)
