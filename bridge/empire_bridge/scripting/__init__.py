"""Lua: players' scripts, robots and house rules, each run in a process of its own."""
