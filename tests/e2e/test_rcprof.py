import collections
import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest
from occupancy.rcprof_readers import Table, Trace, plain, read_page

from cuda_harness import CUDA_SCENARIOS, driver, needs_toolkit
from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    compile_c,
    execute,
    gputap,
    in_terminal,
    named,
    printed,
    printed_calls,
    script,
    started,
)
from hsa_harness import DIRECTORY, HSA_SCENARIOS, hip_program, stand_in

SHAPE = ["GlobalWorkSize", "WorkGroupSize"]
RESOURCES = ["LocalMemSize", "VGPRs", "SGPRs"]
SAXPY = "void saxpy<float>(float, float const*, float*)"


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


def rcprof(*arguments, **options):
    return gputap("rcprof", *arguments, **options)


def on_stub(*arguments, **options):
    return rcprof("-o", "out", *arguments, env=STUB, **options)


def with_counters(**changes):
    return stand_in(LD_LIBRARY_PATH=DIRECTORY / "aqlprofile", **changes)


def over_hsa():
    return {**STUB, "STUB_ON_HSA": DIRECTORY / "libunder_opencl.so"}


def own_report(done):
    return Report(*re.search(r"for more: gputap report (.*)", done.stderr)[1].split())


def echoed(done):
    return [bytes.fromhex("".join(words)).decode() for words in printed(done.stdout, "text")]


def untidy(name, *lines):
    return script(name, "\ufeff" + "".join(f" {line}\t \r\n\r\n" for line in lines), 0o644)


def test_a_counter_file_and_no_counters_still_gives_the_timings():
    Path("DIR").mkdir()
    Path("app").symlink_to(SCENARIOS)
    untidy("counters.txt", "Wavefronts", "VALUInsts")
    line = "-o Session2.csv -w DIR -p -c counters.txt ./app every_command"
    done = rcprof(*line.split())
    assert f"Session output path: {Path.cwd()}/Session2.csv\n" in done.stdout
    assert "counter-unavailable" in done.stderr
    table = Table("Session2.csv")
    assert table.lines[:3] == ["#ProfileFileVersion=5.6", "#ProfilerVersion=5.6.0", "#API=OpenCL"]
    assert [key for key, _ in table.pairs[3:] if not key.startswith("Device CPU ")] == [
        *("Application", "ApplicationArgs", "WorkingDirectory", "OS Version", "DisplayName"),
        *("ListSeparator", "ForceSinglePass"),
    ]
    assert table.header["WorkingDirectory"] == str(Path("DIR").resolve())
    assert table.header["Device CPU Platform Name"] == "Portable Computing Language"
    leading = ["Method", "ExecutionOrder", "ThreadID", "CallIndex"]
    assert table.columns == [*leading, *SHAPE, "Time", *RESOURCES, "ScratchRegs"]
    ran = [each for each in printed(done.stdout, "command") if each[0] == "kernel"]
    assert table["Time"] == [f"{int(ns) / 1e6:.5f}" for *_, ns in ran]
    assert table["ExecutionOrder"] == [str(at + 1) for at in range(len(ran))]
    assert {"alpha__k1_CPU", "beta__k2_CPU"} <= set(table["Method"])
    first = next(line for line in table.lines if line.startswith("alpha"))
    assert re.search(r", \{     64       1       1\}, NULL, [ \d]{9}\.\d{5}, \w+, NA, NA, ", first)


@pytest.mark.uninstrumented
def test_a_python_script_gives_its_file_or_the_reason():
    text = """#!/usr/bin/python3
import pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
cl.Program(queue.context, "kernel void hello() {}").build().hello(queue, (8, 4), (2, 2)).wait()
"""
    line = ["-o", "result.atp", "-p", "-w", ".", "hello.py"]
    script("hello.py", text)
    rcprof(*line)
    [row] = Table("result.csv").rows
    assert row["Method"].startswith("hello__k")
    assert [row[key] for key in SHAPE] == ["{      8       4       1}", "{    2     2     1}"]

    script("hello.py", text, 0o644)
    done = rcprof(*line, status=126)
    assert "not-executable" in done.stderr
    assert f"Failed to generate profile result {Path.cwd()}/result.csv.\n" in done.stdout
    assert "result.csv is left as it was, and is not from this run" in done.stderr


