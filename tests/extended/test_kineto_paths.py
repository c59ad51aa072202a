"""Holistic Trace Analysis 0.5 finds critical paths and sequences of kernels only with pandas 2."""

import os
from pathlib import Path

import pytest

from harness import gputap
from kineto import STEPS, read_with_hta, write_job, write_late_rank

RUNTIMES = Path(os.environ.get("TEST_RUNTIMES", "build/runtimes")).resolve()


def analysis():
    gputap("export", "out", "--format", "kineto", "-o", "traces/")
    older = {"PYTHONPATH": RUNTIMES / "pandas-2"}
    return read_with_hta("traces", flags=["--all"], env=older)["traces"]


def test_the_path_leads_through_the_device_and_not_the_waits():
    write_job()
    path = analysis()["ranks"]["1"]["path"]
    assert path["gpu_compute_bound"] == pytest.approx(STEPS * (173 + 10 + 200) + 7, abs=STEPS)
    assert path.get("cpu_bound", 0) < 100


def test_an_operator_has_its_kernels():
    write_late_rank()
    (sequence,) = analysis()["operators"]["sequences"]
    assert (sequence["pattern"], sequence["count"]) == ("aten::linear|a|b|c", 5)
