"""Parquet in Spark, and the memory that it takes to write."""

import json
import os
from pathlib import Path

from harness import BUILD, PACKAGE, SOURCE, STUB, VENV_PYTHON, execute, gputap
from parquet_harness import (
    COMMAND,
    SLOW_RANKS,
    ask,
    block_of_clusters_page,
    export,
    export_a_thousand_ranks,
)

RUNTIMES = Path(os.environ.get("TEST_RUNTIMES", "build/runtimes")).resolve()
IN_SPARK = """import json, os, sys
from pyspark.sql import SparkSession
settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
exec(sys.argv[1])
rows = {name: len(spark.read.parquet(f"sample/{name}").collect()) for name in os.listdir("sample")}
print(json.dumps([spark.sql(sys.argv[2]).collect(), rows]))"""


def test_spark_answers_as_duckdb_does():
    export_a_thousand_ranks()
    export(*SOURCE.glob("tests/samples/1.1/[cl]*s.gtap"), to="sample")
    query = block_of_clusters_page("sql").replace("'tables/kernels/*.parquet'", "kernels")
    env = {"PYTHONPATH": RUNTIMES / "spark", "SPARK_LOCAL_IP": "127.0.0.1"}
    env |= {"PYSPARK_PYTHON": VENV_PYTHON, "SPARK_HOME": RUNTIMES / "spark/pyspark"}
    done = execute(VENV_PYTHON, "-c", IN_SPARK, block_of_clusters_page("python"), query, env=env)
    slowest, rows = json.loads(done.stdout.splitlines()[-1])
    assert slowest == SLOW_RANKS
    assert rows["kernels"]
    counts = ask(*(f"SELECT count(*) FROM {table}" for table in rows), of="sample")
    assert [count for ((count,),) in counts] == list(rows.values())


def peak_mib(launches):
    name = f"out-{launches}"
    loop = BUILD / "tests/loops", "launch_loop", launches
    gputap("run", "-o", name, *loop, env=STUB | {"STUB_KERNEL_US": 1})
    words = "export", name, "-o", f"{name}.parquet"
    done = execute("/usr/bin/time", "-f", "%M %U %S", *COMMAND, *words, env=PACKAGE)
    counts = ask("SELECT count(*) FROM kernels", "SELECT count(*) FROM calls", of=f"{name}.parquet")
    assert counts[0][0][0] >= launches
    kib, *seconds = done.stderr.split()[-3:]
    print(f"{counts}: {int(kib) >> 10} MiB, {sum(map(float, seconds)):.0f} CPU seconds")
    return int(kib) >> 10


def test_memory_stays_flat():
    small, large = peak_mib(500_000), peak_mib(5_000_000)
    assert large < 1.2 * small