@pytest.mark.uninstrumented
def test_a_hip_program_through_a_link():
    Path("rcprof").symlink_to(GPUTAP)
    shutil.copy(hip_program(), "square.hip.out")
    done = execute("./rcprof", "--hsapmc", "./square.hip.out", env=stand_in())
    assert "counter-unavailable" in done.stderr
    table = Table("home/Session1.csv")
    assert table.header["API"] == "HSA"
    assert table.columns == ["Method", "ExecutionOrder", "ThreadID", *SHAPE, "Time", *RESOURCES]
    assert list(map(plain, table["Method"])) == [f"{SAXPY}_gfx906"] * 5
    assert set(table["Time"]) == {"0.14096"}

    options = ["-Cs;", "--hsanokerneldemangle", "-x2", "-K", untidy("kernels", SAXPY)]
    execute("./rcprof", *options, "square.hip.out", env=stand_in())
    assert Table("home/Session1.csv")["Method"] == ["_Z5saxpyIfEvT_PKS0_PS0__gfx906"] * 2
    assert "name the program" in execute("./rcprof", status=2).stderr


def test_counters_are_columns_and_several_files_are_collated():
    first, second = untidy("a", "Wavefronts"), untidy("b", "VALUInsts", "Wavefronts")
    program = [HSA_SCENARIOS, "sizes", 2, 9]
    done = rcprof("-o", "out", "-C", "-c", first, "-c", second, *program, env=with_counters())
    assert "counter-" not in done.stderr
    one, two, both = (Table(f"out{part}.csv") for part in ("_pass1", "_pass2", ""))
    assert one.columns[3:] == [*SHAPE, *RESOURCES, "Wavefronts"]
    assert both.columns == [*one.columns, "VALUInsts"]
    assert both["Wavefronts"] == one["Wavefronts"] == ["2.00", "9.00"]
    assert both["VALUInsts"] == two["VALUInsts"] == ["9740.00"] * 2


def test_each_run_starts_with_the_same_signals_and_variables():
    lists = ["-c", untidy("a", "Wavefronts"), "-c", untidy("b", "VALUInsts")]
    line = "grep ^Sig[BI] /proc/self/status; echo $LD_PRELOAD"
    said = on_stub("-p", *lists, "--__preload__", "libm.so.6", "sh", "-c", line).stdout.split("\n")
    assert said[2] == "libm.so.6"
    assert said[:3] == said[3:6]


def test_the_program_is_run_again_only_when_asked():
    rcprof("-l", "-o", "all.txt")
    names = Path("all_HSA_gfx906.txt").read_text().split()
    program = ["-c", "all_HSA_gfx906.txt", HSA_SCENARIOS, "sizes", 2, 9]
    once = rcprof("-o", "once", "-p", *program, env=with_counters())
    assert "--replay" in once.stderr
    assert len(own_report(once)["processes"]) == 1
    assert "Time" in Table("once.csv").columns
    assert {"Wavefronts"} <= set(names) & set(Table("once.csv").columns) != set(names)
    rcprof("-o", "again", "-p", "--replay", *program, env=with_counters())
    table = Table("again.csv")
    assert set(names) < set(table.columns)
    assert table["Wavefronts"] == ["2.00", "9.00"]
    assert "NA" not in table.rows[1].values()


@pytest.mark.parametrize(("flag", "timed"), [("-r", True), ("-g", False), ("-G", False)])
def test_hsapmc_on_an_opencl_program(flag, timed):
    options = ["-o", "out", "-C", flag, "-c", untidy("list", "Wavefronts"), "-x", 3]
    rcprof(*options, SCENARIOS, "bursts", env=with_counters(**over_hsa()))
    table = Table("out.csv")
    assert (table.header["API"], table.header["MaxNumberOfKernelsToProfile"]) == ("OpenCL", "3")
    assert table["Method"] == ["beta__k2_gfx9061", "alpha__k1_gfx9061", "alpha__k1_gfx9061"]
    assert (table["VGPRs"][0], table["LocalMemSize"][0]) == ("44", "4096")
    assert all(float(value) for value in table["Wavefronts"])
    assert ("Time" in table.columns) == timed


