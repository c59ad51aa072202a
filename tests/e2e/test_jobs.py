"""Runs and ranks under each job launcher, whose variables are set by hand here."""

import os
import random
import shutil
import time
from pathlib import Path

import pytest

import crafted
from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    by_variable,
    execute,
    gputap,
    result_files,
    server,
)

TORCHRUN = "RANK={rank} WORLD_SIZE=2 TORCHELASTIC_RUN_ID=none MASTER_PORT=29500"
PMI = "PMI_RANK={rank} PMI_SIZE=2"
OPEN_MPI = "OMPI_COMM_WORLD_RANK={rank} OMPI_COMM_WORLD_SIZE=2"
SLURM = "SLURM_PROCID={rank} SLURM_STEP_NUM_TASKS=2"
SLURM_STEP = SLURM + " SLURM_JOB_ID=7 SLURM_STEP_ID=0"

# Their jobs have ids of their own, and so stay apart even side by side.
WITH_IDS = {
    "intel": PMI + " MPI_LOCALRANKID={rank} I_MPI_HYDRA_UUID=9d26-{job} SLURM_STEP_ID={rank}",
    "flux": "FLUX_TASK_RANK={rank} FLUX_JOB_SIZE=2 FLUX_JOB_ID=ƒ2A{job}",
    "flux-pmi": PMI + " FLUX_JOB_ID=ƒ2A{job}",
    "slurm-steps": SLURM + " SLURM_JOB_ID=7 SLURM_STEP_ID={job}",
    "slurm-requeue": SLURM_STEP + " SLURM_RESTART_COUNT={job}",
    "slurm-pmi2": f"{SLURM_STEP} {PMI} PMI_JOBID=7.0 SLURM_RESTART_COUNT={{job}}",
    "slurm-pmix": SLURM_STEP + " PMIX_RANK={rank} PMIX_NAMESPACE=x SLURM_RESTART_COUNT={job}",
    "long-host": OPEN_MPI + " PMIX_NAMESPACE=prterun-" + "node" * 16 + "-10{job}@1",
    "open-mpi-in-slurm": OPEN_MPI + " PMIX_NAMESPACE={job} SLURM_STEP_ID={rank}",
    "pals": "PALS_RANKID={rank} PMIX_RANK={rank} PALS_APID=aaaa-{job} PBS_JOBID=1",
    "alps": "ALPS_APP_PE={rank} ALPS_APP_ID={job}",
    "jsrun": "JSM_NAMESPACE_RANK={rank} JSM_NAMESPACE_SIZE=2 PMIX_NAMESPACE={job}",
    "mvapich": "MV2_COMM_WORLD_RANK={rank} MV2_COMM_WORLD_SIZE=2 MPIRUN_ID={job}",
    "pmix": "PMIX_RANK={rank} PMIX_NAMESPACE=prte@{job}",
    "horovod": "HOROVOD_RANK={rank} HOROVOD_SIZE=2 HOROVOD_GLOO_RENDEZVOUS_PORT=400{job}",
    "kubernetes": "JOB_COMPLETION_INDEX={rank} HOSTNAME=train-{job}-{rank}",
    "torchrun-in-srun": f"{TORCHRUN} {SLURM} SLURM_JOB_ID=7 SLURM_STEP_ID={{job}}",
    "torchrun-step-per-host": TORCHRUN
    + " SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 SLURM_JOB_ID={job} SLURM_STEP_ID={rank}",
}
WITHOUT_IDS = {
    "torchrun": TORCHRUN,
    "pmi": PMI,
    "pmi-port": "PMI_ID={rank} PMI_PORT=node{rank}:4000",
    "index": "JOB_COMPLETION_INDEX={rank}",
    "same-pid-in-a-container": OPEN_MPI + " PMIX_NAMESPACE=prterun-box-1@1",
}


def variables(pattern, rank, job=0):
    return dict(word.split("=") for word in pattern.format(rank=rank, job=job).split()) | STUB


def launched(env, *command):
    gputap("run", "-o", "out", "--", *command, env=env)


def by_hand(env, *command):
    execute(*command, env=env | by_variable())


