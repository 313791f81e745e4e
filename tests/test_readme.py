"""The README's examples, run as they are written."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from empire_bridge.cli.main import COMMANDS
from support.served import EMPIRE, PATIENCE, empire

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
FOUNDING = ["Avalon", "y", "creationpassword", "pw", "pw"]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_transcript(tmp_path):
    [transcript] = re.findall(r"```text\n(.*?)```", README, re.DOTALL)
    typed = re.findall(r"^(?:\[.*\] Command:|<.*?>) (.*)$", transcript, re.MULTILINE)
    assert empire("new", tmp_path / "game.db", "--seed", 23).returncode == 0
    played = empire("play", tmp_path / "game.db", typed="\n".join([*FOUNDING, *typed, ""]).encode())
    assert transcript in played.stdout


def test_the_first_command(tmp_path):
    [words] = re.findall(r"(?m)^python3 run.py (play .*?) +#", README)
    done = empire(*words.split(), typed=b"Avalon\nbye\n", cwd=tmp_path)
    assert done.returncode == 0 and "Guide: " in done.stdout


def test_the_commands(tmp_path):
    *commands, serve = [
        shlex.split(line, comments=True)[1:] for line in re.findall(r"(?m)^empire .*", README)
    ]
    for words in commands:
        done = empire(*words, typed="\n".join([*FOUNDING, "bye", ""]).encode(), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    # On ports of the system's choosing, since the usual ones may be a real game's.
    served = subprocess.run(
        [*EMPIRE, *serve, "--telnet", "0", "--web", "0"],
        input="shutdown\n",
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert served.returncode == 0
    assert served.stdout.count("127.0.0.1") == 2


def test_the_example_of_the_engine():
    result = doctest.testfile(str(ROOT / "docs/architecture.md"), module_relative=False)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself(command):
    assert empire(command, "--help").stdout.startswith(f"usage: empire {command}")
