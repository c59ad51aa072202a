"""A program is judged by the variables, files and directories that it had, not the launcher's."""

import shutil
from pathlib import Path

import pytest

from cuda_harness import NVTX_SCENARIOS, needs_toolkit
from harness import (
    GPUTAP,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    as_rank,
    compile_c,
    execute,
    gputap,
    in_namespaces,
    profile,
    register_drivers,
    result_files,
    scenario,
    script,
    without_root_powers,
)

LINGERS = f"{SCENARIOS} lingers"
ASKS_AND_LINGERS = """#include <unistd.h>
int clGetPlatformIDs(unsigned, void *, unsigned *);
int main(int count, char **words) {
  if (count == 1)
    clGetPlatformIDs(0, 0, &(unsigned){0});
  usleep(400000);
}"""


def shell(line, **keywords):
    return profile(script("wrapper", f"#!/bin/sh\n{line}\n"), **{"env": STUB, **keywords})


@pytest.mark.uninstrumented
def test_the_drivers_are_those_that_a_script_chose():
    program = compile_c("program", ASKS_AND_LINGERS, "-lOpenCL")
    register_drivers("inside/vendors", gone="libgone.so")
    said = shell(f"cd inside; OCL_ICD_VENDORS=./vendors {program}").only("no-platform")
    assert "./vendors/gone.icd names libgone.so, which does not load" in said
    line = f"OCL_ICD_VENDORS={STUB['OCL_ICD_VENDORS']} {program} without-asking"
    assert "never called it" in shell(line, env=register_drivers("none")).only("no-gpu-api")


@pytest.mark.uninstrumented
def test_a_second_process_without_a_platform_matters_if_the_run_failed():
    program = compile_c("program", ASKS_AND_LINGERS.replace("000);", "000); return 1;"), "-lOpenCL")
    nothing = register_drivers("none")["OCL_ICD_VENDORS"]
    line = f"{SCENARIOS} kernels 1; OCL_ICD_VENDORS={nothing} {program}"
    said = shell(line, status=1).only("no-platform", "program-failed")
    assert "(program) has the OpenCL loader" in said
    shell(f"{line} || true").only()
    shell(f"{SCENARIOS} kernels 1; {program} without-asking", status=1).only("program-failed")


@needs_toolkit
def test_markers_hide_no_cause():
    marks = f"{NVTX_SCENARIOS} many_ranges 1 1 return"
    nothing = register_drivers("none")
    report = profile(NVTX_SCENARIOS, "many_ranges", 1, 1, "return", env=nothing)
    assert "holds no .icd file" in report.only("no-platform")
    report = profile(NVTX_SCENARIOS, "opencl_phases", options=["--apis", "cuda"], env=STUB)
    assert "uses opencl, which the option `apis` leaves out" in report.only("all-filtered")
    shell(marks).only("no-gpu-api")


def test_a_program_that_hides_the_drivers_from_itself():
    source = "import os, ctypes, time; os.environ['OCL_ICD_VENDORS'] = '.'; "
    source += "ctypes.CDLL('libOpenCL.so.1').clGetPlatformIDs(0, None, bytes(4)); time.sleep(0.4)"
    said = profile("/usr/bin/python3", "-c", source).only("no-gpu-api")
    assert ("cannot tell which" in said, "such as OCL_ICD_VENDORS" in said) == (True, True)


def test_and_those_that_env_chose_for_a_brief_program():
    nothing = register_drivers("none")["OCL_ICD_VENDORS"]
    report = profile("env", f"OCL_ICD_VENDORS={nothing}", SCENARIOS, "looks_around")
    assert f"{nothing} holds no .icd file" in report.only("no-platform")


def test_a_library_is_missing_only_where_the_program_looked():
    compile_c("lib/libown.so", "int answer(void) { return 1; }", "-shared")
    source = "int answer(void); int main(void) { return answer(); }"
    program = compile_c("needy", source, "-Llib", "-lown")
    finds_it = script("wrapper", '#!/bin/sh\nLD_LIBRARY_PATH=lib "$@"\n')
    for words in (["env", "LD_LIBRARY_PATH=lib"], [finds_it], ["grep", "-q", "no such text"]):
        profile(*words, program, status=1).only("no-gpu-api", "program-failed")
    found = {"LD_LIBRARY_PATH": "lib"}
    profile("env", "-u", "LD_LIBRARY_PATH", program, env=found, status=127).only("missing-library")
    profile(program, env=as_rank(0, 2), status=127, out="job").only(
        "missing-library", "ranks-missing"
    )


def test_a_program_that_is_only_an_argument_is_not_judged():
    said = profile("cp", SCENARIOS, "sudo", env=register_drivers("none")).only("no-gpu-api")
    assert "cp ran, and no" in said


def test_apis_that_a_script_leaves_out():
    assert "the GPUTAP_APIS that" in shell(f"GPUTAP_APIS=hsa {LINGERS}").only("all-filtered")


def test_ranks_that_lose_the_variable_say_so_once():
    for rank in range(2):
        report = shell(f"OPENCL_LAYERS= {LINGERS}", env=as_rank(rank, 2))
    assert "no longer in its OPENCL_LAYERS" in report.only("collector-not-loaded")


