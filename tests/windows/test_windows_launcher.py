"""`gputap run`: what the command gets, how it ends, and why nothing was recorded."""

import os
import random
import shutil
import signal
from pathlib import Path

import pytest
from wine_harness import (
    BUILD,
    INTEL,
    OLD_LOADER,
    ORDINARY_USER,
    PLAIN,
    PROGRAMS,
    SCENARIOS,
    batch,
    gputap,
    installed,
    prefix,
    profile,
    registered,
    scenario,
    wine,
)

from harness import Report, execute, started


def after(key, output):
    return [
        line.removeprefix(key + " ") for line in output.splitlines() if line.startswith(key + " ")
    ]


@pytest.mark.parametrize(
    "line", [r'a  "b  c"   d\\"e f" ""', r'/x:"C:\My Files\" KEY="a ""b"" c"', r"*.c a\b -o --"]
)
def test_the_command_gets_its_line_as_it_was_typed(line):
    done = batch(f'"%GPUTAP%" run -q -o "a b" --kernels "x""y" {PLAIN} line {line}')
    assert after("line", done.stdout) == [line]


def test_the_recorded_words_are_those_that_the_program_got():
    generator = random.Random(21)
    words = [
        "".join(generator.choices('ab \\"\t*%^&', k=generator.randrange(6))) for _ in range(200)
    ]
    report = profile(PLAIN, "words", *words)
    assert after("word", report.done.stdout) == words
    assert report["launches"][0]["argv"][2:] == words


def test_a_remedy_can_be_pasted_into_cmd():
    words = ["a b", 'say "&" twice', "C:\\dir with space\\", "x&y", "", "a|b>c"]
    said = profile(PLAIN, "exits", 1, *words, status=1).only("no-gpu-api", "program-failed")
    command = said.split("--passthrough -- ")[1].split("`")[0]
    assert (
        after("word", batch(command.replace(" exits 1 ", " words ").replace("/", "\\")).stdout)
        == words
    )


def test_flags_in_the_style_of_windows_lose_their_secrets():
    profile(
        PLAIN, "words", "/password:hunter2", "/Token", "hunter3", "-ApiKey:hunter4", "/user:bob"
    )
    stored = b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert b"hunter" not in stored
    assert b"/user:bob" in stored


@pytest.mark.parametrize("code", [0, 3, 139, 300, -1])
def test_the_whole_exit_code_is_passed_on(code):
    done = batch(
        f'"%GPUTAP%" run -o out -- {PLAIN} exits {code}', "echo code %errorlevel%", status=None
    )
    assert after("code", done.stdout) == [str(code)]
    said = Report("out").only("no-gpu-api", *["program-failed"] * bool(code))
    assert not code or f"exited with status {code}.\n" in said


@pytest.mark.parametrize(
    ("code", "name"),
    [
        (0xC0000094, "an integer division by zero"),
        (0xE06D7363, "an unhandled C++ exception"),
        (0xC0001234, "an exception"),
    ],
)
def test_a_crash_is_told_with_its_exception(code, name):
    report = profile(PLAIN, "raises", code, status=code & 255)
    assert f"killed by {name} (0x{code:08X})" in report.only("program-crashed")
    assert report["launches"][0]["status"] == code


def test_input_and_output_pass_through():
    assert profile(PLAIN, "copies_input", input="one\ntwo\n").done.stdout == "one\ntwo\n"


def test_a_batch_file_and_its_children_are_recorded():
    Path("two runs.bat").write_text(
        f"@{SCENARIOS} kernels %1\n@{SCENARIOS} kernels 2\n@exit /b 7\n"
    )
    report = profile("two runs", 5, env=ORDINARY_USER, status=7)
    assert report.kernels == {"alpha": 7}
    assert len(report["processes"]) == 2


@pytest.mark.parametrize(("how", "status"), [("waits", 5), ("ignores", 0)])
def test_a_child_that_crashes_is_named(how, status):
    report = profile(
        PLAIN,
        "starts",
        how,
        SCENARIOS,
        "kernels",
        3,
        "finish",
        "segv",
        env=ORDINARY_USER,
        status=status,
    )
    assert "(scenarios.exe) was killed by an access violation" in report.only("program-crashed")
    assert report.kernels == {"alpha": 3}


def test_a_child_that_is_left_running_lives_on():
    with started(
        "wine", installed(), "run", "-o", "out", PLAIN, "starts", "leaves", PLAIN, "ends", "pause"
    ) as launcher:
        assert launcher.wait() == 0
        assert "[still-running]" in gputap("report", "out").stdout
        wine(PLAIN, "terminates", launcher.ready_pid)
    assert "[still-running]" not in gputap("report", "out").stdout


def test_ctrl_c_stops_the_command_and_the_summary_follows():
    command = ["run", "-o", "out", "--", SCENARIOS, "kernels", 9, "finish", "pause"]
    with started("wine", installed(), *command, env=ORDINARY_USER) as launcher:
        os.killpg(launcher.pid, signal.SIGINT)
        summary = launcher.communicate()[1]
    assert "alpha" in summary
    report = Report("out")
    assert report.kernels == {"alpha": 9}
    assert "Ctrl-C" in report.only("program-stopped")


