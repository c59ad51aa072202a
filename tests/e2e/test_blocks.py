"""What `with gputap.profile()` records. Each block is kept in a directory, for the command to read."""

import random
from pathlib import Path

import pytest

from block_harness import PRELUDE, line_of, run_python
from cuda_harness import DIRECTORY as CUDA
from cuda_harness import driver, needs_toolkit
from harness import BUILD, LAYER, STUB, Report, by_variable, events, gputap, mode_of, named
from hsa_harness import stand_in

WRITES = pytest.mark.parametrize("writes", ["mapped", "plain"])


def launches_in(*directories):
    reports = [Report(directory) for directory in directories]
    assert [report.codes for report in reports] == [[]] * len(reports)
    return [report["counts"]["launches"] for report in reports]


@WRITES
@pytest.mark.parametrize("clock", ["auto", "system"])
def test_each_block_is_a_whole_profile_of_its_own(writes, clock):
    done = run_python(
        """
        launch(100)
        for name, count in ("first", 3), ("second", 5):
            with gputap.profile(name):
                began = time.time_ns()
                launch(count)
                print(began, time.time_ns())
            launch(7)
            time.sleep(0.2)
        """,
        env={"GPUTAP_WRITES": writes, "GPUTAP_CLOCK": clock},
    )
    assert not done.stderr
    times = [list(map(int, line.split())) for line in done.stdout.splitlines()]
    for name, count, (began, ended) in zip(("first", "second"), (3, 5), times, strict=True):
        report = Report(name)
        assert report.calls == {"clEnqueueNDRangeKernel": count, "clFinish": 1}
        assert report["counts"] == {"launches": count, "waits": 1, "bytes": 0}
        assert (report.codes, report["commands"]["filtered"]) == ([], 0)
        assert report["time"]["not_recorded_ns"] == 0
        [process] = report["processes"]
        assert (process["state"], process["missing"]) == ("closed", [])
        for call in events("call", name):
            assert began - 1e5 < report["start_unix_ns"] + call["start_ns"] < ended + 1e5
        assert [mode_of(path) for path in Path(name).iterdir()] == [0o600]
    assert not list(Path("tmp").iterdir())


def test_random_blocks_hold_just_their_own_launches():
    """The long ones fill several chunks, so blocks begin and end in the middle of one."""
    sizes = random.Random(7).choices([1, 2, 50, 3000, 20000], k=16)
    run_python(
        f"""
        sizes = {sizes}
        for number, (inside, outside) in enumerate(zip(sizes[::2], sizes[1::2])):
            with gputap.profile(str(number), sample=0):
                worker = threading.Thread(target=launch, args=[inside])
                worker.start()
                worker.join()
                launch(inside)
            launch(outside)
        """,
        env=STUB,
    )
    assert launches_in(*map(str, range(8))) == [2 * size for size in sizes[::2]]


def test_a_block_has_lines_and_samples():
    run_python(
        """
        launch()
        time.sleep(0.3)
        with gputap.profile("out"):
            time.sleep(0.5)  # inside
            launch(4)
        time.sleep(0.3)
        """
    )
    report = Report("out")
    lines = named(report["lines"], "line")
    assert 0.4e9 < lines[line_of("# inside")]["host_ns"] <= report["span_ns"]
    assert lines[line_of("# inside")]["text"].startswith("time.sleep(0.5)")
    assert lines[line_of("opencl.enqueue")]["launches"] == 4
    assert not [row for row in lines.values() if row["text"] == "time.sleep(0.3)"]


def test_the_first_gpu_call_may_be_in_the_block():
    run_python('with gputap.profile("out"): launch(2)')
    report = Report("out")
    assert (report.kernels, report.calls["clBuildProgram"], report.codes) == ({"empty": 2}, 1, [])


@WRITES
def test_work_that_the_block_does_not_wait_for_is_timed(writes):
    run_python(
        'with gputap.profile("out"): launch(2000, wait=False)', env={"GPUTAP_WRITES": writes}
    )
    assert Report("out")["counts"] == {"launches": 2000, "waits": 0, "bytes": 0}
    assert Report("out").codes == []


def test_work_that_cannot_finish_is_reported_and_left_to_its_own_block():
    done = run_python(
        """
        import ctypes, opencl
        gate = opencl.create("clCreateUserEvent", opencl.context)
        with gputap.profile("stuck", wait=0.1):
            opencl.enqueue(*opencl.arguments(1)[:6], 1, ctypes.byref(gate), None)
        with gputap.profile("next"):
            opencl.library.clSetUserEventStatus(gate, 0)
            launch(2)
        """
    )
    assert "1 command unfinished when the profile" in Report("stuck").only("cut-short")
    assert "program.py:12: ProfileWarning: [cut-short]" in done.stderr
    assert launches_in("next") == [2]


