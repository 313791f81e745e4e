"""Running a script in a process of its own, without ever waiting long for it."""

import json
import os
import selectors
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from empire_bridge.scripting.sources import Source, module_text, support_text
from empire_bridge.store import NotSaved
from empire_formats.errors import EmpireError
from empire_formats.typed_text import PUNCTUATION
from empire_port.discipline import printable

T = TypeVar("T")

# Work that stops at each yield, so that a server can answer its players meanwhile.
Paced = Generator[None, None, T]

_PAUSE_SECONDS = 0.001
_MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Budget:
    instructions: int = 200_000_000
    memory: int = 64 * _MEGABYTE
    seconds: float = 10  # of the processor's time, so that a busy machine stops no honest script


class ScriptFailed(EmpireError):
    """The message names the script and the line."""


class Stop(Exception):
    """Raised by a service to end the script there and then. An EmpireError is one that it may catch."""


def finish(work: Paced[T]) -> T:
    """For a caller with nothing else to do."""
    with closing(work):
        while True:
            try:
                next(work)
            except StopIteration as done:
                result: T = done.value
                return result


def run_script(
    source: Source, prelude: str, given: Any, services: Mapping[str, Callable[..., Any]], budget: Budget
) -> Paced[Any]:
    """Run a script under one of the preludes, and return what that returns. Values are JSON's."""
    straightened = source.text.translate(PUNCTUATION)
    services = {"module": module_text, **services}
    with closing(_Worker()) as worker:
        message = yield from worker.exchange(
            **asdict(budget),
            name=source.name,
            source=source.text,
            straightened=straightened if straightened != source.text else None,
            guard=support_text("guard"),
            prelude=support_text(prelude),
            input=given,
        )
        while "service" in message:
            reply = _serve(services[message["service"]], message["arguments"])
            yield
            message = yield from worker.exchange(**reply)
    if "stopped" in message:
        raise ScriptFailed(printable(_describe(message, source, budget)))
    return message["result"]


def _serve(service: Callable[..., Any], arguments: Any) -> dict[str, Any]:
    try:
        if not isinstance(arguments, list):
            raise EmpireError("an argument is nil")
        return {"result": service(*arguments)}
    except (Stop, NotSaved) as error:
        return {"stop": str(error)}
    except EmpireError as error:
        return {"problem": str(error)}


def _describe(message: dict[str, Any], source: Source, budget: Budget) -> str:
    problem = {
        "instructions": f"stopped after {budget.instructions:,} instructions",
        "memory": f"stopped for wanting more than {budget.memory // _MEGABYTE} MB of memory",
        "seconds": f"stopped after {budget.seconds:g} seconds of work",
    }.get(message["stopped"]) or message["problem"]
    line = f", line {message['line']}" if message.get("line") else ""
    return f"{message.get('name') or source.name}{line}: {problem}"


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "empire_bridge.scripting.worker"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # a player's ^C is not for it
        )
        assert self._process.stdin and self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._process.stdout, selectors.EVENT_READ)
        os.set_blocking(self._process.stdin.fileno(), False)

    def exchange(self, **message: Any) -> Paced[dict[str, Any]]:
        to_worker, from_worker = (pipe.fileno() for pipe in self._pipes)
        unsent, received = json.dumps(message).encode() + b"\n", bytearray()
        while b"\n" not in received:
            try:
                unsent = unsent[os.write(to_worker, unsent) :] if unsent else b""
            except BlockingIOError:
                pass
            except BrokenPipeError:  # its last words may still be there to read
                unsent = b""
            if not self._selector.select(_PAUSE_SECONDS):
                yield
            elif data := os.read(from_worker, 1 << 16):
                received += data
            else:
                return self._died()
        answer: dict[str, Any] = json.loads(received.partition(b"\n")[0])
        return answer

    def _died(self) -> dict[str, Any]:
        status = self._process.wait()
        if -status in (signal.SIGXCPU, signal.SIGKILL):
            return {"stopped": "error", "problem": "stopped by the system, for want of time or memory"}
        return {"stopped": "error", "problem": f"its Lua process ended unexpectedly (status {status})"}

    def close(self) -> None:
        self._process.kill()
        threading.Thread(target=self._process.wait, daemon=True).start()  # a large one is slow to die
        self._selector.close()
        for pipe in self._pipes:
            pipe.close()