@needs_toolkit
@pytest.mark.parametrize("separator", [",", ";"])
def test_a_cuda_program_with_an_awkward_kernel_name(separator):
    options = ["-o", "out", "-p", "-O", "-s", separator]
    rcprof(*options, CUDA_SCENARIOS, "launches", '=a,b; "c"\nd', 2, env=driver())
    table, occupancy = Table("out.csv"), Table("out.occupancy")
    assert (table.header["API"], len(table.rows), len(occupancy.rows)) == ("CUDA", 2, 2)
    assert (
        plain(occupancy["Kernel Name"][0])
        == {
            ",": '_=a,b; "c"\\x0ad',
            ";": '_=a,b_ "c"\\x0ad',
        }[separator]
    )
    assert 0 < float(occupancy["Kernel occupancy"][0]) <= 100
    done = rcprof("-o", "out", "-t", CUDA_SCENARIOS, "launches", "k", 1, env=driver())
    assert "no layout for CUDA" in done.stderr


def test_an_opencl_trace_agrees_with_the_program():
    before = time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)
    done = rcprof("-tny", "-N", "my session", SCENARIOS, "every_command")
    trace = Trace("home/apitrace.atp")
    assert (trace.header["TraceFileVersion"], trace.header["DisplayName"]) == ("3.2", "my session")
    calls = trace.calls()
    assert collections.Counter(call.name for call in calls) == printed_calls(done.stdout)
    assert before < calls[0].start < calls[-1].end < time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)
    numbers = {
        "clGetPlatformIDs": 0,
        "clCreateBuffer": 13,
        "clBuildProgram": 31,
        "clSetKernelArg": 39,
    }
    numbers |= {"clEnqueueMapBuffer": 63, "clEnqueueNDRangeKernel": 66}
    assert {call.name: call.number for call in calls if call.name in numbers} == numbers

    commands = [call.command for call in calls if call.command]
    did = printed(done.stdout, "command")
    assert [each.ns for each in commands] == [int(ns) for *_, ns in did]
    assert all(each.stages == sorted(each.stages) for each in commands)
    context, queue = trace.calls("clCreateContext")[0], trace.calls("clCreateCommandQueue")[0]
    write = trace.calls("clEnqueueWriteBuffer")[0]
    assert (write.command.queue, write.command.context) == ((0, queue.result), (0, context.result))
    assert (write.command.kind, write.command.bytes) == ("CL_COMMAND_WRITE_BUFFER", 4096)
    assert (write.result, write.arguments[2:5]) == ("CL_SUCCESS", ["CL_TRUE", "0", "4096"])
    kernel, launch = trace.calls("clCreateKernel")[0], trace.calls("clEnqueueNDRangeKernel")[0]
    assert kernel.arguments[1:] == ['"alpha"', "[CL_SUCCESS]"]
    assert launch.arguments[2:6] == ["1", "NULL", "[64]", "NULL"]
    assert (launch.command.handle, launch.command.kernel) == (kernel.result, "alpha")
    assert (launch.command.global_size, launch.command.local_size) == ("{64}", "{NULL}")

    [sites] = trace.blocks("ocl Stack Trace Output").values()
    assert [site.split()[0] for site in sites] == [call.name for call in calls]
    _, caller, line, file = sites[calls.index(write)].split("\t")
    assert caller == "buffer_commands"
    assert "clEnqueueWriteBuffer" in Path(plain(file)).read_text().splitlines()[int(line) - 1]


def test_each_thread_has_a_block_and_the_calls_can_be_capped():
    on_stub("-t", SCENARIOS, "threads", 3)
    trace = Trace("out.atp")
    assert len(trace.threads["ocl"]) >= 9
    assert sum(bool(call.command) for call in trace.calls("clEnqueueMapBuffer")) == 24
    done = on_stub("-t", "-M", 20, SCENARIOS, "bursts")
    assert len(Trace("out.atp").calls()) == 20
    assert "past --maxapicalls" in done.stderr


POLLS = """#include <CL/cl.h>
int main(void) {
  cl_platform_id platform; cl_device_id device; cl_int status;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_event event = clCreateUserEvent(context, NULL);
  for (int at = 0; at < 7; at++)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  clCreateKernel(NULL, "a);b/*\\n", NULL);
}"""


