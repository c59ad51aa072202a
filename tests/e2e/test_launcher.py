"""`gputap run` launches as a shell would."""

import os
import signal
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    SANITIZERS,
    SCENARIOS,
    Report,
    copy_of_gputap,
    execute,
    gputap,
    in_terminal,
    install,
    is_alive,
    profile,
    scenario,
    script,
    started,
    wait_until,
    without_root_powers,
)

COUNTS_SIGNALS = """
import os, signal, sys, time
got = []
signal.signal(int(sys.argv[1]), lambda *_: got.append(1))
print("ready", os.getpid(), flush=True)
while not got:
    time.sleep(0.01)
time.sleep(0.5)
print("got", len(got))
"""


def test_arguments_and_directory_arrive_byte_for_byte():
    words = ["2 1 1", "", "'", '"', "$HOME", "a\nb", "--help", "-o", b"\xff\xfe", "=1+1"]
    report = scenario("echoes", *words)
    assert report.done.stdout == execute(SCENARIOS, "echoes", *words).stdout
    assert report["processes"][0]["argv"][2:] == [*words[:-2], "\ufffd\ufffd", "=1+1"]
    assert report.kernels == {"beta": 1}


def test_the_streams_are_the_command_s_own():
    done = gputap(
        "run", "-o", "out", "sh", "-c", "cat; echo oops >&2; ls /proc/$$/fd", input="hello\n"
    )
    assert done.stdout == execute("sh", "-c", "cat; ls /proc/$$/fd", input="hello\n").stdout
    assert done.stderr.startswith("oops\ngputap: ")


def test_closed_streams_stay_closed():
    execute(
        "sh",
        "-c",
        f"{GPUTAP} run -o out sh -c 'test ! -e /proc/$$/fd/0 -a ! -e /proc/$$/fd/2' <&- 2>&-",
    )


def test_blocked_and_ignored_signals_are_inherited():
    def prepare():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

    command = ["grep", "^Sig[BI]", "/proc/self/status"]
    assert (
        gputap("run", "-o", "out", *command, preexec_fn=prepare).stdout
        == execute(*command, preexec_fn=prepare).stdout
    )


@pytest.mark.parametrize("status", [0, 1, 42, 125, 255])
def test_the_exit_status_is_the_command_s(status):
    assert profile("sh", "-c", f"exit {status}", status=status)["launches"][0]["status"] == status


def test_a_script_without_a_first_line_goes_to_the_shell():
    assert profile(script("plain", 'echo "$1"\n'), "a b").done.stdout == "a b\n"


def test_path_is_searched_past_a_file_that_may_not_be_run():
    for directory, mode in (("first", 0o644), ("second", 0o755)):
        Path(directory).mkdir()
        script(f"{directory}/tool", f"#!/bin/sh\necho {directory}\n", mode)
    assert profile("tool", env={"PATH": "first:second"}).done.stdout == "second\n"


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_arrives_once(launcher, send, number):
    with started(*launcher, "/usr/bin/python3", "-c", COUNTS_SIGNALS, int(number)) as process:
        send(process.pid, number)
        assert process.stdout.readline() == "got 1\n"
        assert process.wait() == 0


def test_a_signal_to_the_group_in_the_command_s_first_moments_arrives_once(launcher):
    line = "trap 'echo got' USR1; (trap '' USR1; kill -USR1 0); sleep 0.1"
    run = f'setsid -w {" ".join(launcher)}$i sh -c "$0"'
    count = 3 if SANITIZERS else 30
    crowd = f"for i in $(seq {count}); do {run} & done; wait"
    assert execute("sh", "-c", crowd, line).stdout.count("got\n") == count


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGABRT])
def test_a_handler_that_raises_again_runs_once(number):
    with started(GPUTAP, "run", "-o", "out", SCENARIOS, "handler", int(number)) as process:
        os.kill(process.pid, number)
        assert process.stdout.read() == "handled\n"
        assert process.wait() == 128 + number
    assert Report("out").kernels == {"alpha": 1}


def test_ctrl_c_gives_a_summary_and_ends_a_shell_s_loop():
    loop = f"for i in 1 2; do {GPUTAP} run -o out {SCENARIOS} kernels 5 finish pause; done; echo went on"
    output, status = in_terminal("bash", "-c", loop, keys=[("ready", "\x03")])
    assert os.WTERMSIG(status) == signal.SIGINT
    assert output.count("ready") == 1
    assert "alpha" in output
    assert "SIGINT from the keyboard" in Report("out").only("program-stopped")


def test_killing_the_launcher_kills_the_command_and_the_next_run_works():
    gone = {"TMPDIR": "/nowhere"}
    with started(
        GPUTAP, "run", "-o", "out", SCENARIOS, "kernels", 3, "finish", "pause", env=gone
    ) as process:
        process.kill()
        wait_until(lambda: not is_alive(process.ready_pid))
    assert Report("out").kernels == {"alpha": 3}
    assert scenario("kernels", 5, env=gone).kernels == {"alpha": 5}