def test_blocks_may_nest_and_share_a_directory():
    run_python(
        """
        with gputap.profile("outer"):
            launch(1)
            for count in 10, 100:
                with gputap.profile("inner"):
                    launch(count)
            launch(1000)
        """
    )
    assert launches_in("outer", "inner") == [1111, 100]
    assert Report("inner", "--run", "all")["counts"]["launches"] == 110


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_block_has_its_child_processes_and_no_others(method):
    run_python(
        f"""
        import multiprocessing
        def in_own_block(count):
            with gputap.profile("child"):
                launch(count)
        if __name__ == "__main__":
            context = multiprocessing.get_context("{method}")
            with context.Pool(1) as old, context.Pool(1) as idle:
                old.apply(launch, [1])
                idle.apply(launch, [1])
                with gputap.profile("parent"):
                    old.apply(in_own_block, [10])
                    old.apply(launch, [100])
                    with context.Pool(1) as new:
                        new.apply(launch, [1000])
                old.apply(launch, [1])
        """
    )
    assert launches_in("parent", "child") == [1110, 10]
    assert [len(Report(name)["processes"]) for name in ("parent", "child")] == [2, 1]


def test_a_forked_child_that_leaves_the_block_does_not_end_it():
    run_python(
        """
        with gputap.profile("out"):
            if not os.fork():
                sys.exit()
            os.wait()
            launch(3)
        """
    )
    assert launches_in("out") == [3]


@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), signal.SIGKILL)", "os._exit(3)"])
def test_a_program_that_dies_in_a_block_leaves_its_profile(ending):
    done = run_python(f"with gputap.profile(): launch(3); {ending}", status=None)
    [path] = Path("tmp").resolve().glob("*/*")
    assert f"Results: {path}" in done.stderr
    assert "ended inside a block" in Report(path).only("cut-short")
    assert Report(path).kernels == {"empty": 3}


@pytest.mark.parametrize("exception", ["ValueError", "KeyboardInterrupt"])
def test_an_exception_passes_through_and_the_profile_is_kept(exception):
    done = run_python(
        f"""
        try:
            with gputap.profile("out"):
                launch(2)
                raise {exception}("mine")
        except {exception} as error:
            print(error)
        """
    )
    assert (done.stdout, launches_in("out")) == ("mine\n", [2])


@pytest.mark.parametrize(
    ("options", "whole"), [([], 111), (["--paused"], 10), (["--spool", "spool"], 111)]
)
def test_under_the_launcher_a_block_is_a_part_of_the_run(options, whole):
    program = 'launch(1)\nwith gputap.profile("block"): launch(10)\nlaunch(100)'
    run_python(program, under=["-o", "out", *options])
    assert launches_in("block", "out") == [10, whole]
    assert {path.suffix for path in Path("out").iterdir()} == {".gtap"}


def test_importing_leaves_a_recording_by_hand_as_it_is():
    run_python('launch(1)\nwith gputap.profile("block"): launch(10)', env=by_variable())
    assert launches_in("block", "out") == [10, 11]


def test_the_command_works_as_ever_in_a_child():
    done = run_python(
        f"""
        child = [sys.executable, "-c", "import opencl; opencl.enqueue(*opencl.arguments(1)); opencl.finish()"]
        subprocess.run([sys.executable, "-m", "gputap", "run", "-o", "run", "--", *child], check=True)
        subprocess.run(["sh", "-c", 'eval "$({BUILD}/bin/gputap env -o env)"; "$@"', "sh", *child], check=True)
        subprocess.run(["{BUILD}/bin/gputap", "doctor"], check=True)
        """
    )
    assert launches_in("run", "env") == [1, 1], done.stderr


def test_importing_too_late_is_an_error_that_says_what_to_do():
    done = run_python("with gputap.profile(): pass", prelude="import opencl, gputap\n", status=1)
    assert "ImportedTooLate: gputap was imported after OpenCL had started" in done.stderr
    assert "before the first GPU call" in done.stderr


def test_a_loader_that_was_only_loaded_is_not_too_late():
    prelude = 'import ctypes; ctypes.CDLL("libOpenCL.so.1")\n' + PRELUDE
    run_python('with gputap.profile("out"): launch(2)', prelude=prelude)
    assert launches_in("out") == [2]


