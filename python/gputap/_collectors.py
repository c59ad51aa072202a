"""Calls into the collectors that this process has loaded, at the two ends of a block."""

from __future__ import annotations

import ctypes
import enum
import os
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path

from gputap._command import Error

_LIBRARY = re.compile(rb"(?m) (/.*/libgputap_(?:opencl|hsa|cupti)\.so)(?: \(deleted\))?$")
_POLL_SECONDS = 0.001


class Step(enum.IntEnum):
    """recorder/block_steps.c has the same numbers."""

    PREPARE = 0
    FOLLOW_PAUSE = 1
    BEGIN = 2
    END = 3
    COLLECT = 4
    WAIT = 5


def _function_in(path: str) -> Callable[[Step], bool]:
    library = ctypes.CDLL(path)
    if not hasattr(library, "gputap_block"):
        raise Error(f"{path} is from an older gputap, which cannot record blocks")
    library.gputap_block.restype = ctypes.c_bool
    return library.gputap_block


class Collectors:
    def __init__(self) -> None:
        paths = set(_LIBRARY.findall(Path("/proc/self/maps").read_bytes()))
        self._functions = [_function_in(os.fsdecode(path)) for path in paths]

    def take(self, step: Step) -> bool:
        """Returns whether work of the block is still in flight."""
        answers = [function(step) for function in self._functions]
        return any(answers)

    def finish(self, seconds: float) -> bool:
        """Waits for the work that has been launched so far. Returns whether it all finished."""
        deadline = time.monotonic() + seconds
        self.take(Step.END)
        if self.take(Step.COLLECT) and seconds > 0:
            # That work may depend on something that the program has yet to do.
            threading.Thread(target=self.take, args=[Step.WAIT], daemon=True).start()
        while self.take(Step.COLLECT):
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        return True
