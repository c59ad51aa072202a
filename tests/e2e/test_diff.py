"""`gputap diff`, on runs whose kernels take exactly as long as they are told to."""

import json

import pytest

from cuda_harness import act, cuda_scenario, needs_toolkit
from harness import STUB, gputap, named, scenario

pytestmark = needs_toolkit


def record(out, *runs):
    for words in runs:
        act(words, out=out)


def diff(*options, status=0):
    text = gputap("diff", "a", "b", "--format=json", "--run=all", *options, status=status).stdout
    return json.loads(text)


def verdicts(result, table="kernels"):
    return {row["name"]: row["verdict"] for row in result[table]}


def test_counts_medians_totals_new_and_gone():
    record("a", "same:100 slow:100 slow:100 more:100 old:100 push:r pinned:900 wait pop")
    record("b", "same:102 slow:150 slow:150 more:100 more:100 young:100 pinned:100")
    result = diff()
    assert verdicts(result) == {
        "same": "same",
        "slow": "slower",
        "more": "slower",
        "old": "gone",
        "young": "new",
    }
    assert (verdicts(result, "transfers"), verdicts(result, "ranges")) == (
        {"host_to_device": "faster"},
        {"r": "gone"},
    )
    rows = named(result["kernels"])
    assert [rows["slow"][field]["change"] for field in ("count", "median_ns", "total_ns")] == [
        0,
        0.5,
        0.5,
    ]
    assert [rows["more"][field]["change"] for field in ("count", "median_ns", "total_ns")] == [
        1,
        0,
        1,
    ]
    assert rows["young"]["median_ns"]["before"] is None
    assert "proves little" in result["warnings"][0]
    assert "proves little" in gputap("diff", "a", "b").stdout

    assert diff("--fail-above", "49%", status=1)["regressions"] == 2
    assert diff("--fail-above", "60", status=1)["regressions"] == 1
    assert diff("--fail-above", "100")["regressions"] == 0


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ((100, 140, 80), (130, 90, 150), "same"),
        ((1000, 1002, 998), (1030, 1032, 1029), "slower"),
        ((100, 101, 99), (120,), "slower"),
        ((100, 150), (160,), "same"),
        ((10, 11, 9), (500, 1000, 2100), "slower"),
        ((500, 1000, 2100), (10, 11, 9), "faster"),
    ],
)
def test_several_runs_tell_change_from_noise(before, after, verdict):
    record("a", *(f"k:{us}" for us in before))
    record("b", *(f"k:{us}" for us in after))
    result = diff("--fail-above", 1, status=int(verdict == "slower"))
    assert (verdicts(result), result["warnings"]) == ({"k": verdict}, [])
    assert (result["runs_before"], result["runs_after"]) == (len(before), len(after))


def test_runs_come_from_flags_and_merged_files_and_else_the_latest():
    record("a", "k:100", "k:100")
    record("b", "k:100")
    gputap("merge", "a", "--run=all", "-o", "a.gtap")
    assert "3 runs before, 1 after" in gputap("diff", "a.gtap", "b", "--before", "b").stdout
    assert "Only the latest run in a was read" in gputap("diff", "a", "b").stdout


def test_a_renamed_kernel_with_its_resources_side_by_side():
    record("a", "_Z4leanPf:100")
    record("b", "hungry:200")
    (row,) = diff("--kernel", "lean=hungry")["kernels"]
    assert (row["old_name"], row["name"], row["verdict"]) == ("lean(float*)", "hungry", "slower")
    details = {each["name"]: (each["before"], each["after"]) for each in row["details"]}
    assert (details["registers"], details["occupancy %"]) == ((32, 200), (100, 12.5))
    assert (
        "has no kernel 'typo'" in gputap("diff", "a", "b", "--kernel=typo=hungry", status=2).stderr
    )


def test_counters_on_one_side_only():
    cuda_scenario("launches", "k", 2, out="a")
    cuda_scenario("launches", "k", 2, out="b", options=["--counters=basic"])
    result = diff()
    assert "Only the second side was recorded with counters" in result["warnings"][1]
    assert named(result["kernels"][0]["details"])["dram__bytes_read.sum"]["before"] is None


def test_names_stay_text_in_markdown_and_on_a_terminal():
    for out in "ab":
        scenario("kernels", 1, out=out, env=STUB | {"STUB_KERNEL_NAME": "a|<b>[c](d)\n\033[2J"})
    markdown = gputap("diff", "a", "b", "--format=markdown").stdout
    assert r"| a\|\<b\>\[c\](d)\\x0a\\x1b\[2J | 1 |" in markdown
    assert "\033" not in gputap("diff", "a", "b").stdout


def test_the_gate_counts_what_a_real_program_waits_for():
    record("a", "k:100 k:100 wait")
    record("b", "k:100 wait k:100 wait")
    rules = diff("--gate=launches+0,bytes+0,waits+0", status=1)["gate"]["rules"]
    assert [rule["result"] for rule in rules] == ["passed", "passed", "failed"]
    assert rules[2]["after"] - rules[2]["before"] == 1


def test_every_failure_exits_2():
    record("a", "k:10")
    scenario("no_opencl", "return", out="empty")
    for words in (
        ["a"],
        ["a", "nowhere"],
        ["a", "empty"],
        ["a", "a", "--fail-above=x"],
        ["a", "a", "-o", "/dev/full"],
    ):
        assert gputap("diff", *words, status=2).stderr
