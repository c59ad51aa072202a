"""The rows of an SQLite export, process by process, with ids and times that mean the same in
every export."""

from __future__ import annotations

import hashlib
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

_ROWS_IN_A_BATCH = 2048
_TIMES = ("start_ns", "end_ns", "call_start_ns")
_COMMANDS = ("kernels", "transfers", "other_commands", "untimed_commands")
_OF_DEVICES = ("device_states", "devices")


class Owner(NamedTuple):
    """What a set of files is about: a process, or a device."""

    name: str
    uid: int
    # For each of its tables, in the order of writing: the condition for its rows.
    conditions: dict[str, str]
    parameters: dict[str, Any]


def _hash(*values: object) -> int:
    """It has 52 bits, as the export's own do."""
    return int(hashlib.sha256(repr(values).encode()).hexdigest()[:13], 16)


def _expression(column: str, declared: str) -> str:
    if column in _TIMES:
        return f"{column} + :origin"
    if column == "device_id":
        return "(SELECT device_uid FROM devices WHERE devices.device_id = item.device_id)"
    special = {
        "process": "CASE WHEN process IS NOT NULL THEN :uid END",
        "id": "id + :uid * 1024",
        "stack": "stack + :uid",
    }
    # SQLite keeps a number of 2^63 or more as a real.
    plain = {
        "INTEGER": f"""CASE typeof("{column}") WHEN 'integer' THEN "{column}" END""",
        "REAL": f'"{column}"',
    }
    return special.get(column) or plain.get(declared) or f'CAST("{column}" AS TEXT)'


class Export:
    """It adds indexes to the database, which must be a copy of its own."""

    def __init__(self, path: Path) -> None:
        # Some network file systems have no locks.
        self._database = sqlite3.connect(f"{path.as_uri()}?vfs=unix-none", uri=True)
        self._database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        views = [name for (name,) in self._all("SELECT name FROM sqlite_master WHERE type='view'")]
        self._of_processes = [name for name in views if name not in _OF_DEVICES]
        self.schemas: dict[str, pa.Schema] = {}
        self._selections: dict[str, str] = {}
        for table in (*self._of_processes, "frames", "threads", "processes", *_OF_DEVICES):
            self._describe(table)
        self._filled = {name for name in self.schemas if self._all(f"SELECT 1 FROM {name} LIMIT 1")}
        self._origin = self._all("SELECT start_unix_ns FROM profile")[0][0]
        self._devices = dict(self._all("SELECT device_id, device_uid FROM devices"))
        self._add_indexes()

    def close(self) -> None:
        self._database.close()

    def _all(self, query: str) -> list[Any]:
        return self._database.execute(query).fetchall()

    def _describe(self, table: str) -> None:
        types: dict[str, pa.DataType] = {"INTEGER": pa.int64(), "REAL": pa.float64()}
        columns = {row[1]: row[2] for row in self._all(f"PRAGMA table_info({table})")}
        columns = {name: kind for name, kind in columns.items() if not name.endswith("_uid")}
        self.schemas[table] = pa.schema(
            [(name, types.get(kind, pa.string())) for name, kind in columns.items()]
        )
        expressions = ", ".join(_expression(*column) for column in columns.items())
        self._selections[table] = f"SELECT {expressions} FROM {table} AS item"

    def _add_indexes(self) -> None:
        keys = {f"stored_{table}": "process" for table in self._of_processes}
        keys.update(stored_samples="process, pid", stored_counters="id")
        keys.update(stored_device_states="device_id", frames="stack", threads="process")
        for table, key in keys.items():
            self._database.execute(f"CREATE INDEX {table}_by_owner ON {table}({key})")
        self._database.execute("CREATE TABLE used_stacks(stack INTEGER PRIMARY KEY)")

    def owners(self) -> list[Owner]:
        """A set's file in `processes` or `devices` comes last, and so shows that it is whole."""
        own = "process = :process"
        commands = " UNION ALL ".join(f"SELECT id FROM {name} WHERE {own}" for name in _COMMANDS)
        frames = "stack IN (SELECT stack FROM used_stacks)"
        of_process = dict.fromkeys(self._of_processes, own)
        of_process.update(counters=f"id IN ({commands})", frames=frames, threads=own, processes=own)
        of_worker = {
            "samples": "process IS NULL AND pid = :pid AND host IS :host",
            "frames": frames,
        }
        of_device = dict.fromkeys(_OF_DEVICES, "device_id = :device")
        runs = self._all("SELECT DISTINCT run FROM processes ORDER BY run")

        owners = []
        query = "SELECT process, process_uid, rank, pid FROM processes"
        for process, uid, rank, pid in self._all(query):
            name = f"pid-{pid}" if rank is None else f"rank-{rank}"
            owners.append(Owner(f"{name}-{uid:013x}", uid, of_process, {"process": process}))
        for host, pid in self._all("SELECT DISTINCT host, pid FROM samples WHERE process IS NULL"):
            uid = _hash(host, pid, runs)
            owners.append(
                Owner(f"pid-{pid}-{uid:013x}", uid, of_worker, {"host": host, "pid": pid})
            )
        for device, uid in self._devices.items():
            # A device outlives a run, and the next run's states must not replace these.
            name, parameters = f"device-{uid:013x}", {"device": device}
            states = {"device_states": of_device["device_states"]}
            owners.append(Owner(f"{name}-{_hash(runs):013x}", uid, states, parameters))
            owners.append(Owner(name, uid, {"devices": of_device["devices"]}, parameters))
        return owners

    def _with_device_uids(self, arguments: Sequence[str]) -> list[str]:
        def replace(found: re.Match[str]) -> str:
            return f'"device_id": {self._devices[int(found[1])]}'

        return [re.sub(r'"device_id": (\d+)', replace, each) for each in arguments]

    def _note_stacks(self, owner: Owner, stacks: Sequence[int | None]) -> None:
        used = [(stack - owner.uid,) for stack in set(stacks) if stack is not None]
        self._database.executemany("INSERT OR IGNORE INTO used_stacks VALUES (?)", used)

    def batches(self, owner: Owner, table: str) -> Iterator[pa.RecordBatch]:
        """An owner's frames are those of the rows that were read since the last owner's."""
        if table not in self._filled:
            return
        schema = self.schemas[table]
        cursor = self._database.execute(
            f"{self._selections[table]} WHERE {owner.conditions[table]}",
            {"origin": self._origin, "uid": owner.uid, **owner.parameters},
        )
        while rows := cursor.fetchmany(_ROWS_IN_A_BATCH):
            columns: dict[str, Sequence[Any]] = dict(zip(schema.names, zip(*rows)))
            if table == "other_events":
                columns["arguments"] = self._with_device_uids(columns["arguments"])
            if "stack" in columns and table != "frames":
                self._note_stacks(owner, columns["stack"])
            arrays = [pa.array(columns[field.name], field.type) for field in schema]
            yield pa.RecordBatch.from_arrays(arrays, schema=schema)
        if table == "frames":
            self._database.execute("DELETE FROM used_stacks")
