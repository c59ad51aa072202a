"""Exports Parquet as the wheel's command does, asks DuckDB about it, and writes a large job."""

import json
import re
import subprocess

import crafted
from harness import PACKAGE, SOURCE, VENV_PYTHON, environment, execute

COMMAND = [VENV_PYTHON, "-m", "gputap"]
MS = 10**6
SLOW_RANKS = [[617, "node2", 3.0], [5, "node0", 2.0], [999, "node3", 1.5]]

_ASK = """import duckdb, json, pathlib, sys
for table in pathlib.Path(sys.argv[1]).iterdir():
    duckdb.sql(f"CREATE VIEW {table.name} AS FROM '{table}/*.parquet'")
print(json.dumps([duckdb.sql(query).fetchall() for query in sys.argv[2:]]))"""


def export(*arguments, to="tables", env=None, **options):
    words = ["export", *arguments, "--format", "parquet", "-o", to]
    return execute(*COMMAND, *words, env=PACKAGE | (env or {}), **options)


def ask(*queries, of="tables"):
    return json.loads(execute(VENV_PYTHON, "-c", _ASK, of, *queries).stdout)


def block_of_clusters_page(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", (SOURCE / "docs/clusters.md").read_text())[1]


def export_a_thousand_ranks():
    """Four nodes convert their own at once. A rank waits in NCCL for as long as it is ahead."""
    slow = {rank: int(ms * MS) for rank, _, ms in SLOW_RANKS}
    for rank in range(1000):
        node = f"node{rank // 250}"
        names = "gemm", "ncclDevKernel"
        source = crafted.Source(100 + rank % 250, node, names, rank=rank, ranks=1000, minor=1)
        ns, records = slow.get(rank, MS), []
        for start in range(MS, 16 * MS, 5 * MS):
            records.append((crafted.RANGE, start, 4 * MS, "step", crafted.NESTED, source.pid))
            records += source.launch(start, start + 10, ns)
            records += source.launch(start + 10, start + 10 + ns, 4 * MS - ns, 2)
        source.record(records)
        source.save(node)
    words = "--format=parquet", "-otables"
    nodes = [
        subprocess.Popen([*COMMAND, "export", f"node{at}", *words], env=environment(PACKAGE))
        for at in range(4)
    ]
    assert [node.wait() for node in nodes] == [0] * 4