def by_rank(*inputs):
    report = Report(*inputs, "--by", "process")
    report.only()
    return report.counts("kernels", "rank")


def assert_two_runs(first, second):
    runs = Report("out", "--run", "all")["runs"]
    assert [by_rank("out", "--run", run) for run in runs] == [first, second]
    assert by_rank("out") == second


@pytest.mark.parametrize("pattern", WITH_IDS.values(), ids=WITH_IDS)
def test_jobs_with_ids(pattern):
    for job, rank in [(1, 0), (2, 1), (2, 0), (1, 1)]:
        by_hand(variables(pattern, rank, job), SCENARIOS, "kernels", 10 * job + rank)
    report = Report("out", "--run", "all", "--by", "process")
    run_of = {each["pid"]: each["run"] for each in report["processes"]}
    run_by_count = {row["count"]: run_of[row["pid"]] for row in report["kernels"]}
    assert run_by_count[10] == run_by_count[11] != run_by_count[20] == run_by_count[21]
    assert "+" not in "".join(report["runs"])
    assert by_rank("out") == {0: 20, 1: 21}


@pytest.mark.parametrize("start", [launched, by_hand])
@pytest.mark.parametrize("pattern", WITHOUT_IDS.values(), ids=WITHOUT_IDS)
def test_a_rank_that_starts_again_begins_a_run(pattern, start):
    for job, rank in [(1, 0), (1, 1), (2, 1), (2, 0)]:
        start(variables(pattern, rank), SCENARIOS, "kernels", 10 * job + rank)
    assert_two_runs({0: 10, 1: 11}, {0: 20, 1: 21})


@pytest.mark.parametrize("start", [launched, by_hand])
def test_the_children_of_a_rank_stay_in_its_run(start):
    line = '"$0" kernels $1; sh -c "$0 kernels $1; :" | "$0" kernels $1; exec "$0" kernels $1'
    for count in (1, 5):
        for rank in (0, 1):
            start(variables(TORCHRUN, rank), "sh", "-c", line, SCENARIOS, count)
    assert_two_runs({0: 4, 1: 4}, {0: 20, 1: 20})


