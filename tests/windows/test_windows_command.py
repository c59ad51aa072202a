"""The zip, and the subcommands other than `run`."""

import json
import re
import shlex
import shutil
import sqlite3
from pathlib import Path

import pytest
from wine_harness import (
    KHRONOS_KEY,
    ORDINARY_USER,
    PLAIN,
    SCENARIOS,
    batch,
    gputap,
    installed,
    on_windows,
    prefix,
    profile,
    registered,
    scenario,
    wine,
)

import harness
from harness import GPUTAP, SOURCE, Report, execute, in_namespaces, mode_of, result_files, script

SAMPLES = sorted((SOURCE / "tests/samples").glob("*/*.gtap"))
SYSTEM_DLLS = {"advapi32", "api-ms-win-core-synch-l1-2-0", "kernel32", "msvcrt", "ntdll"}
VARIABLES_KEY = r"HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Environment"


def headers_of(path):
    return execute("x86_64-w64-mingw32-objdump", "-p", path).stdout


def test_the_zip_needs_only_system_dlls_and_has_its_licences():
    top = installed().parent.parent
    files = [installed(), *top.glob("lib/*.dll")]
    assert len(files) == 5
    for path in files:
        imports = set(re.findall(r"DLL Name: (.*)\.dll", headers_of(path)))
        of_command = {"dbghelp", "user32"} if path == installed() else set()
        assert {name.lower() for name in imports} <= SYSTEM_DLLS | of_command
    notices = {path.parent.name for path in top.glob("share/doc/gputap/bundled/*/copyright")}
    assert notices == {"libiberty", "libmingwex", "sqlite", "utf8proc", "zstd"}


@pytest.mark.parametrize(("name", "folder"), [("opencl", "layer"), ("cupti", "cupti_bridge")])
def test_a_collector_exports_what_it_does_on_linux(name, folder):
    table = headers_of(installed().parent.parent / f"lib/libgputap_{name}.dll").split(
        "Pointer] Table"
    )[1]
    exported = re.findall(r"\[ *\d+\] (\w+)", table.split("\n\n")[0])
    assert set(exported) == set(
        re.findall(r"(\w+);", (SOURCE / folder / "exports.map").read_text())
    )


