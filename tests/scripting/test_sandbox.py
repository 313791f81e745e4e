"""A script can reach nothing but its own seat, and whatever it does, it is stopped with its line."""

import codecs

import pytest

from empire_bridge.scripting import playing
from empire_bridge.scripting.sandbox import Budget, ScriptFailed
from empire_bridge.scripting.sources import LARGEST_SCRIPT, read_source
from empire_formats.errors import EmpireError

SMALL = Budget(instructions=3_000_000, memory=8 << 20, seconds=0.4)
INSTRUCTIONS, MEMORY, SECONDS = "3,000,000 instructions", "8 MB of memory", "0.4 seconds"
SPIN = "function() while true do end end"
HOARD = "function() local t = {} while true do t[#t + 1] = ('x'):rep(50000) end end"

RUNAWAYS = {
    "loop": ("while true do end", INSTRUCTIONS),
    "tail recursion": ("local function f() return f() end f()", INSTRUCTIONS),
    "recursion": ("local function f() return 1 + f() end f()", f"stack overflow|{MEMORY}"),
    "recursion through C": ("local function f() string.gsub('a', 'a', f) end f()", "stack overflow"),
    "pcall": (f"while true do pcall({SPIN}) end", INSTRUCTIONS),
    "handler of xpcall": (f"while true do xpcall(error, {SPIN}) end", INSTRUCTIONS),
    "coroutine": (f"while true do coroutine.resume(coroutine.create({SPIN})) end", INSTRUCTIONS),
    "wrapped coroutines": (f"pcall(coroutine.wrap(function() coroutine.wrap({SPIN})() end))", INSTRUCTIONS),
    "__close": (f"do local x <close> = setmetatable({{}}, {{__close = {SPIN}}}) end", INSTRUCTIONS),
    "__gc": (f"setmetatable({{}}, {{__gc = {SPIN}}})", "__gc is not allowed"),
    "hoard": (f"({HOARD})()", MEMORY),
    "hoard in pcall": (f"pcall({HOARD}) print('went on')", MEMORY),
    "hoard in a coroutine": (f"coroutine.resume(coroutine.create({HOARD})) print('went on')", MEMORY),
    "doubling": ("local s = 'x' while true do s = s .. s end", MEMORY),
    "string.rep": ("local s = string.rep('x', 1e9)", MEMORY),
    "string.rep of nothing": ("local s = string.rep('', 1e18)", SECONDS),
    "pattern": ("local at = ('a'):rep(60):find(('a*'):rep(30) .. 'b')", SECONDS),
    "pattern in gmatch": ("for _ in ('a'):rep(60):gmatch(('a-'):rep(30) .. 'b') do end", SECONDS),
    "table.move": ("table.move({}, 1, 1e17, 2)", SECONDS),
    "printing": ("while true do pcall(print, ('x'):rep(100000)) end", "printing about 1 MB"),
}


