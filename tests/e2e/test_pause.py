"""Switching recording off and on in programs that are running."""

import os
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    SCENARIOS,
    Report,
    by_variable,
    gputap,
    profile,
    scenario,
    server,
)


@pytest.mark.parametrize("launcher", [True, False])
def test_only_what_is_launched_while_recording_counts(launcher):
    how = server(GPUTAP, "run", "-q", "-o", "out") if launcher else server(env=by_variable())
    with how as run_kernels:
        run_kernels(1)
        assert "paused 1 process" in gputap("pause", "out").stderr
        run_kernels(20)
        assert Report("out").kernels == {"beta": 1}
        gputap("pause", "out")
        assert "resumed 1 process" in gputap("resume", "out").stderr
        run_kernels(300)
    report = Report("out")
    assert (report.kernels, report["commands"]["filtered"]) == ({"beta": 301}, 20)
    assert report.calls["clFinish"] == 301
    report.only()


@pytest.mark.uninstrumented
def test_a_process_in_another_container():
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    container = ["unshare", *user, "--pid", "--fork", "--mount-proc"]
    with server(*container, env={**by_variable(), "GPUTAP_PAUSED": "yes"}) as run_kernels:
        run_kernels(1)
        gputap("resume", "out")
        run_kernels(20)
    assert Report("out").kernels == {"beta": 20}


def test_later_processes_follow_their_run_and_other_runs_do_not():
    line = '"$1" kernels 1; "$0" resume out; "$1" kernels 20; "$0" pause out; "$1" kernels 300'
    report = profile("sh", "-ec", line, GPUTAP, SCENARIOS, options=["--paused"])
    assert report.kernels == {"alpha": 20}
    assert scenario("kernels", 2).kernels == {"alpha": 2}


def test_a_run_that_is_never_resumed():
    assert "paused = yes" in scenario("kernels", 2, options=["--paused"]).only("all-filtered")


@pytest.mark.parametrize("ending", ["return", "kill"])
def test_finished_results_are_left_as_they_are(ending):
    scenario("calls", 1, ending, status=None)
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert "nothing on this host is recording" in gputap("pause", "out", status=1).stderr
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_a_merged_copy_of_a_live_file_is_left_as_it_is():
    with server(env=by_variable()) as run_kernels:
        gputap("merge", "out", "-o", "out/a-snapshot.gtap")
        before = Path("out/a-snapshot.gtap").read_bytes()
        gputap("pause", "out")
        run_kernels(1)
    assert Path("out/a-snapshot.gtap").read_bytes() == before
    assert Report("out")["commands"]["filtered"] == 1


def test_wrong_usage():
    assert "cannot read nowhere" in gputap("pause", "nowhere", status=1).stderr
    assert "name the one directory" in gputap("resume", status=2).stderr
    assert "Not a directory" in gputap("resume", __file__, status=1).stderr
