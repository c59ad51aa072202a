"""`gputap top`, on a pseudo-terminal whose screen an emulator keeps."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

import pyte
import pytest

from harness import (
    GPUTAP,
    SCENARIOS,
    Report,
    by_variable,
    documented,
    environment,
    execute,
    gputap,
    in_terminal,
    on_path,
    result_files,
    scenario,
    script,
    wait_until,
)

LEAVE_SCREEN = "\033[?1049l"


@contextmanager
def busy_program():
    with subprocess.Popen([SCENARIOS, "forever"], env=environment(by_variable())) as process:
        try:
            wait_until(lambda: result_files() and Report("out").kernels)
            yield
        finally:
            process.kill()


def last_screen(output, columns):
    screen = pyte.Screen(columns, 24)
    pyte.Stream(screen).feed(output.partition(LEAVE_SCREEN)[0])
    return [line.rstrip() for line in screen.display]


@pytest.mark.parametrize("columns", [50, 100])
def test_a_live_screen(columns):
    with busy_program():
        keys = [("alpha", "x"), ("alpha", "q")]
        line = f"stty -g; {GPUTAP} top out --interval 200ms; echo $?; stty -g"
        output, _ = in_terminal("sh", "-c", line, columns=columns, keys=keys)
    lines = last_screen(output, columns)
    assert re.match(r"gputap top .*: 1 process$", lines[0])
    assert [line.split()[0] for line in lines[1:] if line] == [
        "Device",
        "#0",
        "Transfer",
        "device_to_host",
        "Kernel",
        "alpha",
    ]
    assert output.partition(LEAVE_SCREEN)[2].split() == ["0", output.split()[0]]


def test_ctrl_c_gives_the_terminal_back():
    scenario("kernels", 1)
    output, status = in_terminal(GPUTAP, "top", "out", keys=[("nothing is recording", "\x03")])
    assert LEAVE_SCREEN in output
    assert os.WTERMSIG(status) == signal.SIGINT


def test_frames_show_only_their_own_interval():
    with busy_program():
        frames = gputap("top", "out", "-n", 2, "--interval", "300ms").stdout.split("gputap top")[1:]
    assert len(frames) == 2
    launches = float(re.search(r"alpha +([\d,.]+)", frames[1])[1].replace(",", ""))
    copies = float(re.search(r"device_to_host +([\d,.]+)", frames[1])[1].replace(",", ""))
    assert abs(launches - 2 * copies) <= 15
    assert (
        "alpha"
        not in gputap("top", "out", "-n", 2, "--interval", "50ms").stdout.split("gputap top")[2]
    )


@pytest.mark.uninstrumented
def test_the_page_s_commands():
    script("server", f"#!/bin/sh\nexec {SCENARIOS} forever\n")
    line = "trap 'kill $!; wait' EXIT\n" + documented("long-running.md", "--paused")
    said = execute("bash", "-ec", line, env=on_path()).stdout
    assert said.count("gputap top") == 3
    assert "[still-running]" in said
    assert Report("results").kernels["alpha"] > 0


def test_wrong_usage():
    assert "cannot read nowhere" in gputap("top", "nowhere", status=1).stderr
    assert "50ms or more" in gputap("top", ".", "--interval", "1ms", status=2).stderr
