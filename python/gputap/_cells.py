"""Gives IPython's cells files, so that reports can call them cell-3.py and show their lines."""

from __future__ import annotations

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

    def path_of(self, name: str, number: str) -> Path:
        """Different code can have the same number, so each gets a directory."""
        if (name, number) not in self._paths:
            path = self.directory / str(len(self._paths)) / f"cell-{number}.py"
            path.parent.mkdir()
            path.write_text("".join(linecache.getlines(name)), "utf-8", "backslashreplace")
            self._paths[name, number] = path
        return self._paths[name, number]


_files: _Files | None = None


def running_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def save() -> list[str]:
    """Returns the name that each cell's code has, followed by its file."""
    global _files
    shell = running_shell()
    if not shell or not hasattr(shell.compile, "format_code_name"):
        return []
    _files = _files or _Files()
    words = []
    for name in list(linecache.cache):
        label = shell.compile.format_code_name(name)
        if label and (number := re.search(r"\d+", label[1])):
            words += [name, str(_files.path_of(name, number[0]))]
    return words
