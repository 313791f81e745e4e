"""Running a script in a process of its own, without ever waiting long for it."""

import json
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from typing import Any

from empire_bridge.scripting.sources import Source, module_text, support_text
from empire_bridge.seats.pacing import Paced
from empire_bridge.store import NotSaved
from empire_bridge.system.processes import OWN_GROUP, STOPPED_BY_LIMITS
from empire_formats.errors import EmpireError
from empire_formats.typed_text import PUNCTUATION
from empire_port.discipline import printable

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
            reply = yield from _serve(services[message["service"]], message["arguments"])
            yield
            message = yield from worker.exchange(**reply)
    if "stopped" in message:
        raise ScriptFailed(printable(_describe(message, source, budget)))
    return message["result"]


def _serve(service: Callable[..., Any], arguments: Any) -> Paced[dict[str, Any]]:
    """A service that may take long is paced itself."""
    try:
        if not isinstance(arguments, list):
            raise EmpireError("an argument is nil")
        result = service(*arguments)
        return {"result": (yield from result) if isinstance(result, Generator) else result}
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
    """A thread does the waiting, since Windows cannot poll a pipe."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "empire_bridge.scripting.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **OWN_GROUP,
        )
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._carry, daemon=True).start()

    def exchange(self, **message: Any) -> Paced[dict[str, Any]]:
        self._messages.put(json.dumps(message).encode() + b"\n")
        while True:
            try:
                line = self._answers.get(timeout=_PAUSE_SECONDS)
            except queue.Empty:
                yield
            else:
                return json.loads(line) if line.endswith(b"\n") else self._died()

    def _carry(self) -> None:
        with suppress(OSError), self._process as process:  # which closes the pipes, and waits for the end
            assert process.stdin and process.stdout
            while message := self._messages.get():
                with suppress(OSError):  # its last words may still be there to read
                    process.stdin.write(message)
                    process.stdin.flush()
                self._answers.put(process.stdout.readline())

    def _died(self) -> dict[str, Any]:
        status = self._process.wait()
        if status in STOPPED_BY_LIMITS:
            return {"stopped": "error", "problem": "stopped by the system, for want of time or memory"}
        return {"stopped": "error", "problem": f"its Lua process ended unexpectedly (status {status})"}

    def close(self) -> None:
        self._process.kill()
        self._messages.put(b"")
