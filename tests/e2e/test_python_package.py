"""The profile as a Python object, with current PyOpenCL and pandas."""

import json
import sys
from pathlib import Path

import pytest

from block_harness import line_of, run_python
from harness import SOURCE, STUB, VENV_PYTHON, Report, gputap, scenario

pytestmark = pytest.mark.uninstrumented

TRAINING = """
import json
import gputap
import numpy, pyopencl, pyopencl.array

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = pyopencl.array.to_device(queue, numpy.ones(256, numpy.float32))
(values * 2).get()

def train():
    for _ in range(12):
        with gputap.range("step"):
            sum(number for number in range(300000))  # slow
            with gputap.range("forward"):
                doubled = values * 2
            doubled.get()

with gputap.profile() as p:
    train()
"""


def answer(program, **keywords):
    keywords.setdefault("prelude", "import gputap, json\n")
    done = run_python(program, python=VENV_PYTHON, **keywords)
    return json.loads(done.stdout)


def test_the_answer_and_the_tables_of_a_block():
    found = answer(
        """
        p.save("kept.gtap")
        print(json.dumps({
            "summary": str(p), "verdict": p.verdict, "findings": p.findings, "counts": p.counts,
            "kernels": p.kernels[["step", "range", "file", "line"]].values.tolist(),
            "kernel_ns": int(p.kernels.duration_ns.sum()),
            "bytes": p.transfers.bytes.tolist(),
            "calls": p.calls.name.value_counts().to_dict(),
            "ranges": p.ranges.name.value_counts().to_dict(),
            "slowest": int(p.lines.sort_values("host_ns").dropna(subset="host_ns").line.iloc[-1]),
        }))
        """,
        prelude=TRAINING,
    )
    report = Report("kept.gtap")
    source = str(Path("program.py").resolve())
    launched_at = line_of("doubled = ")
    assert found["kernels"] == [[step, "forward", source, launched_at] for step in range(1, 13)]
    assert found["kernel_ns"] == report["kernels"][0]["total_ns"]
    assert (found["bytes"], found["calls"]) == ([1024] * 12, report.calls)
    assert found["ranges"] == {"step": 12, "forward": 12}
    assert (found["counts"], found["verdict"]["bound"]) == (report["counts"], "host")
    assert found["findings"][0]["code"] == "host-work"
    assert f"program.py:{line_of('# slow')}" in found["findings"][0]["site"]
    assert f"The block at program.py:{line_of('as p:')} " in found["verdict"]["message"]
    assert found["slowest"] == line_of("# slow")
    assert found["summary"] == gputap("report", "kept.gtap", "--brief").stdout.rstrip()
    assert not list(Path("tmp").iterdir())


def test_the_parquet_files_of_two_blocks_do_not_replace_each_other():
    found = answer(
        """
        import pandas
        with gputap.profile() as second:
            (values * 2).get()
        for block in p, second, second:
            block.to_parquet("tables")
        tables = [pandas.read_parquet(f"tables/{name}") for name in ("kernels", "processes")]
        print(json.dumps(sorted(tables[0].merge(tables[1], on="process").run.value_counts())))
        """,
        prelude=TRAINING,
    )
    assert found == [1, 12]


def test_the_summary_is_that_of_the_launcher():
    done = scenario("kernels", 3, env=STUB).done
    assert done.stderr.startswith(gputap("report", "out", "--brief").stdout)
    assert "--brief" in gputap("report", "out", "--brief", "-o", "a.json", status=2).stderr


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_every_released_sample_opens(version):
    samples = sorted((SOURCE / "tests/samples" / version).glob("*.gtap"))
    found = answer(
        f"""
        opened = [gputap.open(path) for path in {list(map(str, samples))}]
        print(json.dumps([[p.json, len(p.kernels), len(p.lines), p.summary] for p in opened]))
        """
    )
    assert samples
    for sample, (report, launches, lines, summary) in zip(samples, found, strict=True):
        assert (report, lines) == (Report(sample), len(report["lines"]))
        assert summary.startswith("gputap: ")
        if not any(process["totals_only"] for process in report["processes"]):
            assert launches == sum(row["count"] for row in report["kernels"])


def test_an_opened_profile_keeps_its_run_and_its_place():
    scenario("kernels", 2, out="./-my results", env=STUB)
    first = Report("./-my results")["runs"][0]
    found = answer(
        f"""
        import os, subprocess
        p = gputap.open("-my results")
        subprocess.run({[str(word) for word in (sys.executable, "-m", "gputap", "run", "-o", "./-my results", "--", "true")]})
        both = gputap.open("-my results", run="all")
        os.chdir("tmp")
        print(json.dumps([len(p.kernels), p.json["runs"], len(both.json["runs"])]))
        """
    )
    assert found == [2, [first], 2]


def test_other_outputs():
    scenario("kernels", 3, env=STUB)
    found = answer(
        """
        p = gputap.open("out")
        p.to_html("page.html")
        p.export("events.csv", "--kernels", "alpha")
        query = "SELECT count(*) AS n FROM kernels WHERE name = ? AND start_ns >= ?"
        counted = p.sql(query, "alpha", p.kernels.start_ns[0])
        open("kept.gtap", "w").close()
        p.save("kept.gtap", overwrite=True)
        p.to_parquet("tables")
        print(json.dumps([int(counted.n[0]), p.report("--by", "shape"), gputap.__version__]))
        """
    )
    assert found[:2] == [3, gputap("report", "out", "--by", "shape").stdout]
    assert gputap("--version").stdout == f"gputap {found[2]}\n"
    assert Path("page.html").read_text() == gputap("report", "out", "--format", "html").stdout
    assert Report("kept.gtap").kernels == {"alpha": 3}
    assert list(Path("tables").rglob("*.parquet"))
    assert Path("events.csv").read_text().count("\nkernels,") == 3


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ('gputap.open("absent")', "Error: cannot read"),
        ('gputap.open("tmp").save("program.py")', "pass overwrite=True"),
        ('gputap.open("program.py")', "is not a gputap result file"),
        ("with gputap.profile() as p: p.findings", "once its `with` block has ended"),
        (
            'sys.modules["pandas"] = None; gputap.open("tmp").kernels',
            "pip install 'pandas>=2'",
        ),
    ],
)
def test_a_mistake_is_named(program, said):
    assert said in run_python(program, status=1).stderr.splitlines()[-1]


def test_opening_an_empty_profile_warns():
    assert "ProfileWarning: [no-results]" in run_python('gputap.open("tmp")').stderr
