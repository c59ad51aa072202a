"""A profile, as the command's reports and exports give it."""

from __future__ import annotations

import contextlib
import functools
import html
import importlib
import json
import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Union

from gputap import _command, _scratch

if TYPE_CHECKING:
    import pandas

StrPath = Union[str, "os.PathLike[str]"]

_LINE_COLUMNS = [
    *("file", "line", "function", "library", "site", "text"),
    *("host_ns", "device_ns", "wait_ns", "launches", "transfers", "waits", "allocations", "builds"),
]


class Verdict(TypedDict):
    bound: str
    message: str


class Finding(TypedDict):
    code: str
    message: str
    remedy: str
    site: str | None
    phase: str
    minor: bool
    saving_ns: int | None


class Diagnosis(TypedDict):
    code: str
    message: str
    evidence: list[str]
    remedy: str


class Counts(TypedDict):
    """What `gputap diff --gate` counts. One that is not known is None."""

    launches: int | None
    waits: int | None
    bytes: int | None


def describe(diagnosis: Diagnosis) -> str:
    lines = [diagnosis["message"], *diagnosis["evidence"], diagnosis["remedy"]]
    return f"[{diagnosis['code']}] " + "\n".join(lines)


def _require_pandas() -> None:
    try:
        importlib.import_module("pandas")
    except ImportError as missing:
        raise ImportError("tables need pandas: pip install 'pandas>=2'") from missing


