"""Ranges and marks, which the collector for NVTX records."""

from __future__ import annotations

import ctypes
import functools
import inspect
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar, cast

from gputap._setup import SETUP

_Function = TypeVar("_Function", bound=Callable[..., Any])
_MAY_AWAIT = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@functools.cache
def _collector() -> ctypes.PyDLL | None:
    """These calls are brief, so they keep the GIL."""
    if not SETUP.range_library:
        return None
    library = ctypes.PyDLL(SETUP.range_library)
    library.gputap_ranges_open.restype = ctypes.c_bool
    library.gputap_range_start.restype = ctypes.c_uint64
    library.gputap_range_stop.argtypes = [ctypes.c_uint64]
    return library if library.gputap_ranges_open() else None


def _encoded(name: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f'the name must be a string, as in range("step"), not {name!r}')
    return name.replace("\0", "\\x00").encode(errors="backslashreplace")


class range:
    """Names a stretch of time, as a `with` block or a function's decorator.

    A range named "step" tells gputap where the program's steps are.
    """

    def __init__(self, name: str) -> None:
        self._name = _encoded(name)
        self._collector = _collector()
        # Coroutines take turns on a thread, so their ranges do not nest, and are ended by an id.
        self._ids: dict[FrameType, list[int]] = {}

    def __enter__(self) -> None:
        if not self._collector:
            return
        caller = sys._getframe(1)
        if caller.f_code.co_flags & _MAY_AWAIT:
            self._ids.setdefault(caller, []).append(self._collector.gputap_range_start(self._name))
        else:
            self._collector.gputap_range_push(self._name)

    def __exit__(self, *exception: object) -> None:
        if not self._collector:
            return
        caller = sys._getframe(1)
        if caller not in self._ids:
            self._collector.gputap_range_pop()
            return
        self._collector.gputap_range_stop(self._ids[caller].pop())
        if not self._ids[caller]:
            del self._ids[caller]

    def __call__(self, function: _Function) -> _Function:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("a range cannot follow a generator; use `with` inside it")

        def in_range(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        async def awaited_in_range(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return await function(*arguments, **keywords)

        wrapper = awaited_in_range if inspect.iscoroutinefunction(function) else in_range
        return cast("_Function", functools.wraps(function)(wrapper))


def mark(name: str) -> None:
    """Names an instant."""
    encoded = _encoded(name)
    if collector := _collector():
        collector.gputap_mark(encoded)
