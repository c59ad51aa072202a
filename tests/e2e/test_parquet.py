"""export --format parquet, as DuckDB reads it."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from crafted_host import training_sources

import crafted
from harness import (
    PACKAGE,
    SOURCE,
    VENV_PYTHON,
    environment,
    execute,
    gputap,
    mode_of,
    needs_root,
    wait_until,
)
from parquet_harness import (
    COMMAND,
    SLOW_RANKS,
    ask,
    block_of_clusters_page,
    export,
    export_a_thousand_ranks,
)

pytestmark = pytest.mark.uninstrumented
SAMPLES = SOURCE / "tests/samples"
IDS = {"process", "device_id", "id", "stack", "process_uid", "device_uid", "payload"}
TIMES = {"start_ns", "end_ns", "call_start_ns"}


def files_in(directory="tables"):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


def one_kernel(pid=100, directory="out", **header):
    source = crafted.Source(pid, **header)
    source.record(source.launch(0, 10, 10) + source.launch(20, 30, 10, kind=2, bytes=2**63))
    return source.save(directory)


def test_the_manual_s_query_over_a_thousand_ranks():
    export_a_thousand_ranks()
    counts = "SELECT count(*), count(DISTINCT process), count(DISTINCT id) FROM kernels"
    joined = (
        "SELECT count(*) FROM kernels JOIN processes USING (process) JOIN devices USING (device_id)"
    )
    assert ask(block_of_clusters_page("sql"), counts, joined) == [
        SLOW_RANKS,
        [[6000, 1000, 6000]],
        [[6000]],
    ]


def test_separate_exports_have_the_rows_and_joins_of_sqlite():
    names = ["1.0/counters", "1.1/lines", "1.1/collectives-clocks", "1.1/cuda", "1.1/opencl"]
    names += ["1.1/variants-memory-payloads"]
    for source in training_sources():
        source.save()
    inputs = ["out", *(SAMPLES / f"{name}.gtap" for name in names)]
    script = "import gputap.parquet as p, pathlib, sys\n"
    script += "for each in sys.argv[1:]: p.write([each], pathlib.Path('tables'))"
    said = execute(VENV_PYTHON, "-c", script, *inputs, env=PACKAGE).stderr
    assert "ProfileWarning: Names and payloads that were cut" in said
    joins = [
        "SELECT k.name, c.name, value FROM kernels AS k JOIN counters AS c USING (id)",
        "SELECT site, function, depth FROM kernels JOIN frames USING (stack)",
        "SELECT pid, site, function, depth FROM samples JOIN frames USING (stack)",
        "SELECT k.pid, command FROM kernels AS k JOIN processes USING (process)",
        "SELECT pid, uuid FROM kernels JOIN devices USING (device_id)",
        "SELECT clock_mhz, uuid FROM device_states JOIN devices USING (device_id)",
        "SELECT CAST(payload AS TEXT) FROM ranges",
        """SELECT pid, d.name FROM other_events JOIN devices AS d
        ON device_id = CAST(arguments ->> 'device_id' AS BIGINT)""",
    ]
    tables = sorted({path.name for path in Path("tables").iterdir()} - {"frames", "other_events"})
    expected = {}
    for path in inputs:
        gputap("export", path, "-o", "one.db")
        with closing(sqlite3.connect("one.db")) as database:
            (origin,) = database.execute("SELECT start_unix_ns FROM profile").fetchone()
            for join in joins:
                expected.setdefault(join, []).extend(database.execute(join))
            for table in tables:
                columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
                kept = [f'"{name}"' for name in columns if name not in IDS]
                moved = [name + f" + {origin}" * (name[1:-1] in TIMES) for name in kept]
                rows = database.execute(f"SELECT {', '.join(moved)} FROM {table}")
                expected.setdefault(f"SELECT {', '.join(kept)} FROM {table}", []).extend(rows)
    assert all(expected[join] for join in joins)
    for (query, rows), found in zip(expected.items(), ask(*expected), strict=True):
        # Two of the samples used the same device.
        rows = set(rows) if query.endswith("FROM devices") else rows
        assert sorted(map(tuple, found), key=repr) == sorted(rows, key=repr), query
    schemas = """SELECT count(DISTINCT columns), count(DISTINCT directory) FROM (
        SELECT parse_dirpath(file_name) AS directory,
               directory || list((name, type, converted_type) ORDER BY name)::TEXT AS columns
        FROM parquet_schema('tables/*/*.parquet') GROUP BY file_name)"""
    types = (
        "SELECT DISTINCT duckdb_type FROM parquet_schema('tables/*/*.parquet') WHERE type NOTNULL"
    )
    counted, types = ask(schemas, types)
    assert counted == [[len(tables) + 2] * 2]
    assert sorted(types) == [["BIGINT"], ["DOUBLE"], ["VARCHAR"]]


def test_a_process_that_is_exported_again_counts_once():
    one_kernel(100), one_kernel(200, began=5000)
    export("out")
    # Other versions must give it the same name, or their rows would be added to these.
    assert Path("tables/kernels/pid-200-7a3eeb0e5bf34.parquet").exists()
    export(one_kernel(200, "alone", began=5000), "--to=25ns")
    kernels = f"SELECT pid, start_ns - {crafted.WALL_NS} FROM kernels ORDER BY pid"
    assert ask(kernels, "SELECT pid, bytes FROM transfers") == [
        [[100, 10], [200, 5010]],
        [[100, None]],
    ]


def test_files_are_as_private_as_the_inputs():
    one_kernel().chmod(0o644)
    one_kernel(200, "private").chmod(0o600)
    for name, mode in (("out", 0o644), ("private", 0o600)):
        execute(*COMMAND, "export", name, f"--output={name}.parquet", env=PACKAGE, umask=0o022)
        assert set(map(mode_of, files_in(f"{name}.parquet"))) == {mode}


def test_the_user_s_data_stays():
    export(one_kernel())
    (path,) = Path("tables/transfers").glob("pid-*")
    path.chmod(0o400)
    assert "is read-only" in export("out", status=1).stderr
    path.unlink()
    path.write_text("precious")
    before = files_in()
    assert "is no file that gputap exported" in export("out", "--to=1ns", status=1).stderr
    assert files_in() == before
    assert "Not a directory" in export("out", to=path, status=1).stderr


@needs_root
def test_a_planted_directory_is_refused():
    Path("tables/kernels").mkdir(parents=True)
    Path("tables").chmod(0o1777)
    os.chown("tables/kernels", 65534, 65534)
    assert "another user" in export(one_kernel(), status=1).stderr
    assert files_in() == {}


def test_mistakes_are_told():
    one_kernel()
    assert "no process matches" in export("out", "--process=7", status=2).stderr
    assert "-o DIR" in export("out", to="-", status=2).stderr
    assert "Usage" in export("--help").stdout
    Path("blocked/pyarrow").mkdir(parents=True)
    Path("blocked/pyarrow/__init__.py").write_text("raise ImportError")
    without = {"PYTHONPATH": f"blocked:{PACKAGE['PYTHONPATH']}"}
    for done in (
        export("out", env=without, status=1),
        gputap("export", "out", "--format=parquet", "-o", "tables", status=1),
    ):
        assert "pip install pyarrow" in done.stderr
        assert "Traceback" not in done.stderr
    assert files_in() == {}


def test_a_signal_leaves_no_unfinished_file():
    source = crafted.Source()
    calls = crafted.encode([crafted.plain_call(10, 1)]) * 250_000
    for at in (0, 3_000_000):
        source.add_chunk(crafted.EVENT_CHUNK, calls, (0, 2_500_010), at=at)
    words = [*COMMAND, "export", source.save(), "-o", "t.parquet"]
    with subprocess.Popen(words, env=environment(PACKAGE | {"TMPDIR": None})) as process:
        last_empty = Path("t.parquet/devices/empty.parquet")
        wait_until(lambda: last_empty.exists() and list(Path("t.parquet/calls").glob(".gputap-*")))
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert {path.name for path in files_in("t.parquet")} == {"empty.parquet"}