class Profile:
    """What `gputap.profile()` recorded, or `gputap.open()` opened."""

    def __init__(self) -> None:
        self._inputs: list[Path] = []
        self._options: list[str] = []
        self._notes = ""
        # Set at a block's end. If Ctrl-C comes then, the first use finishes the loading.
        self._await_file: Callable[[], Path] | None = None
        self._json: dict[str, Any] = {}

    def _load(self, inputs: Sequence[Path], options: Sequence[str]) -> None:
        done = _command.execute("report", "--format=json", *options, *inputs)
        self._json = json.loads(done.stdout)
        self._notes = _command.message_in(done.stderr)
        self._inputs = list(inputs)
        # A directory's latest run may be another one later.
        runs = self._json["runs"]
        self._options = [*options, f"--run={runs[0]}"] if len(runs) == 1 else list(options)

    def _warn(self) -> None:
        """For a function that the user called."""
        for message in filter(None, [self._notes, *map(describe, self.diagnoses)]):
            warnings.warn(message, _command.ProfileWarning, stacklevel=3)

    @property
    def _has_ended(self) -> bool:
        return bool(self._inputs or self._await_file)

    def _check_loaded(self) -> None:
        if self._await_file and not self._inputs:
            self._load([self._await_file()], [])
        if not self._inputs:
            raise _command.Error("this profile can be read once its `with` block has ended")

    def _arguments(self) -> list[str]:
        self._check_loaded()
        return [*self._options, *map(str, self._inputs)]

    @functools.cached_property
    def _scratch(self) -> Path:
        return _scratch.directory_for(self)

    @property
    def json(self) -> dict[str, Any]:
        """All of `gputap report --format json`."""
        self._check_loaded()
        return self._json

    @property
    def verdict(self) -> Verdict:
        """What bounds the run."""
        verdict: Verdict = self.json["verdict"]
        return verdict

    @property
    def findings(self) -> list[Finding]:
        """What to fix, with the largest gain first."""
        return list(self.json["findings"])

    @property
    def diagnoses(self) -> list[Diagnosis]:
        """Why the profile is empty or partial. A whole one has none."""
        return list(self.json["diagnoses"])

    @property
    def counts(self) -> Counts:
        """The launches, the waits for a device and the bytes transferred."""
        counts: Counts = self.json["counts"]
        return counts

    @functools.cached_property
    def summary(self) -> str:
        """The answer on one screen, as `gputap run` prints it."""
        return self.report("--brief")

    def report(self, *flags: str) -> str:
        """The output of `gputap report` with these flags, such as `"--what-if", "gemm=2x"`."""
        return _command.run("report", *self._arguments(), *flags).decode(errors="replace")

    @functools.cached_property
    def _database(self) -> Path:
        path = self._scratch / "events.db"
        self.export(path)
        return path

    def sql(self, query: str, *parameters: str | float) -> pandas.DataFrame:
        """The answer to a query on the tables of the SQLite export."""
        import sqlite3

        _require_pandas()
        import pandas

        # sqlite3 would take a number of NumPy's, as from a DataFrame, for bytes.
        values = tuple(each.item() if hasattr(each, "item") else each for each in parameters)
        with contextlib.closing(sqlite3.connect(self._database)) as database:
            return pandas.read_sql_query(
                query, database, params=values, dtype_backend="numpy_nullable"
            )

    def _events(self, table: str) -> pandas.DataFrame:
        frame = self.sql(f"SELECT * FROM {table} ORDER BY start_ns")
        return frame.rename(columns={"site_file": "file", "site_line": "line"})

    @functools.cached_property
    def kernels(self) -> pandas.DataFrame:
        """A row for each launch, with its `step`, `range`, `file` and `line`."""
        return self._events("kernels")

    @functools.cached_property
    def transfers(self) -> pandas.DataFrame:
        """A row for each copy, fill or map."""
        return self._events("transfers")

    @functools.cached_property
    def calls(self) -> pandas.DataFrame:
        """A row for each call of a GPU API."""
        return self._events("calls")

    @functools.cached_property
    def ranges(self) -> pandas.DataFrame:
        """A row for each range and mark."""
        return self._events("ranges")

    @functools.cached_property
    def lines(self) -> pandas.DataFrame:
        """A row for each of your lines, with its time on the host and on the device."""
        _require_pandas()
        import pandas

        return pandas.DataFrame(self.json["lines"], columns=_LINE_COLUMNS).convert_dtypes()

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes one `.gtap` file, which the command and `gputap.open()` read."""
        target = Path(path).expanduser().absolute()
        if not target.exists():
            _command.run("merge", *self._arguments(), "-o", target)
        elif overwrite:
            with tempfile.TemporaryDirectory(dir=target.parent) as directory:
                self.save(Path(directory, target.name))
                Path(directory, target.name).replace(target)
        else:
            raise FileExistsError(f"{path} exists; choose another name, or pass overwrite=True")

    def to_html(self, path: StrPath) -> None:
        """Writes the HTML report."""
        _command.run("report", *self._arguments(), "--format=html", "-o", path)

    def export(self, path: StrPath, *flags: str) -> None:
        """Runs `gputap export`. The path's extension tells the format, or else `"--format", NAME`."""
        if {"parquet", "--format=parquet"} & set(flags) or os.fspath(path).endswith(".parquet"):
            raise _command.Error("use to_parquet() for Parquet")
        _command.run("export", *self._arguments(), *flags, "-o", path)

    def to_parquet(self, directory: StrPath, *flags: str) -> None:
        """Writes the events as Parquet files, a set for each process. The flags are `export`'s."""
        from gputap import parquet

        parquet.write([*self._arguments(), *flags], Path(directory))

    def __repr__(self) -> str:
        return self.summary.rstrip() if self._has_ended else "<gputap.Profile, still recording>"

    def _repr_html_(self) -> str | None:
        """The frame keeps the report's styles and scripts apart from the notebook's."""
        if not self._has_ended:
            return None
        # Without a base, the report's links to its own parts would lead to the notebook's address.
        page = self.report("--format=html").replace("<head>", '<head><base href="about:srcdoc">', 1)
        style = "width: 100%; height: 720px; border: none; resize: vertical"
        return (
            f'<iframe title="gputap report" sandbox="allow-scripts" style="{style}" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )


def open(*inputs: StrPath, run: str | None = None, own_code: str | None = None) -> Profile:
    """Opens directories of results, result files or merged files, as one profile.

    ``run`` is a run's id or "all"; by default a directory's latest run is read. ``own_code`` names
    installed packages to count as your own code.
    """
    if not inputs:
        raise TypeError("name a directory of results, a result file or a merged file")
    flags = {"--run": run, "--own-code": own_code}
    profile = Profile()
    profile._load(
        [Path(each).expanduser().absolute() for each in inputs],
        [f"{flag}={value}" for flag, value in flags.items() if value is not None],
    )
    profile._warn()
    return profile
