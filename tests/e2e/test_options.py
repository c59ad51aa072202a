"""Recording options: what they do, where they come from, and mistakes in them."""

import os
import re
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    by_variable,
    execute,
    gputap,
    result_files,
    scenario,
    script,
)


def bursts(*options, **env):
    return scenario("bursts", options=options, env={**STUB, **env})


@pytest.mark.parametrize(
    ("options", "kernels"),
    [
        (["--kernels", "b*"], {"beta": 20}),
        (["--kernels=nothing, alpha"], {"alpha": 80}),
        (["--kernels", "alpha", "--kernels", "beta"], {"alpha": 80, "beta": 20}),
        (["--exclude-kernels", "al?ha"], {"beta": 20}),
        (["--launch-skip", "95"], {"alpha": 4, "beta": 1}),
        (["--launch-skip", "1", "--launch-count", "4"], {"alpha": 4}),
        (["--kernels", "beta", "--launch-skip", "18"], {"beta": 2}),
    ],
)
def test_launch_filters(options, kernels):
    report = bursts(*options)
    assert report.kernels == kernels
    assert report["commands"]["filtered"] == 100 - sum(kernels.values())
    assert report.calls["clEnqueueNDRangeKernel"] == 100
    report.only()


def test_call_filters_leave_commands_alone():
    report = bursts("--calls", "clEnqueue*,clFinish", "--exclude-calls", "clEnqueue*")
    assert (report.calls, report.kernels) == ({"clFinish": 10}, {"alpha": 80, "beta": 20})


def test_device_only_is_still_crash_safe():
    report = scenario("kernels", 100, "status", "kill", options=["--device-only"], status=137)
    assert (report.calls, report.kernels) == ({}, {"alpha": 100})


def test_delay_and_duration():
    report = scenario("phases", options=["--delay", "1s", "--duration=2000ms"], env=STUB)
    assert (report.kernels, report.calls) == (
        {"beta": 1},
        {"clEnqueueNDRangeKernel": 1, "clFinish": 1},
    )
    assert report["commands"]["filtered"] == 2


def test_an_api_that_is_not_chosen_is_not_loaded():
    assert "`apis` leaves out" in scenario("lingers", options=["--apis", "hsa,cuda"]).only(
        "all-filtered"
    )
    execute(SCENARIOS, "kernels", 1, env={**by_variable("unused"), "GPUTAP_APIS": "cuda"})
    assert not Path("unused").exists()


def test_a_flag_beats_a_variable_which_beats_the_file():
    script("gputap.conf", "launch-count = 1\nkernels = alpha\n")
    assert bursts().kernels == {"alpha": 1}
    assert bursts(GPUTAP_LAUNCH_COUNT=2).kernels == {"alpha": 2}
    assert bursts("--launch-count", "3", GPUTAP_LAUNCH_COUNT=2).kernels == {"alpha": 3}
    assert bursts("--config", script("other", "kernels = beta")).kernels == {"beta": 20}


def test_the_collector_reads_the_file_too():
    script("gputap.conf", "output = from-file\nlaunch-count = 1\n")
    execute(SCENARIOS, "kernels", 3, env={"OPENCL_LAYERS": LAYER})
    assert Report("from-file").kernels == {"alpha": 1}


@pytest.mark.parametrize(
    "text",
    [
        b"kernels = a*,b\r\ndevice-only = yes\r\n",
        b"\xef\xbb\xbfkernels=a*,b\ndevice-only=yes",
        b"\n\n  KERNELS\t=  a*,b  \n\n# a comment\nDevice_Only = yes # another\n\n",
        "kernels\u00a0=\u00a0a*,b\u00a0\ndevice-only = yes\n".encode(),
        b'kernels = "a*,b"\rdevice-only = yes\r',
    ],
)
def test_an_untidy_file_reads_like_a_clean_one(text):
    clean = gputap("env", "--config", script("clean", "kernels = a*,b\ndevice-only = yes\n")).stdout
    assert "GPUTAP_KERNELS='a*,b'" in clean
    assert gputap("env", "--config", script("untidy", text)).stdout == clean


def test_the_sample_file_is_valid_and_has_every_option():
    lines = re.findall(r"(?m)^# (\S+ = .*)", (SOURCE / "config/gputap.conf").read_text())
    exported = gputap("env", "--config", script("all", "\n".join(lines))).stdout
    flags = re.findall(
        r"--([a-z-]+)",
        gputap("run", "--help").stdout.split("Recording options")[1].split("--config")[0],
    )
    assert all(f"GPUTAP_{flag.upper().replace('-', '_')}=" in exported for flag in flags)
    assert {line.split()[0] for line in lines} == set(flags)
    page = (SOURCE / "docs/recording.md").read_text()
    assert [flag for flag in flags if f"`--{flag}" not in page] == []


