"""The functions, files and lines of native frames, with and without the binaries."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import crafted
from harness import SCENARIOS, SOURCE, STUB, Report, execute, gputap, profile, result_files
from records import records_of

INLINED = SOURCE / "tests/programs/inlined.cpp"
STACKS = ["--stacks", "--sample", "0"]


def frames(*inputs, library="program"):
    """The function, file and line of the kernels' frames in one binary, innermost first."""
    Path("frames.db").unlink(missing_ok=True)
    gputap("export", *inputs, "--format", "sqlite", "-o", "frames.db")
    query = """SELECT function, file, line FROM frames
               WHERE stack IN (SELECT stack FROM kernels) AND library LIKE ?
               ORDER BY stack, depth"""
    with closing(sqlite3.connect("frames.db")) as database:
        return database.execute(query, [f"%/{library}"]).fetchall()


def line_with(text):
    lines = INLINED.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def record(*arguments, options=(), **keywords):
    shutil.copy(SCENARIOS, "program")
    return profile("./program", *arguments, options=[*STACKS, *options], **keywords)


def without_launcher():
    for path in result_files(collector="launcher"):
        path.unlink()


@pytest.mark.uninstrumented
@pytest.mark.parametrize("compiler", ["g++", "g++ -gdwarf-4", "g++ -gsplit-dwarf", "clang++-19"])
def test_inlined_frames_have_their_full_names_and_paths(compiler):
    Path("deep/build").mkdir(parents=True)
    Path("deep/src").mkdir()
    Path("link").symlink_to("deep/build")
    source = Path(shutil.copy(INLINED, "deep/src")).resolve()
    build = f"cd link && {compiler} -g -O1 ./../src//inlined.cpp -o program -lOpenCL"
    execute("bash", "-c", build)
    profile("link/program", options=STACKS, env=STUB)
    names, files, lines = zip(*frames("out")[:5], strict=True)
    assert names[0] == "outer::inner::queue::enqueue(_cl_kernel*)"
    assert re.fullmatch(r"outer::\(anonymous namespace\)::hidden.*::operator\(\).*", names[1])
    assert re.match(r"(void )?outer::inner::apply<", names[2])
    assert names[3].startswith("outer::(anonymous namespace)::hidden")
    assert names[4] == "main"
    assert set(files) == {str(source)}
    folded = gputap("export", "out", "--format", "folded").stdout
    assert ";outer::inner::apply<" in folded
    calls = ["clEnqueueND", "queue.enqueue", "action();", "inner::apply(", "outer::hidden("]
    assert list(lines) == [line_with(call) for call in calls]


def test_a_run_keeps_its_names_when_the_binary_goes_or_changes():
    record("kernels", 1, env=STUB)
    assert records_of(result_files(collector="launcher")[0], crafted.SYMBOL)
    function, file, line = frames("out")[0]
    assert (function, file) == ("launch", str(SOURCE / "tests/programs/rig.c"))
    assert "clEnqueueNDRangeKernel" in Path(file).read_text().splitlines()[line - 1]
    before = frames("out")
    Path("out").rename("moved")
    Path("program").unlink()
    assert frames("moved") == before
    shutil.copy(shutil.which("true"), "program")
    assert frames("moved") == before


def test_a_merged_file_keeps_its_names_however_it_is_merged_again():
    record("kernels", 1, env=STUB)
    without_launcher()
    before = frames("out")
    assert before[0][0] == "launch"
    gputap("merge", "out", "-o", "one.gtap")
    for part in range(2):
        gputap("merge", "out", "--share", f"{part}/2", "-o", f"parts/{part}.gtap")
    Path("program").unlink()
    assert set(frames("out")) == {(None, None, None)}
    assert frames("one.gtap") == frames("parts") == before
    for inputs in (["one.gtap"], ["parts"], ["out", "one.gtap"], ["one.gtap", "parts", "out"]):
        gputap("merge", *inputs, "-o", "again.gtap")
        assert Path("again.gtap").read_bytes() == Path("one.gtap").read_bytes()


@pytest.mark.parametrize("job", ["SLURM_JOB_ID=7 SLURM_STEP_ID=0", "PMIX_NAMESPACE=job"])
def test_each_rank_keeps_the_names_of_its_own_processes(job):
    for rank in (0, 1):
        env = dict(each.split("=") for each in job.split())
        env |= {"SLURM_PROCID" if "SLURM" in job else "PMIX_RANK": rank, "SLURM_STEP_NUM_TASKS": 2}
        program = shutil.copy(SCENARIOS, f"./rank{rank}")
        gputap("run", "-o", "out", *STACKS, "--", program, "kernels", 1, env=STUB | env)
    Path("rank0").unlink()
    Path("rank1").unlink()
    assert [frames("out", library=f"rank{rank}")[0][0] for rank in (0, 1)] == ["launch"] * 2
    held = [
        set(re.findall(r"rank\d", str(records_of(path, crafted.SYMBOL))))
        for path in result_files(collector="launcher")
    ]
    assert sorted(map(sorted, held)) == [["rank0"], ["rank1"]]