@pytest.mark.uninstrumented
def test_polls_collapse_and_filters_and_errors():
    program = compile_c("polls", POLLS, "-lOpenCL", "-DCL_TARGET_OPENCL_VERSION=300", "-w")
    done = rcprof("-t", "-o", "out", "-F", untidy("list", "clCreateContext", "clFinnish"), program)
    assert "no function 'clFinnish'" in done.stderr
    trace = Trace("out.atp")
    assert trace.header["CLExcludedAPIs"] == "clCreateContext,clFinnish"
    assert not trace.calls("clCreateContext")
    assert [call.comment for call in trace.calls("clGetEventInfo")] == ["7 consecutive calls"]
    [failed] = trace.calls("clCreateKernel")
    assert (failed.result, failed.arguments[2:]) == ("NULL", ["[CL_INVALID_PROGRAM]"])


@pytest.mark.parametrize("mode", ["-A", "-t", "--hsaaqlpackettrace"])
def test_an_hsa_trace(mode):
    done = rcprof("-o", "out.csv", mode, "-T", HSA_SCENARIOS, "every_command", env=stand_in())
    assert ("the program used HSA" in done.stderr) == (mode == "-t")
    trace, report = Trace("out.atp"), own_report(done)
    assert collections.Counter(each.name for each in trace.kernels) == report.kernels
    total = sum(row["total_ns"] for row in report["kernels"])
    assert sum(each.end - each.start for each in trace.kernels) == total
    assert (len(trace.packets) > len(trace.kernels)) == (mode == "--hsaaqlpackettrace")
    assert collections.Counter(call.name for call in trace.calls(api="hsa")) == report.calls
    assert [(call.number, call.result) for call in trace.calls("hsa_queue_create")][:1] == [
        (46, "HSA_STATUS_SUCCESS")
    ]
    copies = trace.calls("hsa_amd_memory_async_copy")
    assert all(each.number == 128 and each.start <= each.copy[0] < each.copy[1] for each in copies)
    copies += trace.calls("hsa_amd_memory_async_copy_on_engine")
    listed = read_page("out.HSADataTransferList.html")
    assert sorted(f"size={row['Transfer Size(bytes)']}" for row in listed) == sorted(
        each.arguments[4] for each in copies
    )
    rows = named(read_page("out.HSAKernelSummary.html"), "Kernel Name")
    assert {name: int(row["# of Calls"]) for name, row in rows.items()} == report.kernels


def test_markers_nest():
    library = DIRECTORY / "libroctx64-54.so"
    rcprof("-o", "out", "-A", HSA_SCENARIOS, "markers", library, env=stand_in())
    [lines] = Trace("out.atp").blocks("Perfmarker Output").values()
    words = [line.split() for line in lines]
    assert [each[1] if each[2:] else "end" for each in words] == [
        *("step", "compute", "end", "tick", "end", "end")
    ] * 3
    times = [int(each[2] if each[2:] else each[1]) for each in words]
    assert times == sorted(times)


