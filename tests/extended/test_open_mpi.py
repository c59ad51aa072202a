"""Jobs under the real mpirun, on this host."""

from pathlib import Path

from harness import GPUTAP, SCENARIOS, Report, execute, profile

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 4]
RANK = ["sh", "-c", 'exec "$0" kernels $((OMPI_COMM_WORLD_RANK + 1))', SCENARIOS]


def kernels_by_rank(directory):
    report = Report(directory, "--by", "process")
    report.only()
    return {row["rank"]: row["count"] for row in report["kernels"]}


def test_a_launcher_in_each_rank():
    done = execute(*MPIRUN, GPUTAP, "run", "--ranks", "1,3", "--", *RANK)
    (directory,) = Path().glob("gputap-job-*")
    assert done.stderr.count("Results:") == 1
    assert kernels_by_rank(directory) == {1: 2, 3: 4}


def test_one_launcher_round_the_job():
    profile(*MPIRUN, *RANK)
    assert kernels_by_rank("out") == {0: 1, 1: 2, 2: 3, 3: 4}


def test_an_idle_rank_is_not_missing():
    profile(*MPIRUN[:-1], 1, "true", ":", "-n", 3, *RANK)
    assert kernels_by_rank("out") == {1: 2, 2: 3, 3: 4}
