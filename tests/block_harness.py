"""Runs Python programs that profile blocks of their own."""

import sys
import textwrap
from pathlib import Path

from harness import GPUTAP, PACKAGE, SANITIZERS, SOURCE, execute, script

PRELUDE = """\
import gputap
import os, signal, subprocess, sys, threading, time
def launch(count=1, wait=True):
    import opencl
    for _ in range(count):
        opencl.enqueue(*opencl.arguments(1))
    if wait:
        opencl.finish()
"""


def variables(**changes):
    """Temporary files go to ./tmp, where a test can see whether any are left."""
    Path("tmp").mkdir(exist_ok=True)
    chosen = {
        "PYTHONPATH": f"{PACKAGE['PYTHONPATH']}:{SOURCE}/tests/python",
        "PYTHONDONTWRITEBYTECODE": 1,
        "TMPDIR": Path("tmp").resolve(),
    }
    if "address" in SANITIZERS:
        chosen["LD_PRELOAD"] = execute("cc", "-print-file-name=libasan.so").stdout.strip()
        chosen["ASAN_OPTIONS"] = "exitcode=98:detect_leaks=0:intercept_tls_get_addr=0"
    return chosen | changes


def run_python(text, *, prelude=PRELUDE, python=sys.executable, under=None, env=None, **keywords):
    """`under` has the options of a `gputap run` to start it with."""
    path = script("program.py", prelude + textwrap.dedent(text), 0o644)
    launcher = [] if under is None else [GPUTAP, "run", *under, "--"]
    return execute(*launcher, python, path, env=variables(**(env or {})), **keywords)


def line_of(text):
    lines = Path("program.py").read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if text in line]
    return number
