"""Jobs under the real Open MPI, MPICH, Intel MPI and Slurm, on this host."""

import os
from pathlib import Path

from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    documented,
    execute,
    in_namespaces,
    on_path,
    profile,
    script,
)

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


def test_the_page_s_commands_on_a_fuse_file_system():
    script("solver", f"#!/bin/sh\nexec {SCENARIOS} kernels 5\n")
    blocks = [documented("clusters.md", text) for text in ("--ranks", "--totals", "--spool")]
    mount = "mkdir served results; bindfs served results; trap 'umount results' EXIT"
    env = on_path() | {
        "LOCAL_DISK": Path("local").resolve(),
        "OMPI_MCA_rmaps_base_oversubscribe": 1,
    }
    env |= {"OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1}
    in_namespaces("\n".join([mount, *blocks]), "--mount", env=env)
    assert kernels_by_rank("parts") == {0: 5, 2: 5, 3: 5}
    assert kernels_by_rank("served") == dict.fromkeys(range(4), 5)


def two_jobs_and_a_merge(launcher, rank):
    return f"""for count in 100 1; do
        {launcher} {GPUTAP} run -o out -- sh -c "exec {SCENARIOS} kernels \\$((${rank} + $count))"
    done
    {launcher} {GPUTAP} merge out --totals --share job -o parts/%r.gtap""".replace(f"${rank}", rank)


def assert_second_job_is_read():
    assert kernels_by_rank("out") == kernels_by_rank("parts") == {0: 1, 1: 2, 2: 3}


def test_mpich():
    execute("sh", "-ec", two_jobs_and_a_merge("mpirun.mpich -n 3", "PMI_RANK"), env=STUB)
    assert_second_job_is_read()


def test_mpich_with_a_port_for_pmi():
    for count in (100, 1):
        rank = ["sh", "-c", f'exec "$0" kernels $((PMI_ID + {count}))', SCENARIOS]
        execute("mpirun.mpich", "-pmi-port", "-n", 3, GPUTAP, "run", "-o", "out", *rank, env=STUB)
    assert kernels_by_rank("out") == {0: 1, 1: 2, 2: 3}


def test_intel_mpi():
    env = STUB | {"PATH": f"{os.environ['TEST_RUNTIMES']}/intel-mpi/bin:{os.environ['PATH']}"}
    execute("sh", "-ec", two_jobs_and_a_merge("mpiexec -n 3", "PMI_RANK"), env=env)
    assert_second_job_is_read()


def test_slurm():
    """A cluster of one node, in network and process namespaces of its own."""
    here = Path.cwd()
    settings = f"""ClusterName=test SlurmctldHost=localhost SlurmUser=root AuthType=auth/none
        CredType=cred/none ProctrackType=proctrack/linuxproc MpiDefault=none StateSaveLocation={here}
        SlurmdSpoolDir={here} SlurmctldPidFile={here}/c.pid SlurmdPidFile={here}/d.pid
        SlurmctldLogFile={here}/c.log SlurmdLogFile={here}/d.log"""
    nodes = ["NodeName=localhost CPUs=1 State=IDLE", "PartitionName=all Nodes=ALL Default=YES"]
    start = """hostname localhost; ip link set lo up; ip address add 192.0.2.1/32 dev lo
        slurmctld; slurmd; until sinfo | grep -q 'idle '; do sleep 0.2; done"""
    in_namespaces(
        start + "\n" + two_jobs_and_a_merge("srun --overcommit -n 3", "SLURM_PROCID"),
        *["--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"],
        env=STUB | {"SLURM_CONF": script("slurm.conf", "\n".join([*settings.split(), *nodes, ""]))},
    )
    assert_second_job_is_read()
