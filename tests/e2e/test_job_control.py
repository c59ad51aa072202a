"""A profiled job stops and continues when the bare command would."""

import os
import signal
from pathlib import Path

import pytest

from harness import in_terminal, started, state_of, wait_until

# Stops only once the named file is there, as an editor first gives the terminal back.
TIDIES_FIRST = """
import os, signal, sys, time
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP])
print("ready", os.getpid(), flush=True)
while signal.sigwait([signal.SIGTSTP]):
    print("asked", flush=True)
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.01)
    os.remove(sys.argv[1])
    print("asked again" if signal.SIGTSTP in signal.sigpending() else "stopping", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
    print("continued", flush=True)
"""
SLEEPS = "echo ready $$; exec sleep 100"


def is_stopped(pid):
    return state_of(pid) == "T"


def stop_signal_of(process):
    wait_until(lambda: is_stopped(process.pid))
    return os.WSTOPSIG(os.waitpid(process.pid, os.WUNTRACED)[1])


def wait_until_asleep(pid):
    """It and its descendants have then dealt with the last SIGCONT."""
    wait_until(lambda: state_of(pid) == "S")
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        wait_until_asleep(child)


def in_shell(*keys):
    env = {"PS1": "$ ", "HISTFILE": ""}
    return in_terminal("bash", "--norc", "-i", columns=500, env=env, keys=keys)[0]


def test_the_command_has_the_terminal_and_ctrl_z(launcher):
    command = "sh -c 'echo sum=$((1+1)); read x </dev/tty; echo got $x; exit 7'"
    output = in_shell(
        ("$ ", f"{' '.join(launcher)} {command}\n"),
        ("sum=2", "\x1a"),
        ("Stopped", "fg; echo status $?; exit\n"),
        ("got $x", "typed\n"),
    )
    assert "got typed" in output
    assert "status 7" in output


def test_a_background_job_stops_to_read_the_terminal(launcher):
    command = "sh -c 'read x </dev/tty; echo got $x'"
    output = in_shell(
        ("$ ", f"{' '.join(launcher)} {command} & wait $!; echo waited=$?\n"),
        (f"waited={128 + signal.SIGTTIN}", "fg; exit\n"),
        ("got $x", "typed\n"),
    )
    assert "got typed" in output


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_the_job_stops_after_the_command_has(launcher, send, tmp_path):
    tidied = tmp_path / "tidied"
    with started(*launcher, "/usr/bin/python3", "-c", TIDIES_FIRST, tidied) as process:
        for _ in range(3):
            wait_until_asleep(process.pid)
            send(process.pid, signal.SIGTSTP)
            assert process.stdout.readline() == "asked\n"
            assert not is_stopped(process.pid)
            tidied.touch()
            assert stop_signal_of(process) == signal.SIGTSTP
            assert is_stopped(process.ready_pid)
            assert process.stdout.readline() == "stopping\n"
            send(process.pid, signal.SIGCONT)
            assert process.stdout.readline() == "continued\n"


def test_a_command_that_ignores_ctrl_z_runs_to_its_end(launcher):
    line = "trap '' TSTP; echo ready $$; until test -e end; do sleep 0.02; done; exit 7"
    with started(*launcher, "sh", "-c", line) as process:
        os.killpg(process.pid, signal.SIGTSTP)
        Path("end").touch()
        wait_until(lambda: state_of(process.pid) in "TZ")
        assert process.poll() == 7


def test_a_command_in_a_group_of_its_own_stops_with_its_children(launcher):
    with started(*launcher, "timeout", "100", "sh", "-c", SLEEPS) as process:
        os.killpg(process.pid, signal.SIGTSTP)
        assert stop_signal_of(process) == signal.SIGTSTP
        wait_until(lambda: is_stopped(process.ready_pid))
        os.killpg(process.pid, signal.SIGCONT)
        wait_until(lambda: not is_stopped(process.ready_pid))
        process.terminate()
        process.wait()


def test_stopping_the_command_alone_leaves_the_launcher_running(launcher):
    with started(*launcher, "sh", "-c", SLEEPS) as process:
        os.kill(process.ready_pid, signal.SIGSTOP)
        wait_until(lambda: is_stopped(process.ready_pid))
        os.kill(process.ready_pid, signal.SIGKILL)
        wait_until(lambda: state_of(process.pid) in "TZ")
        assert process.poll() > 0
