"""Gives IPython's cells files, so that reports can call them cell-3.py and show their lines."""

from __future__ import annotations

import functools
import linecache
import re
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


def _file_of_cell(name: str) -> str | None:
    """Takes the name that code has in its frames. None unless that is a cell's."""
    shell = running_shell()
    # IPython 7, which Colab has, lacks this method.
    if shell and hasattr(shell.compile, "format_code_name"):
        name = "".join(shell.compile.format_code_name(name) or [name])
    number = re.match(r"(?:Cell ?In\[|<ipython-input-)(\d+)", name)
    return f"cell-{number[1]}.py" if number else None


def short_name(name: str) -> str:
    return _file_of_cell(name) or Path(name).name


def save() -> list[str]:
    """Returns the name that each cell's code has, followed by its file."""
    words = []
    for name in list(linecache.cache):
        if file := _file_of_cell(name):
            words += [name, str(_files().path_of(name, file))]
    return words