def test_the_command_does_not_outlive_a_killed_launcher():
    with started("wine", installed(), "run", "-o", "out", PLAIN, "ends", "pause") as launcher:
        pid = int(next(Path("out").glob("launcher-*")).name.split("-")[-2])
        wine(PLAIN, "terminates", pid)
        launcher.communicate(timeout=30)  # the command holds these pipes for as long as it lives
    assert "killed by TerminateProcess" in gputap("report", "out").stdout


def test_an_elevated_prompt_is_named_and_its_remedy_works():
    said = profile(SCENARIOS, "kernels", 3).only("collector-not-loaded")
    assert "administrator's rights" in said
    assert "`gputap system install`" in said
    with registered():
        assert profile(SCENARIOS, "kernels", 3, out="again").kernels == {"alpha": 3}


def test_an_old_loader_beside_the_program_is_named():
    shutil.copy(PROGRAMS / "scenarios.exe", ".")
    shutil.copy(OLD_LOADER, ".")
    with registered():
        said = profile("scenarios", "kernels", 3).only("loader-without-layers")
        assert f"loaded Z:{Path.cwd()}/OpenCL.dll, which cannot load layers" in said
        assert "It is used in place of C:/windows/system32/OpenCL.dll, which can" in said
        shutil.copy(INTEL / "OpenCL.dll", ".")
        assert profile("scenarios", "kernels", 3, out="again").kernels == {"alpha": 3}


@pytest.fixture
def system_loader():
    path = prefix() / "drive_c/windows/system32/opencl.dll"
    yield path
    shutil.copy(INTEL / "OpenCL.dll", path)


def test_an_old_loader_of_the_system_is_named(system_loader):
    shutil.copy(OLD_LOADER, system_loader)
    with registered():
        said = profile(SCENARIOS, "kernels", 3).only("loader-without-layers")
        assert "Update the graphics driver" in said
        assert "cannot load layers" in gputap("doctor", status=1).stdout


def test_a_machine_without_a_loader_is_told_to_get_a_driver(system_loader):
    system_loader.unlink()
    said = profile(SCENARIOS, "kernels", 3, env={"WINEPATH": None}, status=0x35).only(
        "missing-library"
    )
    assert "cannot find OpenCL.dll" in said
    assert "graphics driver" in said


def build(*arguments):
    execute("x86_64-w64-mingw32-gcc", *arguments)


@pytest.fixture
def needs_two_dlls():
    Path("inner.c").write_text("int inner(void) { return 0; }")
    Path("outer.c").write_text("int inner(void); int outer(void) { return inner(); }")
    Path("app.c").write_text("int outer(void); int main(void) { return outer(); }")
    build("-shared", "inner.c", "-o", "inner.dll")
    build("-shared", "outer.c", "inner.dll", "-o", "outer.dll")
    build("app.c", "outer.dll", "-o", "app.exe")


@pytest.mark.usefixtures("needs_two_dlls")
@pytest.mark.parametrize(
    "before",
    [[], ["cmd", "/c"], [PLAIN, "exits", 0xC0000135]],
    ids=["alone", "as a child", "gone unseen"],
)
def test_a_missing_dll_is_named_though_another_dll_needs_it(before):
    Path("inner.dll").unlink()
    said = profile(*before, "app", status=0x35).only("missing-library")
    assert "app.exe could not start: Windows cannot find inner.dll." in said


def test_a_status_that_may_be_a_childs_is_not_blamed_on_the_parent():
    said = profile(PLAIN, "exits", 0xC0000135, status=0x35).only("missing-library")
    assert "plain.exe, or a program that it started, could not start" in said


@pytest.mark.usefixtures("needs_two_dlls")
def test_a_damaged_dll_is_named():
    Path("inner.dll").write_text("not a DLL")
    assert "inner.dll is damaged" in profile("app", status=None).only("missing-library")


def test_a_program_of_32_bits_is_named():
    Path("small.c").write_text("int mainCRTStartup(void) { return 0; }")
    execute(
        "clang",
        "--target=i686-w64-mingw32",
        "-nostdlib",
        "-fuse-ld=lld",
        "small.c",
        "-o",
        "small.exe",
    )
    assert "is a 32-bit program" in profile("small", status=None).only("collector-not-loaded")


def test_hip_is_refused_by_name():
    Path("hip.c").write_text("int hipInit(void) { return 0; }")
    Path("app.c").write_text("int hipInit(void); int main(void) { return hipInit(); }")
    build("-shared", "hip.c", "-o", "amdhip64_6.dll")
    build("app.c", "amdhip64_6.dll", "-o", "app.exe")
    assert "uses HIP, which cannot be profiled on Windows" in profile("app").only("hsa-unavailable")


@pytest.mark.parametrize(
    ("name", "status", "code", "cause"),
    [
        ("nothing", 127, "command-not-found", "no directory of PATH"),
        (r"sub\nothing.exe", 127, "command-not-found", "does not exist"),
        (r".\sub", 126, "not-executable", "a directory"),
        ("train.py", 126, "not-executable", "such as python"),
        ("layer.dll", 126, "not-executable", "it is a DLL"),
    ],
)
def test_what_cannot_be_started_is_refused(name, status, code, cause):
    Path("sub").mkdir()
    Path("train.py").write_text("print(1)\n")
    shutil.copy(BUILD / "lib/libgputap_opencl.dll", "layer.dll")
    assert cause in profile(name, status=status).only(code)


def test_a_failed_build_shows_its_log():
    assert "undeclared_name" in scenario("bad_build", "fail", status=1).only(
        "program-failed", "kernel-build-failed"
    )