@pytest.mark.parametrize(
    ("pattern", "runs"), [(SLURM_STEP, 1), (OPEN_MPI + " PMIX_NAMESPACE=1", 1), (TORCHRUN, 2)]
)
def test_a_script_that_calls_gputap_twice_in_each_rank(pattern, runs):
    line = 'for _ in 1 2; do "$0" run -o out -- "$1" kernels 1; done'
    for rank in (0, 1):
        execute("sh", "-c", line, GPUTAP, SCENARIOS, env=variables(pattern, rank))
    assert by_rank("out") == {0: 2 // runs, 1: 2 // runs}


def test_one_launcher_round_two_jobs_is_one_run():
    line = 'for _ in 1 2; do RANK=0 WORLD_SIZE=1 "$0" kernels 1; PMI_RANK=0 "$0" kernels 1; done'
    launched(STUB, "sh", "-c", line, SCENARIOS)
    assert by_rank("out") == {0: 4}


def test_a_second_job_that_lacks_a_rank():
    for rank in (0, 1, 0):
        launched(variables(TORCHRUN, rank), SCENARIOS, "kernels", 1)
    assert "missing: 1\n" in Report("out").only("ranks-missing")


def test_merges_keep_such_runs_apart():
    for count in (1, 5):
        for rank in (0, 1):
            launched(variables(TORCHRUN, rank), SCENARIOS, "kernels", count)
    for part in range(3):
        gputap("merge", "out", "--totals", "--share", f"{part}/3", "-o", f"parts/{part}.gtap")
    gputap("merge", "out", "-o", "latest.gtap")
    gputap("merge", "out", "--run", "all", "-o", "all.gtap")
    assert by_rank("parts") == by_rank("latest.gtap") == by_rank("out", "latest.gtap")
    assert by_rank("parts") == {0: 5, 1: 5}
    assert by_rank("all.gtap", "--run", "job-none-29500-n2") == {0: 1, 1: 1}


def test_a_marker_belongs_to_the_job_that_left_it():
    by_hand(variables(TORCHRUN, 0), SCENARIOS, "kernels", 1)
    marker = Path("out/job-none-29500-n2@1@28.unwritten")
    marker.touch()
    time.sleep(0.02)
    by_hand(variables(TORCHRUN, 0), SCENARIOS, "kernels", 1)
    assert "storage-full" in Report("out", "--run", "job-none-29500-n2").codes
    assert "storage-full" not in Report("out").codes
    os.utime(marker)
    assert "storage-full" in Report("out").codes


def test_pause_reaches_a_job_with_a_repeated_id():
    by_hand(variables(PMI, 0), SCENARIOS, "kernels", 1)
    with server(env=variables(PMI, 0) | by_variable()) as run_kernels:
        run_kernels(2)
        gputap("pause", "out")
        by_hand(variables(PMI, 1), SCENARIOS, "kernels", 50)
    assert Report("out").kernels == {"beta": 2}


@pytest.mark.parametrize("seed", range(8))
def test_jobs_in_turn_are_told_apart_whichever_ranks_they_lack(seed):
    """Rank 0 is in every job. A job's ranks overlap, and start in any order."""
    chance = random.Random(seed)
    expected = {}
    for job in range(6):
        ranks = [0, *chance.sample(range(1, 5), chance.randint(0, 4))]
        for rank in ranks:
            pid = 100 + 10 * job + rank
            start = 1000 * job + chance.randrange(100)
            header = {"run": "job", "rank": rank, "rank_key": pid, "began": start}
            crafted.Source(pid, f"node{rank}", closed=chance.randint(200, 800), **header).save()
            expected[pid] = f"job+{job + 1}" if job else "job"
    processes = Report("out", "--run", "all")["processes"]
    assert {each["pid"]: each["run"] for each in processes} == expected


def test_other_runs_are_listed_by_age():
    for step in range(5, 13):
        crafted.Source(step, run=f"job-1-{step}", began=step).save()
    said = gputap("report", "out").stderr
    assert "run, job-1-12." in said
    assert "... job-1-7 job-1-8 job-1-9 job-1-10 job-1-11\n" in said


def snapshots_after(*counts):
    env = STUB | by_variable() | {"GPUTAP_MAX_SIZE": "256K", "GPUTAP_KEEP": "latest"}
    with server(env=env) as run_kernels:
        for number, count in enumerate(counts):
            run_kernels(count)
            shutil.copy(result_files()[0], f"{number}.gtap")
    return [f"{number}.gtap" for number in range(len(counts))]


def test_snapshots_of_a_flight_recorder_count_each_command_once():
    copies = snapshots_after(1000, 8000, 2000, 7000)
    gputap("merge", *copies[:2], "-o", "early.gtap")
    gputap("merge", *copies, "-o", "all.gtap")
    gputap("merge", *copies, "--totals", "-o", "totals.gtap")
    whole = Report(*copies, "out")
    assert whole["commands"]["timed"] + whole["commands"]["overwritten"] == 18_000
    assert whole["commands"]["timed"] > 2 * Report("out")["commands"]["timed"]
    for inputs in (
        copies[::-1],
        ["early.gtap", *copies[2:]],
        ["all.gtap"],
        ["all.gtap", *copies],
        [*copies, "all.gtap"],
        ["totals.gtap"],
    ):
        report = Report(*inputs)
        assert (report["commands"], report.codes) == (whole["commands"], []), inputs


def test_snapshots_that_leave_no_gap_are_a_whole_profile():
    report = Report(*snapshots_after(*[1500] * 5))
    assert Report("out")["overwritten_records"]
    assert (report.kernels, report["overwritten_records"]) == ({"beta": 7500}, 0)
    assert report["processes"][0]["missing"] == []


def test_damage_in_a_file_that_is_named_twice_counts_once():
    by_hand(STUB, SCENARIOS, "kernels", 3)
    Path("out/empty.gtap").touch()
    Path("out/manual@1@28.unwritten").touch()
    once = Report("out")
    assert once.codes == ["storage-full", "file-damaged"]
    twice = Report("out", "./out", *Path("out").iterdir())
    assert (twice["diagnoses"], twice["commands"]) == (once["diagnoses"], once["commands"])
