"""Records one block, through a gputap process that takes the samples and writes the profile.
cli/block/block.h describes what the two say to each other."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path
from types import TracebackType

from gputap import _cells, _command
from gputap._collectors import Collectors, Step
from gputap._profile import Profile, StrPath
from gputap._setup import SETUP

_PR_SET_PTRACER = 0x59616D61
_STANDARD_ERROR = 2


def _now() -> int:
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)


class _Recorder:
    def __init__(self, arguments: list[StrPath]) -> None:
        self._process = subprocess.Popen(
            [_command.COMMAND, "__record-block", *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=_STANDARD_ERROR,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        # Yama, as on Ubuntu, lets a child read its parent's stacks only if it is named.
        ctypes.CDLL(None).prctl(_PR_SET_PTRACER, ctypes.c_ulong(self._process.pid), 0, 0, 0)

    def _send(self, line: str) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):  # it has said why it ended
            self._process.stdin.write(line.encode())

    def start(self) -> None:
        assert self._process.stderr
        self._send("\n")
        messages = b""
        while byte := self._process.stderr.read(1):
            if byte == b"\0":
                return
            messages += byte
        self._process.communicate()
        raise _command.failure(self._process.returncode, messages)

    def stop(self, start: int, end: int) -> None:
        self._send(f"{start} {end}\n")

    def result(self) -> Path:
        """Waits for the profile, and returns its path. It can be called again after Ctrl-C."""
        messages, _, path = self._process.communicate()[1].partition(b"\0")
        if not path:
            raise _command.failure(self._process.returncode, messages)
        return Path(os.fsdecode(path))


class profile:
    """Profiles the code in a `with` block, and the processes that this one has started.

    ``output`` is a directory to keep the profile in, and ``name`` is what reports call it.
    ``sample`` is the number of samples a second;
    0 takes none. ``wait`` is the most seconds to wait, at the block's end, for work that is still
    running on a device.
    """

    def __init__(
        self,
        output: StrPath | None = None,
        *,
        name: str | None = None,
        sample: int | None = None,
        wait: float = 10,
    ) -> None:
        self._output = output
        caller = sys._getframe(1)
        place = f"{_cells.short_name(caller.f_code.co_filename)}:{caller.f_lineno}"
        self._options = [f"--title={name or f'The block at {place}'}"]
        if sample is not None:
            self._options.append(f"--sample={sample}")
        self._wait = float(wait)
        self._pid: int | None = None

    def __enter__(self) -> Profile:
        SETUP.check()
        if self._pid == os.getpid():
            raise _command.Error("this block is open already; call gputap.profile() for another")
        self._profile = Profile()
        output = self._profile._scratch if self._output is None else Path(self._output)
        owning = ["--owns-directory"] if SETUP.owns_directory else []
        collectors = Collectors()
        collectors.take(Step.PREPARE)
        cells = _cells.save()
        self._recorder = _Recorder(
            [*self._options, *owning, "--", output.expanduser().absolute(), *cells]
        )
        try:
            self._recorder.start()
            collectors.take(Step.FOLLOW_PAUSE)
        except KeyboardInterrupt:
            self._recorder.stop(_now(), _now())
            raise
        self._pid = os.getpid()
        self._start = _now()
        collectors.take(Step.BEGIN)
        return self._profile

    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        end = _now()
        if self._pid != os.getpid():  # a forked child is on its way out
            return
        self._pid = None
        try:
            collectors = Collectors()
            has_finished = collectors.finish(0 if kind is KeyboardInterrupt else self._wait)
        finally:
            self._recorder.stop(self._start, end)
            self._profile._await_file = functools.cache(self._recorder.result)
        self._profile._check_loaded()
        collectors.take(Step.FOLLOW_PAUSE)
        # Under `-W error`, a warning would take the place of the program's own exception.
        if exception is not None:
            return
        self._profile._warn()
        if not has_finished and not self._profile.diagnoses:
            message = f"work was still running after {self._wait:g} s, and is not in the profile"
            warnings.warn(message, _command.ProfileWarning, stacklevel=2)
