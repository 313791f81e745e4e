"""World creation, the game and the original discipline together give SEREmp's first visit, byte for byte.

The capture is of the 2.0 source built for the 68000 and run in FS-UAE, not of the programs shipped in 1990.
"""

from empire_bridge.cli.main import main
from empire_bridge.store import read_game
from empire_formats.original_copy import read_original
from empire_port.discipline import OriginalDiscipline
from empire_port.engine import Engine
from empire_port.events import Connect
from empire_port.text import Wording

NOW = 384772033  # Mon Mar 12 09:07:13 1990, where the Amiga's clock stood
WORLD_SEED = (9 * 60 + 7) ^ (13 * 50)  # EmpCre's: the minute of the day, and the tick of the minute
CLIENT_SEED = 0xC0DE  # what the ROM leaves in new memory


def test_the_founding_visit(shared, tmp_path):
    plan = f"--size 16 --countries 3 --seed {WORLD_SEED} --clock {NOW} --clear-passwords"
    assert main(["new", str(tmp_path / "game.db"), *plan.split()]) == 0
    wording = Wording.from_copy(read_original(shared / "original" / "text.dat"))
    engine = Engine(read_game(tmp_path / "game.db").files, wording=wording)
    discipline = OriginalDiscipline()
    discipline.type((shared / "captures" / "1-founding.typed").read_bytes())

    reply = engine.step(1, Connect(CLIENT_SEED, serial=True), NOW)
    line = discipline.render(reply.text)
    while reply.prompt:
        echo, event = discipline.read(hidden=reply.prompt.hidden)
        reply = engine.step(1, event, NOW)
        line += echo + discipline.render(reply.text)

    assert line == (shared / "captures" / "1-founding.bin").read_bytes()
