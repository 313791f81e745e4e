import ast
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

import empire_port
from empire_formats.original_copy import OriginalCopy, read_original
from empire_port.text import Wording, catalogue

ROOT = Path(__file__).parents[2]
MESSAGES = catalogue.all_messages()


def slots(template):
    return {slot for _, slot, _, _ in Formatter().parse(catalogue.FINGERPRINT.sub("", template)) if slot}


def nodes():
    """Of the Amiga family. Langston's game of 1980 has a catalogue of its own."""
    for path in Path(empire_port.__file__).parent.rglob("*.py"):
        if "langston_1980" not in path.parts:
            yield from ((path, node) for node in ast.walk(ast.parse(path.read_text())))


def test_each_message_has_our_words_and_no_unsealed_ones():
    assert {name for name, each in MESSAGES.items() if each.keys() - {"original"} != {"ours"}} == set()


def test_every_message_is_named_in_the_code():
    named = {node.value for _, node in nodes() if isinstance(node, ast.Constant)}
    assert MESSAGES.keys() - named == set()


def test_every_call_gives_the_slots_of_both_wordings():
    calls = 0
    for path, node in nodes():
        if not (isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("say", "text", "render")):
            continue
        given = {keyword.arg for keyword in node.keywords}
        if (
            node.args
            and isinstance(node.args[0], ast.Constant)
            and "." in node.args[0].value
            and None not in given
        ):
            calls += 1
            for template in MESSAGES[node.args[0].value].values():
                assert slots(template) <= given, f"{path}:{node.lineno}"
    assert calls


def test_both_wordings_end_their_lines_alike(shared):
    """Whether a line is finished decides where it goes, so it is part of the game."""
    wording = Wording.from_copy(read_original(shared / "original/text.dat"))
    assert wording.found == wording.total
    for name, template in wording.original_templates.items():
        assert template.endswith("\n") == MESSAGES[name]["ours"].endswith("\n"), name
        assert slots(template) == slots(MESSAGES[name]["ours"]), name


def test_a_piece_is_found_after_code_and_the_rest_stay_ours(monkeypatch):
    sealed = catalogue.fingerprint("In {other} words ") + "{amount}"
    monkeypatch.setitem(catalogue.messages_on("frame"), "frame.not_allowed", {"ours": "", "original": sealed})
    wording = Wording.from_copy(OriginalCopy(["NuIn {other} words "], {}, {}))
    assert wording.found == 1
    assert wording.render("frame.not_allowed", amount=3) == "In {other} words 3"
    assert wording.render("frame.paid_for_utilities", amount=3) == "Utilities cost $3.\n"


@pytest.mark.parametrize(("typed", "status"), [("Ye olde {n:3} sheep!\\n", 0), ("Ye olde goat", 2)])
def test_the_sealing_tool(tmp_path, typed, status):
    (tmp_path / "copy").write_bytes(b"Ye olde \0 sheep\0")
    (tmp_path / "x.toml").write_text(f'[a]\ntyped = "{typed}"\n')
    command = [sys.executable, ROOT / "tools/seal_text.py", tmp_path / "copy", tmp_path / "x.toml"]
    assert subprocess.run(command, capture_output=True).returncode == status
    sealed = f'original = "{catalogue.fingerprint("Ye olde ")}{{n:3}}{catalogue.fingerprint(" sheep")}!\\n"'
    assert (sealed in (tmp_path / "x.toml").read_text()) == (status == 0)