def test_summary_pages_from_a_trace():
    report = own_report(rcprof("-o", "out", "-t", "-n", SCENARIOS, "every_command"))
    text = Path("out.atp").read_text().replace("=====ocl", "=====CodeXL ocl")
    Path("old.atp").write_text(text.replace(" beta ", " <b>&nbsp;x "), newline="\r\n")
    assert "BestPractices pages are not written" in rcprof("-T", "-a", "old.atp").stderr
    calls = read_page("old.CLAPISummary.html")
    assert {row["API Name"]: int(row["# of Calls"]) for row in calls} == report.calls
    kernels = named(read_page("old.CLKernelSummary.html"), "Kernel Name")
    for name, shown in (("alpha", "alpha"), ("beta", "<b> x")):
        total = named(report["kernels"])[name]["total_ns"]
        assert kernels[shown]["Total Time(ms)"] == f"{total / 1e6:.5f}"
    top = [float(row["Duration(ms)"]) for row in read_page("old.CLTop10DataTransferSummary.html")]
    every = [float(row["Duration(ms)"]) for row in read_page("old.CLDataTransferList.html")]
    assert top == sorted(every, reverse=True)[:10]

    Path("cut.atp").write_text(text[: len(text) * 3 // 4])
    assert "cannot be read, so the pages stop" in rcprof("-Ta", "cut.atp", status=1).stderr
    assert "holds no trace" in rcprof("-Ta", "old.CLAPISummary.html", status=1).stderr


def test_the_occupancy_file_and_its_page():
    options = ["-o", "out.atp", "-t", "-O", "-K", untidy("kernels", "beta", "alph*")]
    rcprof(*options, SCENARIOS, "bursts", env=stand_in(**over_hsa()))
    assert len(Trace("out.atp").calls("clEnqueueNDRangeKernel")) == 100
    table = Table("out.occupancy")
    assert table.lines[0] == "# ProfilerVersion=5.6.0"
    assert (len(table.columns), table.header["KernelCount"], len(table.rows)) == (26, "20", 20)
    row = table.rows[0]
    assert list(row.values())[1:3] == ["beta", "gfx906"]
    assert " ".join(list(row.values())[4:15]) == "40 40 256 104 65536 44 64 4096 64 64 1"
    assert " ".join(list(row.values())[19:]) == "20 40 16 40 40 9 4"

    rcprof("-P", "out.occupancy", "--occupancyindex", 19, "-o", "page.html")
    shown = {each["Variable"]: each["Value"] for each in read_page("page.html")}
    assert shown == {key: value.replace("-1", "unknown") for key, value in row.items()}
    done = rcprof("-P", "out.occupancy", "--occupancyindex", 20, "-o", "page.html", status=1)
    assert "it has 20 rows" in done.stderr
    rcprof("-P", untidy("one", "KernelName=<k>", "Occupancy=80"), "-o", "page.html")
    assert [each["Value"] for each in read_page("page.html")] == ["<k>", "80"]


def test_unknown_occupancy_is_negative_and_explained_once():
    done = on_stub("-O", SCENARIOS, "kernels", 3)
    assert Table("out.occupancy")["Kernel occupancy"] == ["-1"] * 3
    assert done.stderr.count("occupancy of alpha is unknown") == 1


def test_kernel_files():
    done = rcprof("-o", "out", "-p", "-k", "cl", "-k", "il", "-k", "hsail", SCENARIOS, "kernels", 2)
    assert "void alpha" in Path("sp_tmp.alpha__k1_CPU.cl").read_text()
    assert "no such code for alpha" in done.stderr
    assert "hsail is ignored" in done.stderr
    rcprof("-o", "out", "-C", "-k", "all", HSA_SCENARIOS, "dispatches", 1, 64, env=stand_in())
    assert "s_endpgm" in Path("sp_tmp.alpha_gfx906.isa").read_text()


def test_arguments_and_the_working_directory():
    words = ["2 1 1", "", "-p", "--help", "a\nb", "'"]
    assert echoed(on_stub("-p", SCENARIOS, "echoes", *words)) == [str(SCENARIOS.parent), *words]
    assert Table("out.csv").header["ApplicationArgs"].startswith("echoes '2 1 1' '' -p --help")
    assert echoed(on_stub("-p", "-w", "home", SCENARIOS, "echoes")) == [str(Path.home())]
    assert echoed(on_stub("-p", "env", SCENARIOS, "echoes")) == [str(Path.cwd())]
    assert "working directory" in on_stub("-p", "-w", "none", SCENARIOS, status=125).stderr


def test_the_environment():
    variables = untidy("variables", "A=file", "B=x=1, 2", "BARE")
    options = ["-o", "out", "-p", "-E", variables, "-e", "A=1,C=0,1"]
    wanted = ["A=1", "B=x=1, 2", "BARE=", "C=0,1"]
    seen = rcprof(*options, "env", env={"OTHER": 1}).stdout.splitlines()
    assert {*wanted, "OTHER=1"} <= set(seen)
    seen = rcprof(*options, "-f", "env", env={"OTHER": 1}).stdout.splitlines()
    assert set(wanted) <= set(seen)
    assert "OTHER=1" not in seen
    rcprof(*options, SCENARIOS, "kernels", 1, env=STUB)
    assert [value for key, value in Table("out.csv").pairs if key == "EnvVar"] == wanted


def test_the_time_window_and_preloading_reach_the_program():
    seen = on_stub("-p", "-d", 250, "-D", 500, "--__preload__", "", "env").stdout.splitlines()
    assert {"GPUTAP_DELAY=250ms", "GPUTAP_DURATION=500ms", "LD_PRELOAD="} <= set(seen)


@pytest.mark.parametrize(
    ("ending", "status"), [("abort", signal.SIGABRT), ("kill", signal.SIGKILL)]
)
def test_a_crash_keeps_the_rows_and_gives_the_bare_signal(ending, status):
    done = on_stub("-p", SCENARIOS, "kernels", 4, "finish", ending, status=status)
    assert "program-crashed" in done.stderr
    assert len(Table("out.csv").rows) == 4


def test_failures_are_told_apart():
    assert "no-gpu-api" in on_stub("-p", "true").stderr
    assert "program-failed" in on_stub("-p", "sh", "-c", "exit 139", status=139).stderr
    assert "command-not-found" in on_stub("-p", "./absent", status=127).stderr
    assert "all-filtered" in on_stub("-pK", untidy("k", "none"), SCENARIOS, "kernels", 1).stderr
    script("file", "")
    assert "output-unwritable" in rcprof("-p", "-o", "file/out", "true", status=125).stderr
    Path("out.csv").mkdir()
    assert "cannot write" in on_stub("-p", SCENARIOS, "kernels", 1, status=1).stderr


def waits_after_a_kernel():
    line = f"{SCENARIOS} kernels 1 && echo ready $$ && exec sleep 60"
    return [GPUTAP, "rcprof", "-o", "out", "-p", "sh", "-c", line]


def test_a_signal_is_passed_on_and_the_file_is_written():
    with started(*waits_after_a_kernel(), env=STUB) as process:
        process.terminate()
        assert process.wait() == signal.SIGTERM
    assert len(Table("out.csv").rows) == 1


def test_ctrl_c_still_gives_the_file():
    _, status = in_terminal(*waits_after_a_kernel(), env=STUB, keys=[("ready", "\x03")])
    assert os.WTERMSIG(status) == signal.SIGINT
    assert len(Table("out.csv").rows) == 1


def test_whatever_is_not_honoured_says_so():
    ignored = re.findall(r"--(\w+) ?([A-Z]*)\s+ignored:", rcprof("--help").stdout)
    assert len(ignored) == 15
    words = [word for name, value in ignored for word in (f"--{name}", value) if word]
    words += ["--perfcount", "--bogus", "-z", "-M", 5, "-c", "absent", "-K", script("empty", "")]
    said = on_stub(*words, SCENARIOS, "kernels", 2).stderr
    names = [f"--{name}" for name, _ in ignored]
    names += ["--bogus", "-z", "--maxapicalls", "--counterfile absent", f"{Path.cwd()}/empty"]
    assert [name for name in names if f"{name} is ignored" not in said] == []
    assert len(Table("out.csv").rows) == 2
    assert "counters are not read" in on_stub("-tp", SCENARIOS, "kernels", 1).stderr
    assert "--perfcounter is taken" in on_stub("true").stderr


@pytest.mark.parametrize(
    "words", ["-x many", "-s ab", "-s .", "-k asm", "-T", "--maxpassperfile 0", "--sym=1"]
)
def test_wrong_usage_starts_nothing(words):
    rcprof(*words.split(), "touch", "started", status=2)
    assert os.listdir() == ["home"]


def test_questions_about_counters():
    assert "\nWavefronts\n" in rcprof("-l").stdout
    assert re.search(r"\nFetchSize: \w+", rcprof("-L").stdout)
    assert "gfx906: 1 pass\n" in rcprof("--numberofpass", "-c", untidy("c", "Wavefronts")).stdout
    rcprof("-l", "-o", "all.txt")
    said = rcprof("--maxpassperfile", 1, "-o", "split.txt").stdout
    parts = sorted(Path().glob("split_OpenCL_gfx906_pass*.txt"))
    assert f"gfx906: {len(parts)} passes\n" in said
    names = [name for part in parts for name in part.read_text().split()]
    assert sorted(names) == sorted(Path("all_OpenCL_gfx906.txt").read_text().split())
    assert all("gfx906: 1 pass\n" in rcprof("--numberofpass", "-c", each).stdout for each in parts)
    active, own = rcprof("--listactive", status=None), gputap("counters", status=None)
    assert (active.stdout, active.returncode) == (own.stdout, own.returncode)
    assert "rcprof 5.6" in rcprof("-v").stdout
