"""`diff --fail-above` passes no run that did not do its work."""

import json

import pytest

import crafted
from harness import STUB, gputap, scenario


def gate(*more, status):
    return gputap("diff", "a", "b", "--fail-above=5", "--format=json", *more, status=status)


def save(out, durations, kernels=("alpha",), status=0, **header):
    source = crafted.Source(kernels=kernels, minor=1, **header)
    records = source.launch(0, 10, durations[0])
    for at, ns in enumerate(durations[1:], 1):
        records += source.launch(at * 10**6, at * 10**6 + 10, ns, status=status)
    source.record(records)
    return source.save(out)


@pytest.mark.parametrize(
    ("ending", "code"), [("abort", "program-crashed"), ("fail", "program-failed")]
)
def test_a_program_that_ended_badly(ending, code):
    scenario("kernels", 20, out="a", env=STUB)
    scenario("kernels", 2, "finish", ending, out="b", env=STUB, status=None)
    done = gate(status=2)
    assert f"b holds a broken run: it has the diagnosis {code}" in done.stderr
    assert json.loads(done.stdout)["kernels"][0]["total_ns"]["change"] is None
    assert code in gputap("diff", "a", "b").stdout
    gputap("diff", "b", "a", "--fail-above=5", status=2)


def test_commands_that_failed():
    save("a", [1000] * 20)
    save("b", [1000] * 20, status=-5)
    done = gate(status=2)
    assert "19 commands failed" in done.stderr
    assert json.loads(done.stdout)["kernels"][0]["verdict"] == "same"


def test_launches_that_were_refused_on_one_side():
    for out, refusals in (("a", 1), ("b", 2)):
        source = crafted.Source(minor=1)
        refused = [(crafted.FIRST_CALL, 2000 + 10 * at, 5, crafted.signed(-5)) for at in (1, 2)]
        source.record(source.launch(0, 10, 1000) + refused[:refusals])
        source.save(out)
    assert "refused: 1 before, and 2 after" in gate(status=2).stderr
    gputap("diff", "b", "b", "--fail-above=5")


def test_no_kernel_on_both_sides():
    save("a", [1000])
    save("b", [1000], kernels=("other",))
    assert "No kernel ran on both sides" in gate(status=2).stderr
    gate("--kernel=alpha=other", status=0)
    for out in ("copies", "more-copies"):
        source = crafted.Source()
        source.record(source.launch(0, 10, 1000, kernel=None, kind=2, bytes=64))
        source.save(out)
    gputap("diff", "copies", "more-copies")
    gputap("diff", "copies", "more-copies", "--fail-above=5", status=2)


def test_each_of_many_runs_is_a_sample_and_one_damaged_run_fails_the_gate():
    for out, ns in (("a", 1000), ("b", 2000)):
        files = [save(out, [ns + run] * 3, pid=run, run=f"run-{run}") for run in range(1, 41)]
    result = json.loads(gate("--run=all", status=1).stdout)
    assert (result["runs_before"], result["runs_after"], result["warnings"]) == (40, 40, [])
    assert result["kernels"][0]["total_ns"]["after"] == pytest.approx(3 * 2020.5)
    files[7].write_bytes(files[7].read_bytes()[:-8])
    (warning,) = json.loads(gate("--run=all", status=2).stdout)["warnings"][:-1]
    assert files[7].name in warning


def test_a_function_that_fails_on_one_side():
    for out, status in (("a", 0), ("b", -11)):
        source = crafted.Source(minor=1)
        source.record([*source.launch(0, 10, 1000), crafted.plain_call(2000, 5, status=status)])
        source.save(out)
    assert "plain failed on the second side only" in gate(status=2).stderr
    gputap("diff", "b", "b", "--fail-above=5")


@pytest.mark.parametrize(
    ("status", "number", "said"),
    [(None, 9, "killed by SIGKILL"), (1, None, "exited with status 1"), (None, 15, None)],
)
def test_a_child_that_ended_badly_under_a_command_that_succeeded(status, number, said):
    for out, ending in (("a", (0, None)), ("b", (status, number))):
        save(out, [1000], run="one")
        launcher = crafted.Source(pid=50, collector="launcher", run="one", program="sh")
        launcher.describe((crafted.EXIT, 60, 0, None, 0), (crafted.EXIT, 100, *ending, 1))
        launcher.save(out)
    assert (said or "") in gate(status=2 if said else 0).stderr


def test_a_command_buffer_that_grew():
    for out, ns in (("a", 1000), ("b", 9000)):
        source = crafted.Source()
        buffer = source.launch(5000, 5010, ns, kernel=None, kind=crafted.COMMAND_BUFFER)
        source.record(source.launch(0, 10, 1000) + buffer)
        source.save(out)
    rows = json.loads(gate(status=1).stdout)["kernels"]
    assert {row["name"]: row["regressed"] for row in rows} == {
        "alpha": False,
        "command_buffer": True,
    }


@pytest.mark.parametrize(
    ("before", "after", "label"),
    [
        ([(1, "-DA"), (1, "-DB")], [(2, "-DA"), (2, "-DB")], "-DB"),
        ([(1, ""), (2 << 32, "")], [(1, ""), (2 << 32, "")], "program 00000002"),
        ([(1, ""), (2, "")], [(1, ""), (3 << 32, "")], "program 00000003"),
        ([(1, ""), (2, "")], [(3, ""), (4, "")], None),
    ],
    ids=["source edited", "same options", "one edited", "nothing to pair by"],
)
def test_a_small_variant_that_grew_beside_a_large_one(before, after, label):
    for out, origins, small in (("a", before, 10), ("b", after, 100)):
        source = crafted.Source(kernels=(), minor=1)
        source.describe(*(crafted.variant(at, "KF", *each) for at, each in enumerate(origins, 1)))
        records = source.launch(0, 10, small, kernel=2)
        for at in range(1, 4):
            records += source.launch(at * 10**6, at * 10**6 + 10, 100_000)
        source.record(records)
        source.save(out)
    result = json.loads(gate(status=1 if label else 0).stdout)
    assert result["kernels"][0]["verdict"] == "same"
    assert [row["variant"] for row in result["variants"] if row["regressed"]] == [label] * bool(
        label
    )
    assert len(result["variants"]) == 2 * bool(label)
    assert ("could not be paired: 2 before, and 2 after" in str(result["warnings"])) != bool(label)
    assert (f"KF: {label}" in gputap("diff", "a", "b").stdout) == bool(label)
