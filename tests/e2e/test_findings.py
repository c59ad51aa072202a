"""Each finding fires where it must, and not where it must not."""

import re
from pathlib import Path

import pytest

from cuda_harness import act, needs_toolkit
from harness import (
    BUILD,
    GPUTAP,
    SCENARIOS,
    SOURCE,
    Report,
    as_rank,
    documented,
    execute,
    gputap,
    named,
    profile,
    scenario,
)
from hsa_harness import hsa_scenario

FIRES_AND_DOES_NOT = {
    "wait-after-launch": ("k:20 wait " * 300, "k:20 " * 300 + "wait"),
    "tiny-kernels": ("k:0 " * 8000, "k:500 " * 300),
    "pageable-transfers": ("k:1000 copy:5000 k:1000", "k:1000 pinned:5000 k:1000"),
    "no-overlap": ("pinned:5000 k:5000 " * 8, "pinned:5000:1 k:5000:2 " * 8),
    "host-work": ("k:1000 wait sleep:80 after:1000", "k:300000 sleep:80 after:1000"),
    "small-grids": ("k:5000:0:4", "k:5000:0:400"),
    "low-occupancy": ("hungry:5000 k:100", "hungry:100 k:5000"),
    "imbalance": ("k:30000:0:999:0 k:5000:1:999:1", "k:30000:0:999:0 k:29000:1:999:1"),
}


def findings(report):
    return named(report["findings"], "code")


def evidence(report, code):
    return "\n".join(findings(report)[code]["evidence"])


@needs_toolkit
@pytest.mark.parametrize("code", FIRES_AND_DOES_NOT)
def test_patterns_of_work(code):
    fires, does_not = (act(words, env={"STUB_DEVICES": 2}) for words in FIRES_AND_DOES_NOT[code])
    assert code in findings(fires)
    assert code not in findings(does_not)
    assert all(
        each["message"] and each["evidence"] and each["remedy"] for each in fires["findings"]
    )
    fires.only()


@needs_toolkit
def test_copies_within_a_device_are_not_for_kernels_to_hide():
    assert "no-overlap" not in findings(act("within:5000 k:5000 " * 8))
    mixed = act("within:5000 pinned:3000 k:9000 " * 8, out="mixed")
    assert findings(mixed)["no-overlap"]["saving_ns"] == pytest.approx(24_000_000, rel=0.01)


@needs_toolkit
def test_they_are_ranked_by_their_saving_and_say_what_the_host_did():
    report = act("hungry:40000:0:4 wait sleep:400 after:1000 copy:40000")
    assert list(findings(report))[:3] == ["host-work", "small-grids", "pageable-transfers"]
    assert findings(report)["pageable-transfers"]["saving_ns"] == 20_000_000
    assert re.match(r"acts \(acts.c:\d+\) sleeps", findings(report)["host-work"]["message"])
    assert "4 of the device's 132 compute units" in findings(report)["small-grids"]["message"]
    assert "limited by registers" in evidence(report, "low-occupancy")
    assert findings(report)["low-occupancy"]["minor"]


@needs_toolkit
def test_small_kernels_that_run_side_by_side_are_fine():
    assert "small-grids" not in findings(act(" ".join(f"k:90000:{at}:4" for at in range(6))))


@needs_toolkit
@pytest.mark.parametrize(("last", "fires"), [(40000, True), (10500, False)])
def test_imbalance_between_ranks_leaves_communication_out(last, fires):
    for rank, compute in enumerate([10000, 10000, last]):
        report = act(f"k:{compute} ncclAllReduce:{50000 - compute}", env=as_rank(rank, 3))
    assert ("imbalance" in findings(report)) == fires
    assert not fires or re.search(r"most: .*rank 2", evidence(report, "imbalance"))


def test_hsa_programs_get_them_too():
    assert "wait-after-launch" in findings(hsa_scenario("round_trips", 100))


def test_failing_deprecated_and_leaking_calls():
    untidy = scenario("bad_launch", "return")
    assert "clEnqueueNDRangeKernel returned CL_" in evidence(untidy, "failing-calls")
    assert findings(untidy)["deprecated-calls"]["minor"]
    assert "deprecated" not in untidy.done.stderr
    assert "clCreateCommandQueue" in evidence(untidy, "deprecated-calls")
    assert "event: 2" in evidence(scenario("user_event", 0, "return"), "leaked-objects")
    tidy = scenario("every_command")
    assert (
        findings(tidy).keys().isdisjoint({"failing-calls", "leaked-objects", "allocation-in-loop"})
    )
    assert "leaked-objects" not in findings(scenario("calls", 1, "_exit"))
    assert "leaked-objects" not in findings(
        scenario("kernels", 1, options=["--exclude-calls=clRelease*"])
    )


def test_every_finding_is_in_the_manual():
    sources = "".join(path.read_text() for path in (SOURCE / "analysis/findings").glob("*.c"))
    manual = (SOURCE / "docs/findings.md").read_text()
    table = manual[manual.index("| Code |") : manual.index("## When a finding is left out")]
    in_manual = re.findall(r"(?m)^\| `([a-z-]+)` \|", table)
    assert sorted(set(re.findall(r'\{"([a-z-]+)",\s+\w+,\s+[A-Z]', sources))) == sorted(in_manual)


