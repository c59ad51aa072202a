"""Ranges and marks, which the collector for NVTX records."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from gputap._setup import SETUP

_Function = TypeVar("_Function", bound=Callable[..., Any])


@functools.cache
def _collector() -> ctypes.PyDLL | None:
    """These calls are brief, so they keep the GIL."""
    if not SETUP.range_library:
        return None
    library = ctypes.PyDLL(SETUP.range_library)
    library.gputap_ranges_start.restype = ctypes.c_bool
    return library if library.gputap_ranges_start() else None


def _encoded(name: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f'the name must be a string, as in range("step"), not {name!r}')
    return name.replace("\0", "\\x00").encode(errors="backslashreplace")


class range(contextlib.ContextDecorator):
    """Names a stretch of this thread's time, as a `with` block or a function's decorator.

    A range named "step" tells gputap where the program's steps are.
    """

    def __init__(self, name: str) -> None:
        self._name = _encoded(name)
        self._collector = _collector()

    def __enter__(self) -> None:
        if self._collector:
            self._collector.gputap_range_push(self._name)

    def __exit__(self, *exception: object) -> None:
        if self._collector:
            self._collector.gputap_range_pop()

    def __call__(self, function: _Function) -> _Function:
        returns_at_once = (
            inspect.iscoroutinefunction,
            inspect.isgeneratorfunction,
            inspect.isasyncgenfunction,
        )
        if any(test(function) for test in returns_at_once):
            raise TypeError(
                "a range cannot follow a coroutine or a generator; use `with` inside it"
            )
        return super().__call__(function)


def mark(name: str) -> None:
    """Names an instant."""
    encoded = _encoded(name)
    if collector := _collector():
        collector.gputap_mark(encoded)