def test_debug_information_that_comes_later_adds_lines_to_stored_names():
    execute("objcopy", "--strip-debug", SCENARIOS, "program")
    profile("./program", "kernels", 1, options=STACKS, env=STUB)
    gputap("merge", "out", "-o", "names.gtap")
    assert frames("names.gtap")[0] == ("launch", None, None)
    shutil.copy(SCENARIOS, "program")
    better = frames("out")
    assert better[0][1].endswith("/rig.c")
    gputap("merge", "names.gtap", "-o", "lines.gtap")
    Path("program").unlink()
    assert frames("lines.gtap") == frames("names.gtap", "lines.gtap") == better


@pytest.mark.uninstrumented
def test_a_rebuilt_binary_without_a_build_id_does_not_change_stored_names():
    build = ["g++", INLINED, "-Wl,--build-id=none", "-o", "program", "-lOpenCL"]
    execute(*build, "-O1")
    profile("./program", options=STACKS, env=STUB)
    execute(*build, "-g")
    assert frames("out")[0] == ("main", None, None)


def test_names_stay_within_a_size_cap_and_the_report_says_what_had_no_room():
    shutil.copy(SCENARIOS, "program")
    many = "; ".join(f"ln program copy{each}; ./copy{each} kernels 1" for each in range(100))
    line = f"{many}; truncate -s 8M out/filler.gtap"
    gputap("run", "-o", "out", *STACKS, "--max-total-size", "8M", "--", "sh", "-c", line, env=STUB)
    Path("out/filler.gtap").unlink()
    (launcher,) = result_files(collector="launcher")
    assert launcher.stat().st_size <= 52 << 10
    assert "symbol_percent" in str(Report("out")["limits_passed"])
    Path("copy0").unlink()
    assert frames("out", library="copy0")[0][0] == "launch"


def symbol(level, levels, function, offset=16, number=None):
    return (crafted.SYMBOL, number, offset, level, levels, 7, "ab /gone/program", None, function,
            None, "a.c")  # fmt: skip


def stored(*symbols):
    source = crafted.Source(minor=1)
    source.describe((crafted.LIBRARY, 1, "/gone/program", "ab"), (crafted.FRAME, 1, None, 1, 16))
    source.describe(*symbols)
    source.record(source.launch(1000, 2000, 100, stack=1))
    return [function for function, _, _ in frames(source.save())]


def test_a_stored_place_counts_only_if_it_is_whole_and_within_bounds():
    assert stored(symbol(0, 2, "_Z1fv"), symbol(1, 2, "g")) == ["f()", "g"]
    like = (crafted.SYMBOL, 2, 16, 1, 2, 7, None, 1, None, 1, None, 1)
    assert stored(symbol(0, 2, "f", number=1), like) == ["f", "f"]
    assert stored(symbol(0, 2, "f")) == stored(symbol(1, 2, "g")) == [None]
    assert stored(symbol(0, 2, "f", offset=32), symbol(1, 2, "g")) == [None]
    assert stored(*(symbol(level, 64, "f") for level in range(64))) == ["f"] * 64
    assert stored(*(symbol(level, 65, "f") for level in range(65))) == [None]


def test_damaged_names_in_a_merged_file_cost_only_those():
    record("kernels", 1, env=STUB)
    without_launcher()
    gputap("merge", "out", "-o", "one.gtap")
    Path("program").unlink()
    data = bytearray(Path("one.gtap").read_bytes())
    data[-20] ^= 255
    Path("one.gtap").write_bytes(data)
    report = Report("one.gtap")
    assert "damaged names of frames" in report.only("file-damaged")
    assert report.kernels == Report("out").kernels
    assert "(missing or rebuilt)" in str(report["sites"])


def test_a_lambda_in_a_library_s_namespace_is_not_the_user_s():
    inner = "thrust::run::{unnamed type}::operator()"
    assert stored(symbol(0, 2, inner), symbol(1, 2, "main")) == [inner, "main"]
    assert [row["function"] for row in Report("out")["lines"]] == ["main"]


def test_deep_stacks_of_inlined_frames_stay_within_bounds():
    source = crafted.Source(minor=1)
    chain = [(crafted.FRAME, at, at - 1 or None, 1, 16) for at in range(1, 1001)]
    source.describe((crafted.LIBRARY, 1, "/gone/program", "ab"), *chain)
    source.describe(*(symbol(level, 64, "f") for level in range(64)))
    source.record(source.launch(1000, 2000, 100, stack=1000))
    assert len(frames(source.save())) == 1024 + 1000 - 1024 // 64
    line = gputap("export", "out", "--format", "folded").stdout
    assert (line.count(";f (a.c:7)"), line.split()[-1]) == (1024, "100")
