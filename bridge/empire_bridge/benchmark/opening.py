"""Opening the largest save there can be."""

import json
import resource
import struct
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from empire_bridge import saves
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import MEGABYTE, Row, in_turns, timed
from empire_bridge.benchmark.worlds import settled_world
from empire_bridge.store import LiveGame
from empire_bridge.store.live import local_time
from empire_formats import names
from empire_formats.folder import write_folder
from empire_formats.records import Sector

_MOST_MEMORY = 150 * MEGABYTE


def _decode_all(folder: Path) -> object:
    save = saves.load(folder)
    assert isinstance(save, saves.Save)
    return save.sectors


_WAYS: dict[str, Callable[[Path], object]] = {
    "live game": lambda path: LiveGame.open(path).close(),
    "Amiga folder, checked": saves.load,
    "Amiga folder, checked and decoded": _decode_all,
}


def measure(bench: Bench) -> Iterator[Row]:
    size = bench.amount(256, 32)
    files, folder = settled_world(size, local_time(), countries=44), bench.new_path()
    write_folder(folder, files)
    paths = dict(zip(_WAYS, (bench.new_game(files), folder, folder), strict=True))
    layout = ">" + "".join(field.format for field in Sector.codec.fields())
    layout += "x" * (Sector.codec.size - struct.calcsize(layout))

    def unpack() -> object:
        return deque(struct.iter_unpack(layout, files[names.SECTORS]), maxlen=0)  # keeps nothing

    works: list[Callable[[], object]] = [unpack, *(partial(_WAYS[way], path) for way, path in paths.items())]
    unpacking, *openings = in_turns([partial(timed, work) for work in works], bench.amount(4, 2))
    for way, samples in zip(paths, openings, strict=True):
        yield Row(f"Open a {size} x {size} {way}", samples, "`struct.iter_unpack`", unpacking, most=10)
    json_path = folder.with_suffix(".json")
    saves.convert(folder, json_path)
    text = json_path.read_bytes()
    loaders = [partial(timed, partial(saves.load, json_path)), partial(timed, partial(json.loads, text))]
    ours, bare = in_turns(loaders, 1)
    yield Row(f"Open a {size} x {size} JSON save", ours, "`json.loads`", bare, most=4)
    peak = max(_peak_of_process(bench, way, path) for way, path in paths.items())
    yield Row(
        "Peak memory of a process, for the worst of those but JSON",
        [peak],
        "the limit",
        [_MOST_MEMORY],
        1,
        in_bytes=True,
    )


def _peak_of_process(bench: Bench, way: str, path: Path) -> float:
    command = [sys.executable, "-m", __name__, way, str(path)]
    return float(subprocess.check_output(command, env=bench.environment))


def _own_peak() -> int:
    """In bytes. On Linux, `getrusage` would count the parent's peak too."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


if __name__ == "__main__":
    _WAYS[sys.argv[1]](Path(sys.argv[2]))
    print(_own_peak())
