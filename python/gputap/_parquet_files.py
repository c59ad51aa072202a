"""Puts Parquet files in place by the rules of the command's own outputs: each appears whole, is no
more readable than the inputs, and replaces none of the user's data."""

from __future__ import annotations

import contextlib
import itertools
import os
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from gputap import _command
from gputap._parquet_rows import Export

_MARK = b"gputap.schema"
_BYTES_IN_A_ROW_GROUP = 16 << 20


def _is_an_export(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _MARK in (pq.read_schema(file).metadata or {})
    except pa.ArrowInvalid:
        return False


def _check_replaceable(path: Path) -> None:
    if not os.path.lexists(path):
        return
    status = path.lstat()
    if status.st_uid != os.geteuid():
        reason = "is another user's"
    elif not stat.S_ISREG(status.st_mode) or not _is_an_export(path):
        reason = "is no file that gputap exported"
    elif not status.st_mode & stat.S_IWUSR:
        reason = "is read-only"
    else:
        return
    raise _command.Error(f"{path} {reason}; choose another directory")


def _mode_for(path: Path, group: int, like: os.stat_result) -> int:
    mode = stat.S_IMODE(like.st_mode)
    if group != like.st_gid and not mode & stat.S_IROTH:
        mode &= ~stat.S_IRWXG
    return mode & path.stat().st_mode if path.exists() else mode


def _write_file(
    path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch], like: os.stat_result
) -> None:
    # Neither Spark nor a pattern such as *.parquet sees this name.
    descriptor, draft = tempfile.mkstemp(prefix=".gputap-", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            marked = schema.with_metadata({_MARK: b"1"})
            with pq.ParquetWriter(file, marked, compression="zstd") as writer:
                group: list[pa.RecordBatch] = []
                size = 0
                for batch in batches:
                    group.append(batch)
                    size += batch.nbytes
                    if size >= _BYTES_IN_A_ROW_GROUP:
                        writer.write_table(pa.Table.from_batches(group))
                        group, size = [], 0
                if group:
                    writer.write_table(pa.Table.from_batches(group))
            os.fchmod(descriptor, _mode_for(path, os.fstat(descriptor).st_gid, like))
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def write(export: Export, directory: Path, like: os.stat_result) -> None:
    """The files get the permissions of `like`, which the command has fitted to the inputs."""
    _command.run("__make-directories", "--", *(directory / table for table in export.schemas))
    files = [
        (owner, table, directory / table / f"{owner.name}.parquet")
        for owner in export.owners()
        for table in owner.conditions
    ]
    for _, _, path in files:
        _check_replaceable(path)
    # A query fails on a table that has no file, and most processes have rows in few tables.
    for table, schema in export.schemas.items():
        if not os.path.lexists(empty := directory / table / "empty.parquet"):
            _write_file(empty, schema, [], like)
    for owner, table, path in files:
        batches = export.batches(owner, table)
        first = next(batches, None)
        if first is None:
            path.unlink(missing_ok=True)
        else:
            _write_file(path, export.schemas[table], itertools.chain([first], batches), like)
