"""One player's map and census over the network."""

from collections.abc import Iterator
from contextlib import ExitStack

from empire_bridge.benchmark import servers, wolfpack
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.client import CAN_ACKNOWLEDGE_AT_ONCE
from empire_bridge.benchmark.results import Row, in_turns
from empire_bridge.benchmark.worlds import settled_world
from empire_bridge.store.live import local_time

# The work, our command, Wolfpack's, and the fewest bytes that either's reply can have.
_WORK = (
    ("`map` of 5 KB", "map 0:45,0:47", wolfpack.MAP, 4500),
    ("`census` of 192 sectors", "census 0:15,0:11", wolfpack.CENSUS, 192 * 60),
)


def measure(bench: Bench) -> Iterator[Row]:
    yield from _replies(bench, "durable", sync=True, each=bench.amount(20, 2), most=0.1)
    yield from _replies(bench, "sync off", sync=False, each=bench.amount(100, 2), most=4)


def _replies(bench: Bench, setting: str, *, sync: bool, each: int, most: float) -> Iterator[Row]:
    """With sync, every client is an ordinary one. Without, each acknowledges at once, as suits Wolfpack."""
    game, rival = bench.new_game(settled_world(64, local_time())), bench.wolfpack
    with ExitStack() as stack:
        enter = stack.enter_context
        ours = enter(servers.our_client(enter(servers.our_server(bench, game, sync=sync)), 1))
        bare = enter(servers.baseline_client(enter(servers.baseline_server(bench))))
        at_once = CAN_ACKNOWLEDGE_AT_ONCE and not sync
        for client in (ours, bare, *([rival.player] if rival else [])):
            client.acknowledges_at_once = at_once
        for work, our_line, their_line, least in _WORK:
            timers = [ours.timer(our_line, least), bare.timer(str(len(ours.ask(our_line))))]
            timers += [rival.player.timer(their_line, least)] if rival else []
            samples = in_turns(timers, bench.amount(10, 1), each)
            yield Row(f"{work}, {setting}", samples[0], "baseline", samples[1])
            if rival:
                other = f"Wolfpack, {'`TCP_QUICKACK`' if at_once else 'ordinary client'}"
                yield Row(
                    f"{work}, {setting}", samples[0], other, samples[2], most if sync or at_once else None
                )
