"""The layer's cost stays linear however many commands are in flight, and a kill loses nothing."""

from pathlib import Path

import pytest

from harness import BUILD, LAYER, SCENARIOS, Report, by_variable, events, execute, printed

COUNT = 1000
BELOW_GPUTAP = {"OPENCL_LAYERS": f"{BUILD}/tests/libcounting_layer.so:{LAYER}"}


def questions_for_each_command(*arguments, env=None):
    variables = {**by_variable(), **BELOW_GPUTAP, "COUNT_QUESTIONS": "asked", **(env or {})}
    execute(SCENARIOS, arguments[0], COUNT, *arguments[1:], env=variables)
    return int.from_bytes(Path("asked").read_bytes(), "little") / COUNT


@pytest.mark.parametrize(
    ("order", "how"),
    [
        ("ordered", "finish"),
        *(("unordered", how) for how in ("finish", "read", "release", "query")),
    ],
)
def test_a_backlog_is_not_searched_at_every_wait(order, how):
    assert 2 <= questions_for_each_command("beside_backlog", order, how) < 30
    assert Report("out").kernels == {"alpha": COUNT, "beta": COUNT}


def test_nor_when_a_filter_leaves_out_what_is_waited_for():
    only_alpha = {"GPUTAP_KERNELS": "alpha"}
    assert questions_for_each_command("beside_backlog", "unordered", "finish", env=only_alpha) < 30
    assert Report("out").kernels == {"alpha": COUNT}


@pytest.mark.parametrize("where", ["one", "many"])
def test_commands_that_end_newest_first(where):
    assert 1 <= questions_for_each_command("newest_first", where) < 30
    assert Report("out").kernels == {"alpha": COUNT}


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_keeps_all_that_a_finished_command_waited_for(seed):
    done = execute(SCENARIOS, "web", seed, env=by_variable(), status=-9)
    needed = {int(number) for (number,) in printed(done.stdout, "needed")}
    assert len(needed) > 1
    assert needed <= {each["id"] for each in events("command") if each["outcome"] == "timed"}