@pytest.mark.parametrize(
    ("program", "code"),
    [
        ("pass", "no-gpu-api"),
        ("import opencl", "no-kernels"),
        ('del os.environ["OPENCL_LAYERS"]; launch()', "collector-not-loaded"),
    ],
)
def test_an_empty_block_warns_with_the_cause(program, code):
    done = run_python(f'with gputap.profile("out"): {program}')
    assert Report("out").codes == [code]
    assert f"ProfileWarning: [{code}]" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "env", "said"),
    [
        ('"program.py/out"', {}, "cannot write in"),
        ("sample=-1", {}, "--sample"),
        ("", {"GPUTAP_KERNEL": "a"}, "the nearest is GPUTAP_KERNELS"),
    ],
)
def test_a_mistake_is_told_before_the_block_runs(arguments, env, said):
    done = run_python(f'with gputap.profile({arguments}): print("ran")', env=env, status=1)
    assert (said in done.stderr, done.stdout) == (True, ""), done.stderr
    assert "__record-block" not in done.stderr


def test_the_variables_of_recording_options_apply():
    run_python('launch(9)\nwith gputap.profile("out"): launch(2)', env={"GPUTAP_KERNELS": "other"})
    assert "left out all 2 launches" in Report("out").only("all-filtered")


def test_waits_are_counted_without_lines():
    run_python('with gputap.profile("out"): launch(2)', env={"GPUTAP_NO_LINES": 1})
    assert Report("out")["counts"] == {"launches": 2, "waits": 1, "bytes": 0}


def test_only_a_block_with_losses_reports_them():
    run_python(
        """
        for name, count in ("long", 30000), ("short", 3):
            with gputap.profile(name):
                launch(count)
        """,
        env={"GPUTAP_MAX_SIZE": "512K", "GPUTAP_KEEP": "latest", **STUB},
    )
    commands = Report("long")["commands"]
    assert commands["overwritten"] > 0
    assert commands["timed"] + commands["overwritten"] == 30000
    assert (Report("short")["overwritten_records"], launches_in("short")) == (0, [3])


def test_blocks_that_are_read_together_stay_apart():
    run_python(
        """
        for _ in range(2):
            with gputap.profile("out"):
                launch(2)
                time.sleep(0.2)  # inside
            time.sleep(0.5)
        """
    )
    both = Report("out", "--run", "all")
    assert [process["run"] for process in both["processes"]] == both["runs"]
    assert both["time"]["between_runs_ns"] > 0.5e9
    assert named(both["lines"], "line")[line_of("# inside")]["host_ns"] > 0.25e9


def test_a_rank_is_not_told_that_the_others_are_missing():
    job = {"RANK": 1, "WORLD_SIZE": 4, "MASTER_PORT": 1}
    run_python('with gputap.profile("out"): launch()', env=job)
    assert (launches_in("out"), Report("out")["processes"][0]["rank"]) == ([1], 1)


def test_ranges_and_marks():
    program = """
        @gputap.range("in a function")
        def work():
            launch(2)
        with gputap.range("before"), gputap.profile("block"):
            for _ in range(5):
                with gputap.range("step"):
                    work()
            gputap.mark("é\\0\\udc80")
        """
    run_python(program, under=["-o", "out"])
    inside = {"step": 5, "in a function": 5, "é\\x00\\udc80": 1}
    assert Report("block").counts("ranges") == inside
    assert Report("out").counts("ranges") == inside | {"before": 1}
    assert Report("block", "--range", "in a function").kernels == {"empty": 10}
    assert Report("block")["steps"]["count"] == 5


@pytest.mark.parametrize(
    "program", ["@gputap.range\ndef f(): pass", '@gputap.range("a")\ndef f(): yield']
)
def test_a_range_that_would_time_nothing_is_refused(program):
    assert "TypeError" in run_python(program, status=1).stderr


def test_the_ranges_of_coroutines_keep_their_own_times():
    run_python(
        """
        import asyncio
        @gputap.range("short")
        async def short():
            await asyncio.sleep(0)
        async def long():
            with gputap.range("long"):
                await asyncio.sleep(0.2)
        async def main():
            await asyncio.gather(short(), long(), short())
        with gputap.profile("out"):
            asyncio.run(main())
        """
    )
    ranges = events("range")
    assert [each["name"] for each in ranges] == ["short", "long", "short"]
    assert max(ranges, key=lambda each: each["end_ns"])["name"] == "long"


def test_a_wait_for_earlier_work_is_not_taken_for_compiling():
    run_python(
        """
        import ctypes, opencl
        launch()
        gate = opencl.create("clCreateUserEvent", opencl.context)
        opencl.enqueue(*opencl.arguments(1)[:6], 1, ctypes.byref(gate), None)
        with gputap.profile("out"):
            threading.Timer(0.5, opencl.library.clSetUserEventStatus, [gate, 0]).start()
            launch(10)
        """
    )
    report = Report("out")
    assert report["time"]["not_recorded_ns"] > 0.4e9
    assert not report["time"]["compiling_ns"]
    assert "Waiting for the device before a block" in report.text


