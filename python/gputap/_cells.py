"""Gives IPython's cells files, so that reports can call them cell-3.py and show their lines."""

from __future__ import annotations

import functools
import linecache
import sys
from pathlib import Path
from typing import Any

from gputap import _scratch


class _Files:
    def __init__(self) -> None:
        self.directory = _scratch.directory_for(self)
        self._paths: dict[tuple[str, str], Path] = {}

    def path_of(self, name: str, file: str) -> Path:
        """Different code can have the same number, so each gets a directory."""
        if (name, file) not in self._paths:
            path = self.directory / str(len(self._paths)) / file
            path.parent.mkdir()
            path.write_text("".join(linecache.getlines(name)), "utf-8", "backslashreplace")
            self._paths[name, file] = path
        return self._paths[name, file]


_files = functools.cache(_Files)


def running_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


# For code that is in IPython's history under another text, by the name in its frames.
numbers_by_name: dict[str, int] = {}


def _files_of_cells() -> dict[str, str]:
    """By the name that a cell's code has in its frames. Kernels differ in how they make that."""
    shell = running_shell()
    if not shell:
        return {}
    history = enumerate(shell.history_manager.input_hist_parsed)
    numbers_by_text = {text.strip(): number for number, text in history if text}
    numbers = dict(numbers_by_name)
    for name, entry in list(linecache.cache.items()):
        is_loaded = len(entry) > 1
        if is_loaded and (text := "".join(linecache.getlines(name)).strip()) in numbers_by_text:
            numbers.setdefault(name, numbers_by_text[text])
    return {name: f"cell-{number}.py" for name, number in numbers.items()}


def short_name(name: str) -> str:
    return _files_of_cells().get(name, Path(name).name)


def save() -> list[str]:
    """Returns the name that each cell's code has, followed by its file."""
    words = []
    for name, file in _files_of_cells().items():
        words += [name, str(_files().path_of(name, file))]
    return words
