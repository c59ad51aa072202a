"""Different kernels of one name stay apart, and one kernel stays whole."""

import sqlite3
from collections import Counter
from pathlib import Path

import crafted
from harness import SCENARIOS, STUB, Report, events, gputap, profile, scenario
from hsa_harness import HSA_SCENARIOS, code_object, stand_in


def variants(report):
    (row,) = report["kernels"]
    assert sum(each["total_ns"] for each in row["variants"]) == row["total_ns"]
    return {each["label"]: each["count"] for each in row["variants"]}


def test_a_label_has_the_options_that_differ():
    report = profile("sh", "-c", f"{SCENARIOS} variants_by_option; {SCENARIOS} variants_by_option")
    expected = {"-D VALUE=1": 8, "-D VALUE=2": 4}
    assert variants(report) == expected
    assert "The row same sums 2 different kernels" in report.done.stderr
    assert Report("out", "--by=variant").counts("kernels", "group") == expected
    assert "tells them apart" not in gputap("report", "out", "--by=variant").stdout
    assert gputap("kernel", "out", "same").stdout.count("Variant:") == 2

    launches = [each for each in events("command") if each["kind"] == "kernel"]
    assert Counter(each["build_options"] for each in launches) == {
        f"-w {label}": count for label, count in expected.items()
    }
    gputap("export", "out", "--format=sqlite", "-o", "out.db")
    query = "SELECT count(*) FROM kernels GROUP BY program, build_options ORDER BY 1"
    assert sqlite3.connect("out.db").execute(query).fetchall() == [(4,), (8,)]

    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert Report("totals.gtap")["kernels"][0]["variants"] == report["kernels"][0]["variants"]
    assert Report("totals.gtap", "--by=variant").counts("kernels", "group") == expected


def test_pyopencl_s_random_ending_makes_no_variant():
    assert list(variants(scenario("randomly_ended_sources", env=STUB)).values()) == [2]


def test_sources_binaries_and_linked_programs():
    assert sorted(variants(scenario("variants_by_code")).values()) == [1, 2, 3, 4, 5, 6]


def test_headers_of_a_compilation():
    assert sorted(variants(scenario("variants_by_header")).values()) == [2, 4]


def test_specialization_constants():
    assert sorted(variants(scenario("variants_by_constant", env=STUB)).values()) == [2, 4]


def test_binaries_with_the_same_names_are_not_one_program_built_again():
    assert "repeated-builds" not in str(scenario("three_binaries")["findings"])


def test_code_objects():
    Path("other").write_bytes(Path(code_object()).read_bytes().replace(b"clang", b"Clang"))
    once = f"{HSA_SCENARIOS} dispatches"
    line = f"{once} 1 64; {once} 2 64; KERNELS=other {once} 4 64"
    assert sorted(variants(profile("sh", "-c", line, env=stand_in())).values()) == [3, 4]


def test_registers_tell_them_apart_where_nothing_else_is_known():
    source = crafted.Source(kernels=())
    source.describe(*((crafted.KERNEL, number, "k", None, 32 * number) for number in (1, 2)))
    kernels = [1, 1, 2, 1]
    source.record(
        [
            record
            for at, kernel in enumerate(kernels)
            for record in source.launch(1000 * at, 1000 * at + 10, 100 * kernel, kernel)
        ]
    )
    assert Report(source.save())["kernels"][0]["variants"] == [
        {"label": "32 registers", "count": 3, "total_ns": 300, "median_ns": 100},
        {"label": "64 registers", "count": 1, "total_ns": 200, "median_ns": 200},
    ]
