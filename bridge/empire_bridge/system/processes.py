"""The system's limits on a process, and how to start one."""

import os
import signal
import sys
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    import ctypes
    import subprocess
    from ctypes import wintypes

    OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    STOPPED_BY_LIMITS: tuple[int, ...] = (1816, 0xC0000044)  # the two codes for a used-up quota

    _EXTENDED_LIMITS = 9
    _LIMIT_TIME, _LIMIT_PROCESSES, _LIMIT_MEMORY, _NO_CRASH_DIALOG = 0x2, 0x8, 0x100, 0x400
    _TICKS_PER_SECOND = 10_000_000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

        _fields_ = (
            ("process_time", ctypes.c_int64),
            ("job_time", ctypes.c_int64),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("priority", wintypes.DWORD * 2),
            ("counters", ctypes.c_uint64 * 6),
            ("process_memory", ctypes.c_size_t),
            ("job_memory_and_peaks", ctypes.c_size_t * 3),
        )

    def confine(seconds: int, memory: int) -> None:
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        process = wintypes.HANDLE(kernel.GetCurrentProcess())
        limits = _JobLimits(
            flags=_LIMIT_TIME | _LIMIT_PROCESSES | _LIMIT_MEMORY | _NO_CRASH_DIALOG,
            process_time=seconds * _TICKS_PER_SECOND,
            processes=1,
            process_memory=memory,
        )
        kernel.SetPriorityClass(process, subprocess.BELOW_NORMAL_PRIORITY_CLASS)
        if not kernel.SetInformationJobObject(
            job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        kernel.AssignProcessToJobObject(job, process)  # it fails inside a job that forbids nesting

    def allow_open_files(wanted: int) -> None:
        """Windows has no such limit on sockets."""

    def users_shell() -> str:
        return os.environ.get("COMSPEC") or "cmd.exe"

else:
    import resource

    OWN_GROUP: dict[str, Any] = {"start_new_session": True}  # for `Popen`: the terminal's ^C is not for it
    STOPPED_BY_LIMITS: tuple[int, ...] = (-signal.SIGXCPU, -signal.SIGKILL)  # as `Popen.returncode`

    def confine(seconds: int, memory: int) -> None:
        """Limit this process's time and memory for good, and lower its priority."""
        os.nice(5)
        for kind, most in (
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, 0),
            (resource.RLIMIT_NOFILE, 0),
        ):
            with suppress(ValueError, OSError):  # it is lower already, or this system has no such limit
                resource.setrlimit(kind, (most, most))

    def allow_open_files(wanted: int) -> None:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))

    def users_shell() -> str:
        return os.environ.get("SHELL") or "/bin/sh"
