"""Writes the events as Parquet files: a directory for each table, with a file for each process."""

from __future__ import annotations

import contextlib
import importlib
import os
import sqlite3
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from gputap import _command

__all__ = ["write"]


def _convert(export: Callable[[list[str]], None], directory: Path) -> None:
    """`export` runs `gputap export` with these flags before the user's."""
    try:
        importlib.import_module("pyarrow.parquet")
    except ImportError as missing:
        raise ImportError(
            "Parquet needs pyarrow: pip install pyarrow, or for a uv tool add --with pyarrow"
        ) from missing
    from gputap import _parquet_files, _parquet_rows

    _command.run("__make-directories", "--", directory)
    place = os.environ.get("TMPDIR") or directory
    with tempfile.TemporaryDirectory(prefix=".gputap-", dir=place) as scratch:
        path = Path(scratch, "events.db").absolute()
        export(["--format=sqlite", f"--output={path}"])
        with contextlib.closing(_parquet_rows.Export(path)) as rows:
            _parquet_files.write(rows, directory, like=path.stat())


def write(arguments: Sequence[str], directory: Path) -> None:
    """``arguments`` are the inputs and flags of `gputap export`, without `--format` and `-o`.

    Other processes' files in ``directory`` stay, so each node of a job can write its own there.
    """
    notes = []

    def export(flags: list[str]) -> None:
        notes.append(_command.message_in(_command.execute("export", *flags, *arguments).stderr))

    _convert(export, directory)
    for note in filter(None, notes):
        warnings.warn(note, _command.ProfileWarning, stacklevel=2)


def run_as_command(arguments: Sequence[str], directory: Path) -> None:
    """The same, with the command's messages, progress and exit status."""

    def export(flags: list[str]) -> None:
        if status := subprocess.call([_command.COMMAND, "export", *flags, *arguments]):
            sys.exit(status if status > 0 else 128 - status)

    try:
        _convert(export, directory)
    except (_command.Error, ImportError) as problem:
        sys.exit(f"gputap: {problem}")
    except (OSError, sqlite3.Error) as problem:
        sys.exit(f"gputap: cannot write {directory}: {problem}")
