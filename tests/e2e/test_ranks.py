"""Choosing ranks, and noticing those that are missing, with the variables that Open MPI sets."""

import pytest

from harness import SCENARIOS, Report, as_rank, by_variable, execute, gputap, scenario


def test_ranks_that_are_left_out_are_not_missing():
    for rank in range(5):
        options = ["--ranks", "0", "--ranks", "2-3"]
        report = scenario("kernels", 2**rank, options=options, env=as_rank(rank, 5, 5))
    assert report.kernels == {"alpha": 1 + 4 + 8}
    report.only()


def test_a_choice_that_no_rank_meets():
    report = scenario("kernels", 1, options=["--ranks", "7"], env=as_rank(0, 1, 1))
    assert "ranks = 7" in report.only("all-filtered")


def test_a_process_outside_a_job_is_recorded():
    assert scenario("kernels", 1, options=["--ranks", "7"]).kernels == {"alpha": 1}


@pytest.mark.parametrize("text", ["3-1", "1-", "-1", "one", "1 2", ",", "1-2-3"])
def test_a_bad_list(text):
    assert "such as 0,4-7" in gputap("env", f"--ranks={text}", status=2).stderr


def test_launchers_that_left_nothing_here():
    for rank in (0, 2, 6):
        report = scenario("kernels", 1, env=as_rank(rank, 8, 8))
    said = report.only("ranks-missing")
    assert "5 of the job's 8 ranks" in said
    assert "missing: 1, 3-5, 7\n" in said


@pytest.mark.parametrize(("local_size", "codes"), [(4, []), (2, ["ranks-missing"])])
def test_idle_ranks_are_told_from_hosts_that_were_not_reached(local_size, codes):
    execute(SCENARIOS, "kernels", 1, env=by_variable() | as_rank(1, 4, local_size))
    Report("out").only(*codes)
