"""`empire serve --config`."""

import argparse
import re
from pathlib import Path

import pytest

from empire_bridge.cli import serve
from empire_bridge.cli.config_file import apply_config
from empire_bridge.cli.wording import chosen_copy
from empire_bridge.server.limits import Limits
from empire_bridge.transports.listeners import LISTENER_KINDS
from empire_bridge.transports.settings import read_listener
from empire_formats.errors import EmpireError
from support.terminals import Caller, empire_serving, new_game

EXAMPLE = Path(__file__).parents[2] / "docs" / "serve.toml"


def configured(path, *flags):
    parser = argparse.ArgumentParser()
    serve.configure(parser)
    args = parser.parse_args(["--config", str(path), *flags])
    apply_config(args, serve.configure)
    return args


def test_the_example_gives_the_default_limits():
    args = configured(EXAMPLE)
    assert (args.game, args.telnet, args.ssh, args.web) == ("game.db", ["2323"], ["2222"], ["8023"])
    assert {field: getattr(args, field) for field in vars(Limits())} == vars(Limits())


def test_the_example_has_every_flag_and_its_commented_lines_load(tmp_path):
    (tmp_path / "all.toml").write_text(re.sub(r"(?m)^# (?=[a-z-]+ = )", "", EXAMPLE.read_text()))
    args = configured(tmp_path / "all.toml")
    bare = argparse.ArgumentParser()
    serve.configure(bare)
    assert [name for name, value in vars(bare.parse_args([])).items() if getattr(args, name) == value] == []
    assert len([read_listener(kind, text) for kind in LISTENER_KINDS for text in getattr(args, kind)]) == 8


def test_the_command_line_wins_even_where_it_gives_a_default(tmp_path):
    (tmp_path / "c.toml").write_text('game = "a.db"\nraw = [1, 2]\nweb = 3\nmax-calls = 5\nlockout = 0.5')
    args = configured(tmp_path / "c.toml", "b.db", "--raw", "4", "--max-calls", "60")
    assert (args.game, args.raw, args.web) == ("b.db", ["4"], ["3"])
    assert (args.calls_per_minute, args.login_failure_seconds) == (60, 0.5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad(tmp_path, encoding):
    (tmp_path / "c.toml").write_bytes("\r\nGame = 'C:\\new.db'\r\nNO_SYNC = true\r\n".encode(encoding))
    args = configured(tmp_path / "c.toml")
    assert (args.game, args.sync) == ("C:\\new.db", False)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tellnet = 23", "there is no 'tellnet'; there are game, .*telnet"),
        ("config = 'other.toml'", "there is no 'config'"),
        ("game = 5", "game must be"),
        ("\ntelnet = 0.0.0.0:23", "not valid TOML.*line 2"),
        ("max-line = -1", "max-line: '-1' is not a whole number"),
        ("telnet = true", "telnet: expected one argument"),
        ("no-sync = 'yes'", "no-sync must be true or false"),
        ("[telnet]\nport = 23", "telnet must be text"),
        ("x = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:12],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(EmpireError, match=rf"c\.toml: {complaint}"):
        configured(tmp_path / "c.toml")


def test_a_server_runs_by_its_file(tmp_path):
    (tmp_path / "c.toml").write_text("raw = 0\nlogin-timeout = 0.2")
    with empire_serving(new_game(tmp_path), "--config", tmp_path / "c.toml") as places:
        assert list(places) == ["raw"]
        with Caller.dial(places["raw"]) as caller:
            assert b"too long to log in" in caller.until_closed()


def test_the_file_chooses_the_wording(tmp_path):
    (tmp_path / "c.toml").write_text("original = 'Empire.lha'\nrelease = '2.2w'")
    assert Path(chosen_copy(configured(tmp_path / "c.toml"))) == Path("Empire.lha/2.2w")