def with_another_libc(*arguments):
    """Some samples have frames in this machine's own, which only Linux could look into."""
    libc = Path("/usr/lib/x86_64-linux-gnu/libc.so.6")
    if not Path("libc").exists():
        build_id = re.search(r"Build ID: (\w+)", execute("readelf", "-n", libc).stdout)[1]
        script(
            "libc", libc.read_bytes().replace(bytes.fromhex(build_id), bytes(len(build_id) // 2))
        )
    line = f"mount --bind libc {libc}; exec {shlex.join([str(GPUTAP), *arguments])}"
    return in_namespaces(line, "--mount", status=None)


def assert_same(*arguments):
    there = gputap(*arguments, status=None)
    here = with_another_libc(*arguments)
    assert there.returncode == here.returncode
    assert there.stdout.splitlines() == here.stdout.splitlines() != []


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_files_of_linux_give_the_same_reports(sample):
    shutil.copy(sample, "in.gtap")
    for kind in ("text", "json", "csv", "html"):
        assert_same("report", "in.gtap", "--format", kind)


def tables_of(path):
    with sqlite3.connect(path) as database:
        return list(database.iterdump())


def test_files_of_windows_give_the_same_of_everything():
    scenario("every_command", out="a")
    scenario("stuck", "segv", out="b", status=5)
    for name in "ab":
        for kind in ("text", "json", "html"):
            assert_same("report", name, "--format", kind)
        for kind in ("chrome", "csv", "folded", "kineto"):
            assert_same("export", name, "--format", kind)
        assert_same("events", name)
    assert_same("diff", "a", "a", "--format", "json")
    assert_same("kernel", "a", "alpha")
    for system, run in (("there", gputap), ("here", harness.gputap)):
        run("merge", "a", "b", "-o", f"{system}.gtap")
        run("export", "a", "-o", f"{system}.pftrace")
        run("export", "a", "-o", f"{system}.db")
    assert Path("there.gtap").read_bytes() == Path("here.gtap").read_bytes()
    assert Path("there.pftrace").read_bytes() == Path("here.pftrace").read_bytes()
    assert tables_of("there.db") == tables_of("here.db")


@pytest.mark.parametrize(
    "place", ["Мои файлы/結果 🙂", "/".join(["long" * 20] * 4)], ids=["letters", "long"]
)
def test_paths_may_have_spaces_any_alphabet_and_any_length(place):
    typed = place.replace("/", "\\")
    gputap("run", "-o", typed + r"\out", "--", SCENARIOS, "kernels", 4, env=ORDINARY_USER)
    gputap("merge", typed + r"\OUT\*.gtap", "-o", typed + r"\все.gtap")
    gputap("export", on_windows(f"{place}/все.gtap"), "-o", typed + r"\表.db")
    gputap("report", typed + "\\out\\", "-o", typed + r"\отчёт.html")
    gputap("diff", typed + r"\out", typed + r"\все.gtap")
    assert Report(f"{place}/все.gtap").kernels == {"alpha": 4}
    with sqlite3.connect(f"{place}/表.db") as database:
        assert database.execute("SELECT count(*) FROM kernels").fetchone() == (4,)
    assert {path.name for path in Path(place).iterdir()} == {
        "out",
        "все.gtap",
        "表.db",
        "отчёт.html",
    }


def test_results_and_their_reports_are_private_unless_that_is_lifted():
    scenario("kernels", 1)
    gputap("report", "out", "-o", "report.html")
    assert [mode_of(path) & 7 for path in [*Path("out").iterdir(), "report.html"]] == [0] * 3
    scenario("kernels", 1, out="shared", options=["--readable-by", "all"])
    assert [mode_of(path) & 6 for path in Path("shared").iterdir()] == [4] * 2


def test_an_output_replaces_a_report_and_never_results():
    scenario("kernels", 1)
    before = result_files()[0].read_bytes()
    assert "never overwrites" in gputap("report", "out", "-o", result_files()[0], status=1).stderr
    assert result_files()[0].read_bytes() == before
    Path("report.json").write_text("old")
    gputap("report", "out", "-o", "report.json")
    assert json.loads(Path("report.json").read_text())["kernels"][0]["count"] == 1
    gputap("report", "out", "-o", "NUL")
    assert "No such file" in gputap("report", "out", "-o", r"Q:\report.txt", status=1).stderr


def test_a_local_settings_file_cannot_lead_out_of_its_directory():
    for place in (r"..\up", r"C:\new", r"\new", "Z:..", r"\\.\C:\new"):
        Path("gputap.conf").write_text(f"output = {place}\r\n")
        assert "ignored output" in gputap("env").stderr
    Path("gputap.conf").write_text("\ufeffoutput = runs\\first\r\n")
    assert f"GPUTAP_OUTPUT=Z:{Path.cwd()}/runs/first\n" in gputap("env").stdout


@pytest.mark.parametrize("out", ["plain", "a b & (c) 100% ^"])
def test_the_batch_file_of_env_turns_recording_on(out):
    Path("on.cmd").write_text(gputap("env", "-o", out.replace("%", "%%")).stdout)
    batch("call on.cmd", f"{SCENARIOS} kernels 6", env=ORDINARY_USER)
    assert Report(out).kernels == {"alpha": 6}


def test_env_for_powershell_is_ascii_and_expands_nothing():
    lines = gputap("env", "--format", "powershell", "-o", "C:/$a`b Ж").stdout
    assert lines.isascii()
    assert '$env:GPUTAP_OUTPUT = "C:/`$a``b $([char]::ConvertFromUtf32(0x416))"' in lines


def test_the_batch_file_of_env_switches_to_utf8_for_other_alphabets():
    """Only its text is checked: Wine's cmd reads every batch file in one code page."""
    assert re.search(
        "(?s)chcp 65001.*OUTPUT=C:/Мои.*chcp %OLD", gputap("env", "-o", "C:/Мои").stdout
    )


def test_env_needs_the_collectors():
    Path("bin").mkdir()
    shutil.copy(installed(), "bin")
    assert "no collector" in wine("bin/gputap.exe", "env", status=1).stderr


def doctor(**options):
    checks = json.loads(gputap("doctor", "--format", "json", **options).stdout)["checks"]
    return {check["name"]: check for check in checks if check["area"] != "cuda"}


def test_the_doctor_names_the_elevated_prompt_and_then_profiles_a_kernel():
    checks = doctor(status=1)
    assert [name for name, check in checks.items() if check["status"] == "error"] == ["prompt"]
    assert checks["platform"]["detail"].startswith("Intel(R) OpenCL")
    assert "under Wine" in checks["system"]["detail"]
    with registered():
        assert doctor()["trial"]["detail"].startswith("profiled a kernel")
    assert list(Path().iterdir()) == []


def registry():
    return [wine("reg", "query", key, "/s").stdout for key in (KHRONOS_KEY, VARIABLES_KEY)]


def test_system_is_dormant_until_asked_and_leaves_nothing_behind():
    before = registry()
    gputap("system", "status", status=1)
    with registered():
        gputap("system", "install")
        assert "missing" not in gputap("system", "status").stdout
        assert wine(SCENARIOS, "kernels", 2).stderr == ""
        assert list(Path().iterdir()) == []
        wine(SCENARIOS, "kernels", 2, env={"GPUTAP_OUTPUT": "out"})
    assert Report("out").kernels == {"alpha": 2}
    assert registry() == before
    assert not (prefix() / "drive_c/Program Files/gputap").exists()


def test_the_systems_settings_select_programs():
    settings = prefix() / "drive_c/Program Files/gputap/gputap.conf"
    with registered():
        for program, count in (
            ("other", 1),
            ("scenarios", 2),
            ("SCENARIOS.EXE", 4),
            (SCENARIOS.upper(), 8),
        ):
            settings.write_text(
                f"system-programs = {program}\nsystem-output = {on_windows('out')}\n"
            )
            wine(SCENARIOS, "kernels", count)
        settings.unlink()
    assert Report("out").kernels == {"alpha": 14}


def test_system_mends_an_old_copy_and_keeps_another_tools_variable():
    taken = (VARIABLES_KEY, "/v", "NVTX_INJECTION64_PATH", "/f")
    wine("reg", "add", *taken, "/d", r"C:\other.dll")
    with registered():
        (prefix() / "drive_c/Program Files/gputap/system/libgputap_opencl.dll").write_text("old")
        assert "outdated" in gputap("system", "status", status=1).stdout
        assert "names another tool" in gputap("system", "install").stdout
    assert r"C:\other.dll" in registry()[1]
    wine("reg", "delete", *taken)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("run --apis opencl,hsa x", "HSA"),
        ("run --counters basic x", "hardware counters"),
        ("run --sample 100 x", "sampling"),
        ("run --opencl-loader system x", "choosing an OpenCL loader"),
        ("run --replay x", "hardware counters"),
        ("counters", "hardware counters"),
        ("rcprof -t x", "rcprof's flags"),
        ("env --format docker", "containers"),
        ("export x --format parquet -o y", "Python package"),
        ("system status --root .", "--root"),
    ],
)
def test_what_is_left_out_is_refused_by_name(arguments, named):
    done = gputap(*arguments.split(), status=None)
    first = done.stderr.splitlines()[0]
    assert done.returncode
    assert named in first
    assert "Windows" in first


def test_no_samples_may_be_asked_for():
    assert profile(PLAIN, "words", options=["--sample", "0"]).codes == ["no-gpu-api"]
