"""The process in which one script runs. It talks JSON lines on standard input and output, and then dies."""

import json
import math
import os
import sys
import threading
import time
from typing import Any, NoReturn

from lupa import lua54

from empire_bridge.system.processes import confine

LONGEST_MESSAGE = 1 << 20
_DEEPEST_TABLE = 20
_MOST_VALUES = 50_000
_INTEGER_KEY = "\0"  # JSON has only strings for keys
_ROOM_FOR_PYTHON = 1 << 30  # address space, most of which is never touched


class _Unfit(Exception):
    """A value that cannot leave Lua."""


class _Host:
    """What the guard may call. No Python object or exception ever gets as far as the script."""

    def __init__(self, job: dict[str, Any]) -> None:
        self._job = job
        self._position: tuple[bytes | None, int | None] = (None, None)
        self._speaking = threading.RLock()
        self._room = 0
        self._lua = lua54.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            attribute_filter=_refuse_attribute,
            max_memory=job["memory"],
        )

    def run(self) -> None:
        threading.Thread(target=self._watch_the_clock, daemon=True).start()
        offered = (self.ask, self.finish, self.lift_memory_limit, self.note, self.stop)
        host = self._lua.table_from({each.__name__.encode(): each for each in offered})
        guard = self._lua.compile(self._job["guard"].encode(), name="=empire")
        guard(host, self._to_lua(self._job))

    def note(self, name: bytes | None = None, line: int | None = None) -> None:
        if name:
            self._position = name, line

    def lift_memory_limit(self) -> None:
        self._lua.set_max_memory(0)

    def ask(self, service: bytes, arguments: Any) -> tuple[Any, bytes | None]:
        # lupa may abort the process if Lua has no room for a value, so the limit is applied afterwards.
        self.lift_memory_limit()
        try:
            self._say(service=service.decode(), arguments=self._from_lua(arguments))
            reply = json.loads(sys.stdin.buffer.readline())
            if "stop" in reply:
                self.stop(b"error", problem=reply["stop"].encode())
            return self._to_lua(reply.get("result")), self._to_lua(reply.get("problem"))
        except _Unfit as error:
            return None, str(error).encode()
        except BaseException:
            os._exit(1)
        finally:
            self._lua.set_max_memory(self._job["memory"])

    def finish(self, result: Any = None) -> NoReturn:
        self.lift_memory_limit()
        try:
            self._say_last(result=self._from_lua(result))
        except _Unfit as error:
            self._say_last(stopped="error", name=None, line=None, problem=str(error))

    def stop(
        self, why: bytes, name: bytes | None = None, line: int | None = None, problem: bytes = b""
    ) -> NoReturn:
        if not name:
            name, line = self._position
        self._say_last(stopped=why.decode(), name=name and _text(name), line=line, problem=_text(problem))

    def _watch_the_clock(self) -> None:
        """lupa lets go of the interpreter while Lua runs, so this thread runs even inside a C function."""
        deadline, parent = time.process_time() + self._job["seconds"], os.getppid()
        while time.process_time() < deadline and os.getppid() == parent:
            time.sleep(0.05)
        self.stop(b"seconds")

    def _say(self, **message: Any) -> None:
        line = json.dumps(message).encode() + b"\n"
        if len(line) > LONGEST_MESSAGE:
            raise _Unfit("that value is too large to hand over")
        with self._speaking:
            try:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
            except OSError:
                os._exit(1)

    def _say_last(self, **message: Any) -> NoReturn:
        with self._speaking:
            self._say(**message)
            os._exit(0)

    def _to_lua(self, value: Any) -> Any:
        return self._lua.table_from(_encoded(value), recursive=True) if _is_table(value) else _encoded(value)

    def _from_lua(self, value: Any) -> Any:
        self._room = _MOST_VALUES
        return self._plain(value, _DEEPEST_TABLE)

    def _plain(self, value: Any, depth: int) -> Any:
        self._room -= 1 + (len(value) // 64 if isinstance(value, bytes) else 0)
        if self._room < 0:
            raise _Unfit("that value is too large to hand over")
        if isinstance(value, bytes):
            return _text(value)
        if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        if lua54.lua_type(value) != "table":
            raise _Unfit("only tables, strings, finite numbers and booleans can be handed over or kept")
        if depth == 0:
            raise _Unfit(f"a table holds itself, or is nested more than {_DEEPEST_TABLE} deep")
        members = {_key(key): self._plain(member, depth - 1) for key, member in value.items()}
        in_order = [_key(number) for number in range(1, len(members) + 1)]
        return [members[key] for key in in_order] if members.keys() == set(in_order) else members


def _refuse_attribute(*_: object) -> NoReturn:
    raise AttributeError


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _key(key: object) -> str:
    if type(key) is int:
        return f"{_INTEGER_KEY}{key}"
    if isinstance(key, bytes) and not _text(key).startswith(_INTEGER_KEY):
        return _text(key)
    raise _Unfit("a table that is handed over or kept needs names or whole numbers for keys")


def _is_table(value: object) -> bool:
    return isinstance(value, list | dict)


def _encoded(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode(errors="replace")
    if isinstance(value, list):
        return [_encoded(member) for member in value]
    if isinstance(value, dict):
        return {
            int(key[1:]) if key.startswith(_INTEGER_KEY) else key.encode(): _encoded(member)
            for key, member in value.items()
        }
    return value


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    host = _Host(job)
    # The system's own limits, in case Lua's or ours should fail.
    confine(math.ceil(job["seconds"]) + 3, job["memory"] + _ROOM_FOR_PYTHON)
    host.run()


if __name__ == "__main__":
    main()