def test_a_wider_recording_does_not_blame_the_program_for_its_blocks():
    program = """
        launch()
        with gputap.profile("outer"):
            for _ in range(6):
                with gputap.profile():
                    launch()
        """
    run_python(program, under=["-o", "out"])
    for report in Report("outer"), Report("out"):
        promised = [each for each in report["findings"] if each["saving_ns"]]
        assert not {"host-work", "idle-gaps"} & {
            each["code"] for each in promised if each["phase"] == "steady"
        }
        assert not [row for row in report["lines"] if "bin/gputap" in (row["library"] or "")]
    time = Report("outer")["time"]
    assert time["not_recorded_ns"] > 0.8 * time["wall_ns"]


def test_a_paused_launcher_samples_the_blocks():
    program = """
        launch()
        time.sleep(0.3)  # outside
        with gputap.profile():
            launch()
            time.sleep(0.5)  # inside
        """
    run_python(program, under=["-o", "out", "--paused"])
    host_ns = {row["text"]: row["host_ns"] for row in Report("out")["lines"]}
    assert host_ns["time.sleep(0.5)  # inside"] > 0.2e9
    assert "time.sleep(0.3)  # outside" not in host_ns


def test_ctrl_c_while_a_block_ends_loses_nothing():
    done = run_python(
        """
        def interrupt(frame, event, function):
            if frame.f_code.co_name == "communicate":
                raise KeyboardInterrupt
        try:
            with gputap.profile() as p:
                launch(3)
                sys.setprofile(interrupt)
        except KeyboardInterrupt:
            print(p.counts["launches"])
        """
    )
    assert done.stdout == "3\n"


def test_a_deleted_file_is_named_as_the_cause():
    run_python(
        """
        import shutil
        launch()
        shutil.rmtree(os.environ["GPUTAP_BLOCKS_DIRECTORY"])
        with gputap.profile("out"): launch()
        """
    )
    assert "Start Python again" in Report("out").only("file-gone")


def test_importing_alone_leaves_no_file_and_other_layers_stay():
    done = run_python('print(os.environ["OPENCL_LAYERS"])', env={"OPENCL_LAYERS": "other.so"})
    assert done.stdout == f"{LAYER}:other.so\n"
    assert {path.name for path in Path().rglob("*")} == {"program.py", "tmp"}


@pytest.mark.uninstrumented
def test_hsa():
    run_python(
        f"""
        import ctypes
        hsa = ctypes.CDLL("{BUILD}/tests/hsa/libunder_opencl.so")
        for name, count in ("first", 3), ("second", 4):
            hsa.run_on_hsa(b"alpha")
            with gputap.profile(name):
                for _ in range(count):
                    hsa.launch_on_hsa(b"beta")
        """,
        env=stand_in(STUB_KERNEL_US=20000),
    )
    assert launches_in("first", "second") == [3, 4]
    assert Report("second").kernels == {"beta": 4}


CUDA_PRELUDE = f"""{PRELUDE}
import ctypes
def cuda(words, library=ctypes.CDLL("{CUDA}/libcuda_script.so")):
    for word in words.split():
        library.run_script_word(ctypes.create_string_buffer(word.encode()))
"""


@needs_toolkit
@pytest.mark.uninstrumented
@pytest.mark.parametrize("between", ["", "until:off"])
def test_cuda(between):
    run_python(
        f"""
        cuda("init launch:before:9 await")
        with gputap.profile("first"):
            cuda("launch:one:3 hold:10 read-async:1")
        cuda("launch:between:9 await {between}")
        with gputap.profile("second"):
            cuda("launch:hangs launch:two:4 hold:5")
            threading.Timer(0.2, cuda, ["finish"]).start()
        """,
        prelude=CUDA_PRELUDE,
        env=driver(),
    )
    first, second = Report("first"), Report("second")
    assert (first.kernels, first["counts"]["bytes"]) == ({"one": 3}, 1000)
    assert second.kernels == {"hangs": 1, "two": 4}
    for report, mebibytes in (first, 10), (second, 15):
        assert (report.codes, report["commands"]["filtered"]) == ([], 0)
        assert report["processes"][0]["peak_bytes"]["device"] == mebibytes << 20


def test_a_block_can_be_merged_and_compared():
    run_python("for name in 'ab':\n  with gputap.profile(name): launch(3)")
    gputap("merge", "a", "b", "-o", "both.gtap")
    assert Report("both.gtap").kernels == {"empty": 6}
    gputap("merge", "a", "--totals", "-o", "totals.gtap")
    assert Report("totals.gtap")["counts"] == Report("a")["counts"]
    gputap("diff", "a", "b", "--gate", "launches+0")
