"""Passing a limit costs a detail, and every report says so."""

import crafted
from harness import Report, gputap, named

ENDLESS = "_ZN1acv" + "T_I" * 40 + "i" + "E" * 41


def passed(*inputs):
    return {name: row["count"] for name, row in named(Report(*inputs)["limits_passed"]).items()}


def test_every_output_names_a_limit_that_was_passed():
    source = crafted.Source(kernels=[ENDLESS, "_Znot_mangled", "_Z1fv"])
    source.record(source.launch(0, 10, 10))
    source.save()
    assert passed("out") == {"demangling": 1}
    for command in (
        ["report"],
        ["report", "--format", "csv"],
        ["export", "--format", "csv", "-o", "events.csv"],
    ):
        done = gputap(*command, "out")
        assert "Names that stay mangled, past the limit of 65,536" in done.stdout + done.stderr
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert passed("totals.gtap") == {"demangling": 1}
