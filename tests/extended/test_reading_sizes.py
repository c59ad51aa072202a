"""Every reader within 256 MiB and 256 descriptors, at 100 million events and at 10,000 files.
It needs about 20 GB of disk."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import crafted
from harness import GPUTAP, Report

COMMANDS = {kind: ["export", "--format", kind] for kind in ("perfetto", "chrome", "sqlite", "csv")}
COMMANDS["calls"] = ["report", "--calls"]
COMMANDS["report"] = ["report", "--format", "json"]
COMMANDS["html"] = ["report", "--format", "html"]
COMMANDS["merge"] = ["merge"]
OUTPUTS = {"sqlite": "export.db", "report": "report.json", "merge": "all.gtap"}


def many_events(directory):
    """Four processes at once, with 10 million kernels and 90 million calls in all."""
    for pid in range(1, 5):
        source, records = crafted.Source(pid), []
        for time in range(0, 1_000_000, 1000):
            records += source.launch(time, time + 500, 400)
            records += [crafted.plain_call(time + 50 * call, 20, call) for call in range(1, 9)]
        payload = crafted.encode([(crafted.THREAD, 0, 0, pid), *records])
        for chunk in range(2500):
            source.add_chunk(crafted.EVENT_CHUNK, payload, (0, 1_000_000), at=chunk * 1_000_000)
        source.save(directory)
    return 10_000_000


def many_files(directory):
    for pid in range(1, 10_001):
        source = crafted.Source(pid, f"node{pid // 8}")
        source.record([each for at in range(10) for each in source.launch(at * 9, 100 + at, 1)])
        source.save(directory)
    return 100_000


@pytest.fixture(scope="module", params=[many_files, many_events])
def results(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("results")
    yield directory, request.param(directory)
    for path in directory.iterdir():
        path.unlink()


@pytest.mark.parametrize("kind", COMMANDS)
def test_memory_and_descriptors(results, kind):
    directory, kernels = results
    output = OUTPUTS.get(kind, os.devnull)
    # This limits all that it allocates. A child's peak resident size would start at Python's.
    limited = ["prlimit", "--nofile=256", f"--data={256 << 20}", GPUTAP]
    timed = ["/usr/bin/time", "-f", f"{kind}: %M KiB, %U + %S CPU seconds"]
    subprocess.run([*timed, *limited, *COMMANDS[kind], directory, "-o", output], check=True)
    if kind == "report":
        assert json.loads(Path(output).read_text())["commands"]["timed"] == kernels
    if kind == "merge":
        assert Report(output).kernels == {"alpha": kernels}
    if kind == "sqlite":
        with closing(sqlite3.connect(output)) as database:
            assert database.execute("SELECT count(*) FROM kernels").fetchone() == (kernels,)
        Path(output).unlink()