@pytest.mark.uninstrumented
def test_the_loader_is_the_one_in_the_program_s_own_mounts():
    system = next(Path("/usr/lib").glob("*/libOpenCL.so.1")).resolve()
    versions = script("versions", "OPENCL_1.0 { global: cl*; };")
    flags = ["-shared", "-fPIC", f"-Wl,--version-script={versions}"]
    old = compile_c("old.so", SOURCE / "tests/stub/old_loader.c", *flags)
    program = compile_c("program", ASKS_AND_LINGERS, "-lOpenCL")
    inside = f"unshare --mount sh -c 'mount --bind {old} {system}; {program}'"
    in_namespaces(f"{GPUTAP} run -o out {inside}", "--mount")
    assert "in the program's container" in Report("out").only("loader-without-layers")


@pytest.mark.parametrize("writes", ["mapped", "plain"])
def test_a_script_that_names_another_directory(writes):
    line = f"{SCENARIOS} kernels 2; mkdir below; cd below; GPUTAP_OUTPUT=other {LINGERS}"
    said = shell(line, options=["--writes", writes]).only("recorded-elsewhere")
    assert f"it is in {Path('below/other').resolve()}" in said
    Report("out", "below/other").only()
    shutil.move(result_files("below/other")[0], "out")
    Report("out").only()


@pytest.mark.parametrize("inner", ["-o inner", ""])
def test_a_script_that_runs_gputap_itself(inner):
    done = gputap("run", "-o", "out", "sh", "-c", f"{GPUTAP} run -q {inner} {SCENARIOS} kernels 3")
    said = " ".join(done.stderr.split())
    assert (said.count("[recorded-elsewhere]"), "no-gpu-api" in said) == (1, False)
    command = said.split("Read it with `gputap report ")[1].split("`")[0]
    assert Report(*command.split()).kernels == {"alpha": 3}
    Report("out", *inner.split()[1:], "--run", "all").only()
    assert {path.suffix for path in Path("out").iterdir()} == {".gtap"}


@pytest.mark.parametrize("removal", ["rm out/opencl-*", "rm -r out"])
def test_a_live_file_that_is_deleted(removal):
    waits = "until grep -q ready log; do sleep 0.02; done"
    serves = f"({waits}; {removal}; sleep 0.4) | {SCENARIOS} serves >log"
    report = shell(f"touch log; {serves}; {SCENARIOS} kernels 2")
    assert report.kernels == {"alpha": 2}
    assert "(scenarios) recorded to a file that is gone" in report.only("file-gone")
    assert 0 < report["launches"][0]["wall_ns"] < 10**12
    gputap("merge", "out", "-o", "all.gtap")
    Report("all.gtap").only("file-gone")


def test_a_live_file_that_is_moved():
    waits = "until grep -q ready log; do sleep 0.02; done"
    moves = f"({waits}; mv out/opencl-* kept; echo 1; sleep 0.4) | {SCENARIOS} serves >log"
    said = shell(f"touch log; mkdir kept; {moves}").only("file-gone")
    assert "GPUTAP_OUTPUT" not in said
    Report("out", "kept").only()
    # This one is moved before it is first sampled.
    line = f"kill -STOP $PPID; ({waits}; mv out/opencl-* kept; kill -CONT $PPID; sleep 0.4)"
    said = shell(f": >log; {line} | {SCENARIOS} serves >log").only("file-gone")
    assert f"it is now {Path('kept').resolve()}/opencl-" in said


def test_no_gpu_api_goes_when_the_run_s_files_arrive():
    report = profile("printenv", "GPUTAP_RUN_ID", "OPENCL_LAYERS")
    report.only("no-gpu-api")
    run, layer = report.done.stdout.split()
    late = {"GPUTAP_RUN_ID": run, "OPENCL_LAYERS": layer, "GPUTAP_OUTPUT": "out"}
    execute(SCENARIOS, "kernels", 1, env=STUB | late)
    Report("out").only()


def test_a_file_that_may_not_be_read_is_not_to_be_copied_again():
    scenario("kernels", 1, env=STUB)
    result_files()[0].chmod(0)
    said = " ".join(execute(*without_root_powers(), GPUTAP, "report", "out").stdout.split())
    assert ("--readable-by" in said, "copy it again" in said) == (True, False)


@pytest.mark.uninstrumented
def test_without_proc():
    line = f"""mount -t tmpfs none /proc
        {GPUTAP} run -o out {SCENARIOS} kernels 3; {GPUTAP} run -o idle true; {GPUTAP} doctor"""
    assert "Stub GPU" in in_namespaces(line, "--mount", env=STUB).stdout
    assert (Report("out").kernels, Report("out").codes) == ({"alpha": 3}, [])
    assert "/proc, which is not mounted" in Report("idle").only("no-gpu-api")


@pytest.mark.uninstrumented
def test_with_the_proc_of_another_container():
    said = in_namespaces(f"exec {GPUTAP} run -o out true", "--pid", "--fork").stderr
    assert ("[no-gpu-api]" in said, "running" in said) == (True, False)


def test_a_misspelt_counter_on_a_device_without_counters():
    options = ["--counters", "Wavefronts,VALUInstz,dram__bytes_read.sum"]
    said = scenario("kernels", 1, options=options, env=STUB).only(
        "counter-unknown", "counter-unavailable"
    )
    assert "no such counter: VALUInstz (the nearest is VALUInsts)." in said


def test_a_filter_is_not_blamed_for_a_kernel_that_it_let_through():
    scenario("user_event", "never", "return", options=["--kernels", "beta"]).only("cut-short")