@pytest.mark.parametrize(("text", "reason"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_is_stopped_at_its_line(world, text, reason):
    with pytest.raises(ScriptFailed, match=rf"^test\.lua, line 3: .*({reason})"):
        world.run(f"empire.memory.spoiled = true;\n\n{text}\nprint('unreachable')", budget=SMALL)
    assert not world.game.playing()
    assert not world.game.notes.items(playing.MEMORY)


def test_a_flood_of_commands_is_stopped(world, monkeypatch):
    monkeypatch.setattr(playing, "MOST_LINES", 20)
    with pytest.raises(ScriptFailed, match="line 1: stopped after sending 20 lines"):
        world.run("while true do pcall(empire.command, 'nation') end")


def test_only_the_allowed_names_can_be_reached(world):
    printed = world.run("""
        local seen, names, odd = {}, {}, 0
        local function walk(value)
          if type(value) == "userdata" then odd = odd + 1 end
          if type(value) ~= "table" or seen[value] then return end
          seen[value] = true
          for _, member in pairs(value) do walk(member) end
          walk(getmetatable(value))
        end
        walk {_G, getmetatable(""), empire.sectors(), {pcall(require, "os")}, {pcall(require, print)}}
        for name in pairs(_G) do names[#names + 1] = name end
        table.sort(names)
        print(table.concat(names, " "), odd, string.dump, ("").dump)
    """)
    assert (
        printed
        == (
            "_G _VERSION arg assert coroutine empire error getmetatable ipairs math next pairs pcall print "
            "rawequal rawget rawlen rawset require select setmetatable string table tonumber tostring "
            "type utf8 xpcall\t0\tnil\tnil\n"
        ).expandtabs()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\nx = = 2", "line 2: unexpected symbol near '='"),
        ("local function f()\n error('no luck')\nend\nf()", "line 2: no luck"),
        ("\nerror({})", "line 2: error with a table"),
        ("\n\nio.open('x')", "line 3: attempt to index a nil value (global 'io')"),
        ("\nlocal at = string.find(nil, 'x')", "line 2: bad argument #1 to 'find'"),
        ("\nrequire '../sandbox'", "line 2: require knows only air, army, chart, explore, industry,"),
        ("\nempire.command(nil)", "line 2: expected text or a number, not nil"),
        ("\nempire.command(('x'):rep(499))", "line 2: That line is longer than 498 characters"),
        ("\nempire.place(1.5, 2)", "line 2: a row must be a whole number"),
        ("\ncoroutine.yield()", "line 2: attempt to yield from outside a coroutine"),
        ("empire.command('bye')\nempire.nation()", "line 2: the country has left the game"),
        ("error('\\27[2J')", "line 1: ?[2J"),
        ("empire.memory.f = print", "only tables, strings, finite numbers and booleans"),
        ("empire.memory.m = empire.memory", "a table holds itself"),
        ("empire.memory.s = ('x'):rep(300000)", "empire.memory may hold at most 256 KB"),
    ],
)
def test_an_error_names_its_line(world, text, message):
    with pytest.raises(ScriptFailed) as failure:
        world.run(text)
    assert str(failure.value).startswith("test.lua")
    assert message in str(failure.value)


def test_honest_pcalls_and_coroutines_work(world):
    assert world.run("""
        local ok, problem = pcall(error, "caught", 0)
        local count = coroutine.wrap(function()
          for n = 1, 2 do coroutine.yield(n, empire.nation().money) end
        end)
        count()
        print(ok, problem, count())
    """).split() == ["false", "caught", "2", "5000"]


def test_a_script_that_fails_in_mid_move_loses_nobody(world):
    with pytest.raises(ScriptFailed, match="line 1: lost"):
        world.run("empire.command('move c 0,0 20', function() error('lost') end)")
    assert sum(sector.bundles[0] for sector in world.sectors_of(1)) == 128
    assert not world.game.playing()


CLEAN = 'local word = "caf\u00e9" -- a comment\nprint(word, #empire.sectors())\n'


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        CLEAN.replace('"c', "\u201cc").replace('" ', "\u201d\u00a0").encode("cp1252") + b"\x1a",
        b"\x1b[32m" + CLEAN.encode() + b"\x1b[0m",
        b"#!/usr/bin/env lua\n" + CLEAN.encode(),
    ],
)
def test_a_file_as_people_save_it_runs_like_a_clean_one(world, tmp_path, data):
    (path := tmp_path / "saved.lua").write_bytes(data)
    assert world.run(read_source(str(path)).text).split() == ["caf\u00e9", "2"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x1bLuaT\0", "not plain text"),
        (b" " * (LARGEST_SCRIPT + 1), "at most 256 KB"),
        (b"\r\n", "is empty"),
    ],
    ids=["compiled", "large", "empty"],
)
def test_a_file_that_is_no_script_is_refused(tmp_path, data, message):
    (path := tmp_path / "odd.lua").write_bytes(data)
    with pytest.raises(EmpireError, match=message):
        read_source(str(path))