def test_stacks_name_the_line_without_frame_pointers():
    report = profile(BUILD / "examples/heat", options=["--stacks"])
    lines = (SOURCE / "examples/heat.c").read_text().splitlines()
    assert {each["name"]: each["count"] for each in report["sites"]} == {
        "diffuse": 1000, "sum_rows": 5, "device_to_host": 5, "host_to_device": 1}  # fmt: skip
    inner, *outer = named(report["sites"])["sum_rows"]["stack"]
    assert [frame["function"] for frame in (inner, *outer[:2])] == [
        "launch",
        "mean_temperature",
        "main",
    ]
    assert "clEnqueueNDRangeKernel" in lines[inner["line"] - 1]
    assert "launch(queue, sum_rows" in lines[outer[0]["line"] - 1]
    assert f"launch (heat.c:{inner['line']})" in report.done.stderr
    assert sum(path.stat().st_size for path in Path("out").iterdir()) < 400_000


def test_stacks_of_a_rebuilt_program_are_not_given_wrong_names():
    execute("cp", SCENARIOS, "program")
    assert "rig.c" in profile("./program", "kernels", 1, options=["--stacks"])["sites"][0]["site"]
    execute("cp", BUILD / "examples/heat", "program")
    next(Path("out").glob("launcher-*")).unlink()
    assert re.fullmatch(r"program\+0x\w+ \(missing or rebuilt\)", Report("out")["sites"][0]["site"])


@needs_toolkit
def test_stacks_on_cuda_and_hsa():
    assert "acts.c" in str(act("k:10 copy:10", options=["--stacks"])["sites"])
    sites = hsa_scenario("dispatches", 3, 64, options=["--stacks"])["sites"]
    assert (sum(site["count"] for site in sites), "rig.c" in sites[0]["site"]) == (3, True)


@pytest.mark.uninstrumented
def test_the_tutorial():
    Path("examples").symlink_to(SOURCE / "examples")
    texts = "gputap run -o slow", "--what-if", "patch ", "diff slow fast --run all\n", "--gate"
    commands = "".join(documented("tutorial.md", text) for text in texts)
    done = execute("bash", "-ec", commands, env={"PATH": f"{GPUTAP.parent}:/usr/bin:/bin"})
    assert len(set(re.findall("(?m)^checksum .*", done.stdout))) == 1
    first = Report("slow")["findings"][0]
    assert (first["code"], first["phase"]) == ("host-work", "steady")
    assert re.fullmatch(r"paddle.* \(waves.py:23\)", first["site"])
    assert "With the kernel advance 2 times as fast" in done.stdout
    assert "times as fast" in gputap("diff", "slow", "fast", "--run=all").stdout


@pytest.mark.uninstrumented
def test_the_summary_of_a_program_with_many_faults_fits_one_screen():
    report = profile(BUILD / "examples/blur", env={"COLUMNS": 100})
    first = report["findings"][0]
    assert first["code"] in ("repeated-builds", "wait-after-launch")
    assert findings(report).keys() >= {"repeated-builds", "allocation-in-loop"}
    assert findings(report)["repeated-builds"]["site"] == "build_kernel (blur.c:29)"
    assert report.done.stderr.startswith("gputap: blur is bound by")
    assert len(report.done.stderr.splitlines()) <= 45
    assert "  4. " not in report.done.stderr


@pytest.mark.uninstrumented
def test_compiling_at_a_first_launch_is_no_work_of_the_host():
    report = profile(BUILD / "examples/heat", env={"POCL_KERNEL_CACHE": 0})
    assert findings(report).keys().isdisjoint({"host-work"})
    assert report["time"]["compiling_ns"] > report["time"]["builds_ns"]
    assert report["time"]["start_up_ns"] > report["time"]["builds_ns"]


@pytest.mark.uninstrumented
def test_processes_that_run_in_turn_each_get_their_findings():
    script = f"/usr/bin/python3 {SOURCE}/examples/waves.py; {BUILD}/examples/blur"
    report = profile("sh", "-c", script)
    assert "one of 2 that use a device" in report["verdict"]["message"]
    promised = {each["code"] for each in report["findings"] if each["saving_ns"]}
    assert promised >= {"host-work", "repeated-builds"}


FRESH_BUFFERS = """
import pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
for step in range(30):
    scratch = cl.Buffer(queue.context, 0, 64 << 20)
    cl.enqueue_fill_buffer(queue, scratch, b"zero", 0, 64 << 20)
    queue.finish()
"""


@pytest.mark.uninstrumented
def test_new_memory_on_a_cpu_costs_its_page_faults_too():
    Path("job.py").write_text(FRESH_BUFFERS)
    finding = findings(profile("/usr/bin/python3", "job.py"))["allocation-in-loop"]
    assert finding["site"] == "<module> (job.py:5)"
    assert "on page faults" in finding["evidence"][-1]
