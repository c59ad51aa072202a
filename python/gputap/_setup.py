"""Sets the variables that make the GPU runtimes load gputap's collectors. A runtime reads them
only when it starts, so this happens at import."""

from __future__ import annotations

import atexit
import os
import tempfile
from pathlib import Path

from gputap import _command, _scratch


class ImportedTooLate(_command.Error):
    """A GPU runtime was started before `import gputap`, and so cannot be recorded."""


class Setup:
    def __init__(self) -> None:
        self.range_library: str | None = None
        self._late_runtimes: list[str] = []
        self._owner: int | None = None
        self._failure: Exception | None = None
        try:
            entries = _command.run("__prepare-blocks", tempfile.gettempdir())
        except (OSError, _command.Error) as failure:
            # A program that only reads profiles can do without.
            self._failure = failure
            return
        for entry in os.fsdecode(entries).split("\0"):
            key, _, value = entry.partition(" ")
            self._take(key, value)

    def _take(self, key: str, value: str) -> None:
        if key == "set":
            name, _, text = value.partition("=")
            os.environ[name] = text
        elif key == "directory":
            self._owner = os.getpid()
            atexit.register(_scratch.remove_if_owner, Path(value), self._owner)
        elif key == "late":
            self._late_runtimes.append(value)
        elif key == "ranges":
            self.range_library = value

    @property
    def owns_directory(self) -> bool:
        return self._owner == os.getpid()

    def check(self) -> None:
        """Raises an error unless this process can be recorded."""
        if self._failure:
            raise _command.Error(f"gputap cannot record here: {self._failure}")
        if self._late_runtimes:
            raise ImportedTooLate(
                f"gputap was imported after {' and '.join(self._late_runtimes)} had started, and "
                "so cannot record it. Put `import gputap` before the first GPU call, at the top of "
                "the script, or for pytest of conftest.py. In a notebook, restart the kernel and "
                "import it in the first cell. Or start the whole program with `gputap run`."
            )


SETUP = Setup()
