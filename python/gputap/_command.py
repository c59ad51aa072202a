"""Runs the gputap command, which does all the recording and reading."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

COMMAND = Path(__file__).parent / "native" / "bin" / "gputap"


class Error(Exception):
    """gputap could not do what was asked. The message says why."""


def failure(status: int, messages: bytes) -> Error:
    text = messages.decode(errors="replace").strip().removeprefix("gputap: ")
    return Error(text or f"{COMMAND} ended with status {status}")


def run(*arguments: str | os.PathLike[str]) -> bytes:
    """Returns the command's standard output."""
    done = subprocess.run(
        [COMMAND, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode:
        raise failure(done.returncode, done.stderr)
    return done.stdout