@pytest.mark.parametrize(
    ("options", "env", "text", "said"),
    [
        (["--kernal", "x"], {}, "", "unknown option --kernal; the nearest is --kernels"),
        (
            ["--apis", "opencl,cudda"],
            {},
            "",
            "--apis: 'cudda' is not one of opencl, hsa, cuda; the nearest is 'cuda'",
        ),
        (["--delay", "1,5s"], {}, "", "--delay: '1,5s' is not a time"),
        (["--launch-skip", "-1"], {}, "", "--launch-skip: '-1' is not a count"),
        (["--by", "proces"], {}, "", "the nearest is 'process'"),
        (["--config", "missing"], {}, "", "missing: No such file"),
        ([], {"GPUTAP_DURATION": "soon"}, "", "GPUTAP_DURATION: 'soon' is not a time"),
        (
            [],
            {"GPUTAP_KERNEL": "x"},
            "",
            "unknown variable GPUTAP_KERNEL; the nearest is GPUTAP_KERNELS",
        ),
        (
            [],
            {},
            "\r\n# x\r\nlaunch-cuont = 1",
            "gputap.conf:3: unknown key 'launch-cuont'; the nearest is 'launch-count'",
        ),
        ([], {}, "device-only = ye", "gputap.conf:1: 'ye' is not one of"),
        ([], {}, "kernels", "gputap.conf:1: expected 'key = value'"),
        ([], {}, 'kernels = "a', "gputap.conf:1: quotes must enclose"),
        ([], {}, "log = yes".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_names_its_place_and_nothing_runs(options, env, text, said):
    script("gputap.conf", text)
    done = gputap("run", *options, "echo", "started", env=env, status=125)
    assert said in done.stderr
    assert done.stdout == ""


def test_without_the_launcher_a_mistake_is_told_and_recording_goes_on():
    done = execute(SCENARIOS, "kernels", 2, env={**by_variable(), "GPUTAP_DELAY": "soon"})
    assert "GPUTAP_DELAY" in done.stderr
    report = Report("out")
    assert report.kernels == {"alpha": 2}
    assert "'soon' is not a time" in report.only("setting-invalid")


def test_log_says_what_the_collector_did():
    said = execute(SCENARIOS, "kernels", 1, env={**by_variable(), "GPUTAP_LOG": 1}).stderr
    assert f"recording to {result_files()[0].resolve()}" in said
    assert "closed; 0 records dropped" in said


def test_help_and_version():
    assert re.fullmatch(r"gputap \d+\.\d+\.\d+\n", gputap("--version").stdout)
    for name in re.findall(r"(?m)^  (\w+)  ", gputap("--help").stdout):
        assert f"Usage: gputap {name}" in gputap(name, "--help").stdout
        assert "Examples:" in gputap("help", name).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["reprot"],
        ["report"],
        ["merge", "."],
        ["report", ".", "--format", "xml"],
        ["env", "x"],
        ["report", "-o"],
    ],
)
def test_wrong_usage_exits_2(arguments):
    assert gputap(*arguments, status=2).stderr


@pytest.mark.parametrize("launcher", [True, False])
def test_placeholders_in_the_output_name(launcher):
    pattern = "%h/%r-%q{CASE}-%q{UNSET}-100%%/%p"
    here = Path("50%p off").resolve()
    here.mkdir()
    run = 'exec "$0" run -o "$2" "$1" kernels 2'
    by_env = 'eval "$("$0" env -o "$2")"; cd /; exec "$1" kernels 2'
    line = "echo pid $$; " + (run if launcher else by_env)
    env = {"CASE": "a %h", "OMPI_COMM_WORLD_RANK": 3}
    output = execute("sh", "-ec", line, GPUTAP, SCENARIOS, pattern, env=env, cwd=here).stdout
    expected = here / os.uname().nodename / "3-a %h-unknown-100%" / output.split()[1]
    assert {path.parent for path in Path.cwd().rglob("*.gtap")} == {expected}
    assert Report(expected).kernels == {"alpha": 2}


@pytest.mark.parametrize("name", ["100%", "%x", "%q", "%q{}", "%q{OPEN"])
def test_a_stray_percent_sign_in_the_output_name(name):
    assert "write %% for the sign" in gputap("run", "-o", name, "true", status=125).stderr


def test_doctor_checks_the_expanded_name():
    assert "profiled a kernel" in gputap("doctor", "-o", "100%%h").stdout
    assert (
        "/proc/x cannot be"
        in gputap("doctor", "-o", "/proc/%q{X}", env={"X": "x"}, status=1).stdout
    )
