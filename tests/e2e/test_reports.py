"""The text, JSON and CSV reports."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest
from crafted_host import training

import crafted
from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    by_variable,
    events,
    execute,
    gputap,
    in_namespaces,
    in_terminal,
    named,
    result_files,
    scenario,
    script,
)

HOSTILE = '=cmd|"/c",x\x1b[2J\n</script>\u202e漢'


def test_the_json_contract_holds_even_when_empty():
    Path("empty").mkdir()
    report = Report("empty")
    lists = ("processes", "kernels", "transfers", "calls", "ranges", "findings")
    assert (report["schema"], report["dropped_records"], [report[key] for key in lists]) == (
        1,
        0,
        [[]] * 6,
    )


def test_the_report_shows_every_table():
    scenario("every_command")
    text = gputap("report", "out").stdout
    assert re.search(
        r"Kernel +Count +Total +% +Min +Median +p99 +Max\n +(alpha +150|beta +2) ", text
    )
    assert re.search(r"host_to_device +5 +5\.89 KiB .*B/s", text)
    assert re.search(r"devices were busy [\d.]+% of the time", text)
    assert "\x1b" not in text


def test_failing_calls_are_shown_however_cheap():
    scenario("invalid_arguments")
    text = gputap("report", "out", "--top", "1").stdout
    assert re.search(r"clCreateSubBuffer +1 +1 ", text)
    assert "clCreateProgramWithSource returned CL_INVALID_VALUE" in text


def test_by_shape():
    scenario("every_command")
    shapes = {
        row["group"]: (row["global_size"], row["local_size"], row["count"])
        for row in Report("out", "--by", "shape")["kernels"]
    }
    assert shapes == {
        "64 / auto": ([64], None, 150),
        "16x4 / 8x2": ([16, 4], [8, 2], 1),
        "1 / 1": ([1], [1], 1),
    }
    assert "16x4 / 8x2" in gputap("report", "out", "--by", "shape").stdout


def test_by_host_and_device():
    for host, count in (("node-a", 2), ("node-b", 3)):
        in_namespaces(f"hostname {host}; {SCENARIOS} kernels {count}", "--uts", env=by_variable())
    execute(SCENARIOS, "kernels", 4, env={**STUB, **by_variable()})
    by_host = Report("out", "--by", "host").counts("kernels", "host")
    assert (by_host["node-a"], by_host["node-b"]) == (2, 3)
    assert Report("out", "--by", "device").counts("kernels", "device_id") == {0: 5, 1: 4}


def test_csv_agrees_with_json():
    report = scenario("every_command")
    rows = list(csv.DictReader(io.StringIO(gputap("report", "out", "--format", "csv").stdout)))
    for table, key in (("kernels", "name"), ("transfers", "kind"), ("calls", "name")):
        in_csv = {
            row["name"]: (int(row["count"]), int(row["total_ns"]))
            for row in rows
            if row["table"] == table
        }
        assert in_csv == {row[key]: (row["count"], row["total_ns"]) for row in report[table]}


def test_names_stay_text():
    report = scenario("kernels", 1, env={**STUB, "STUB_KERNEL_NAME": HOSTILE})
    assert report.kernels == {HOSTILE: 1}
    assert events("command")[0]["name"] == HOSTILE
    table = gputap("report", "out", "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(table)))[1][1].startswith('\'=cmd|"/c",x\\x1b')
    for output in (table, report.done.stderr, gputap("report", "out", "--format", "json").stdout):
        assert not re.search("[\x1b\u202e]", output)


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("f", "f"),
        ("_Reduce", "_Reduce"),
        ("_Z4axpyIfEvPT_.kd", "void axpy<float>(float*)"),
        ("_Z4eachIZ4mainEUliE_EvPi", "void each<main::{lambda(int)#1}>(int*)"),
        ("_RINvCs1234_4blur4passfE", "blur::pass::<f32>"),
        ("_ZN4blur13Row$LT$u8$GT$17h0123456789abcdefE", "blur::Row<u8>::h0123456789abcdef"),
    ],
)
def test_names_are_demangled(symbol, name):
    assert scenario("kernels", 1, env={**STUB, "STUB_KERNEL_NAME": symbol}).kernels == {name: 1}


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_columns_line_up_after_wide_and_combining_characters(locale):
    six_columns_each = ["abcdef", "漢字漢", "e\u0301" * 6, "ab🚀🚀"]
    source = crafted.Source(kernels=six_columns_each)
    source.record([each for at in range(1, 5) for each in source.launch(0, 10, 10, kernel=at)])
    table = gputap("report", source.save(), env={"LC_ALL": locale}).stdout
    gaps = {re.search(f"(?m)^  {name}( +)1 ", table)[1] for name in six_columns_each}
    assert len(gaps) == 1


@pytest.mark.parametrize("columns", [40, 60, 80, 200])
def test_the_summary_fits_the_terminal(columns):
    scenario("kernels", 3, env={**STUB, "STUB_KERNEL_NAME": "long_" * 60})
    output, _ = in_terminal(GPUTAP, "report", "out", "--by", "shape", columns=columns)
    lines = re.sub(r"\x1b\[[\d;]*m", "", output).splitlines()
    assert max(map(len, lines)) <= columns
    assert "long_" in output
    assert "\x1b[1m" in output


@pytest.mark.parametrize("columns", [40, 60])
def test_the_table_of_lines_fits_the_terminal(columns):
    training()
    output, _ = in_terminal(GPUTAP, "report", "out", columns=columns, env={"NO_COLOR": 1})
    assert max(map(len, output.splitlines())) <= columns
    assert re.search(r"train.py:5 .* 30.0 ms", output)


def test_no_color_and_a_plain_locale_are_honoured():
    scenario("kernels", 3)
    output, _ = in_terminal(
        GPUTAP, "report", "out", columns=120, env={"NO_COLOR": 1, "LC_ALL": "C"}
    )
    assert "##########" in output
    assert output.isascii()
    assert "\x1b" not in output


def test_a_directory_is_read_as_its_latest_run():
    first = scenario("kernels", 1)["runs"][0]
    assert scenario("kernels", 2).kernels == {"alpha": 2}
    assert f"--run with one of: {first}" in gputap("report", "out").stderr
    assert Report("out", "--run", first).kernels == {"alpha": 1}
    assert Report("out", "--run", "all").kernels == Report(*result_files()).kernels == {"alpha": 3}
    assert first in gputap("report", "out", "--run", "nonsense", status=1).stderr


def test_output_appears_whole_or_not_at_all():
    scenario("every_command")
    script("report.json", "old")
    done = execute(
        "prlimit",
        "--fsize=100",
        GPUTAP,
        "report",
        "out",
        "--format",
        "json",
        "-o",
        "report.json",
        status=1,
    )
    assert "File too large" in done.stderr
    assert [path.read_text() for path in Path().glob("report.json*")] == ["old"]
    gputap("report", "out", "--format", "json", "-o", "report.json")
    assert json.loads(Path("report.json").read_text()) == Report("out")
    execute("sh", "-c", f"{GPUTAP} report out >/dev/full", status=1)


def test_results_are_never_overwritten():
    scenario("kernels", 1)
    before = result_files()[0].read_bytes()
    for subcommand in ("report", "merge", "events"):
        assert (
            "never overwrites"
            in gputap(subcommand, "out", "-o", result_files()[0], status=1).stderr
        )
    assert result_files()[0].read_bytes() == before


@pytest.mark.uninstrumented
def test_ten_million_calls_are_reported_in_bounded_memory():
    execute(SCENARIOS, "calls", 10_000_000, env={**STUB, **by_variable()})
    limited = ["prlimit", "--as=67108864", GPUTAP]
    execute(*limited, "merge", "out", "-o", "all.gtap")
    report = json.loads(execute(*limited, "report", "all.gtap", "--format", "json").stdout)
    assert named(report["calls"])["clSetKernelArg"]["count"] == 10_000_004
    shutil.rmtree("out")