def test_work_in_children_of_a_wrapper_script_is_profiled():
    report = profile(
        script(
            "wrapper", f"#!/bin/sh\ncd /\n{SCENARIOS} kernels 2 &\n{SCENARIOS} kernels 3\nwait\n"
        )
    )
    assert (report.kernels, len(report["processes"])) == ({"alpha": 5}, 2)
    report.only()


def test_children_that_outlive_the_command_go_on_recording():
    line = f"{SCENARIOS} kernels 4 finish pause >log 2>&1 & while ! grep -q ready log; do sleep 0.05; done"
    report = profile("sh", "-c", line)
    pid = report["processes"][0]["pid"]
    try:
        assert "still running and recording" in report.done.stderr
        assert (report["processes"][0]["state"], report.kernels) == ("running", {"alpha": 4})
        report.only("still-running")
    finally:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_alive(pid))
    Report("out").only()


def test_orphans_are_reaped():
    line = "(true &); (true &); sleep 0.5; for p in $(cat /proc/$PPID/task/*/children); do cat /proc/$p/stat; done"
    assert ") Z " not in profile("sh", "-c", line).done.stdout


def test_two_runs_at_once_are_independent():
    run = f"{GPUTAP} run -o out"
    done = execute(
        "sh",
        "-c",
        f"{run} --launch-count 3 {SCENARIOS} bursts 2>a & {run} --kernels beta {SCENARIOS} bursts 2>b; wait",
    )
    assert done.stderr == ""
    assert "alpha" in Path("a").read_text()
    assert "alpha" not in Path("b").read_text()
    runs = Report("out", "--run", "all")["runs"]
    assert sorted(sum(Report("out", "--run", run).kernels.values()) for run in runs) == [3, 20]


def test_each_run_gets_a_new_directory_by_default():
    for _ in range(2):
        assert (
            "Next: `gputap report gputap-scenarios-"
            in gputap("run", SCENARIOS, "kernels", 1).stderr
        )
    assert [Report(path).kernels for path in Path().glob("gputap-scenarios-*")] == [
        {"alpha": 1}
    ] * 2


@pytest.mark.parametrize("home", [None, "/nowhere"])
def test_a_read_only_directory_without_home_or_tmpdir(home):
    Path("read-only").mkdir(mode=0o555)
    command = [
        *without_root_powers(),
        GPUTAP,
        "run",
        "-o",
        Path("out").resolve(),
        SCENARIOS,
        "kernels",
        2,
    ]
    execute(*command, cwd="read-only", env={"HOME": home, "TMPDIR": home})
    assert Report("out").kernels == {"alpha": 2}


def test_an_unwritable_output_is_refused_before_launch():
    Path("locked").mkdir(mode=0o555)
    script("a-file", "")
    for output in ("locked", "locked/below", "a-file"):
        done = execute(
            *without_root_powers(), GPUTAP, "run", "-o", output, "echo", "started", status=125
        )
        assert "[output-unwritable]" in done.stderr
        assert done.stdout == ""


def test_require_kernels():
    required = ["--require-kernels"]
    scenario("kernels", 1, options=required)
    profile("true", options=required, status=1)
    profile("sh", "-c", "exit 3", options=required, status=3)


def test_quiet_prints_only_diagnoses():
    assert scenario("kernels", 1, options=["-q"]).done.stderr == ""
    assert "[no-gpu-api]" in profile("true", options=["-q"]).done.stderr


def test_ranks_started_together_are_one_run():
    ranks = "".join(
        f"OMPI_COMM_WORLD_RANK={rank} {GPUTAP} run -o out {SCENARIOS} kernels {rank + 1} & "
        for rank in range(4)
    )
    assert execute("sh", "-c", ranks + "wait").stderr.count("\n") == 1
    report = Report("out", "--by", "process")
    assert {row["rank"]: row["count"] for row in report["kernels"]} == {0: 1, 1: 2, 2: 3, 3: 4}


def test_idle_ranks_are_normal():
    for rank in range(4):
        scenario(
            *(["kernels", 2] if rank % 2 else ["no_opencl", "return"]),
            env={"OMPI_COMM_WORLD_RANK": rank},
        )
    report = Report("out")
    assert [process["rank"] for process in report["processes"]] == [1, 3]
    report.only()


def test_env_turns_recording_on_from_a_moved_installation():
    install("prefix")
    moved = Path("prefix").rename("it's moved").resolve()
    line = 'eval "$("$0" env -o "my \\$out" --launch-count 2)"; cd /; "$1" kernels 5'
    execute("sh", "-ec", line, moved / "bin/gputap", SCENARIOS)
    assert Report("my $out").kernels == {"alpha": 2}
    installed = {path.name for path in moved.rglob("*.so")}
    assert all(name.startswith("libgputap_") for name in installed)


def test_a_path_that_the_loader_would_split_is_refused():
    done = execute(copy_of_gputap("a:b"), "run", "-o", "out", "true", status=125)
    assert "holds ':'" in done.stderr
