"""Runs the gputap command, which does all the recording and reading."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

COMMAND = Path(__file__).absolute().parent / "native" / "bin" / "gputap"


class Error(Exception):
    """gputap could not do what was asked. The message says why."""


class ProfileWarning(UserWarning):
    """A profile is empty or partial. The message has the cause and the remedy."""


def message_in(output: bytes) -> str:
    return output.decode(errors="replace").strip().removeprefix("gputap: ")


def failure(status: int, messages: bytes) -> Error:
    return Error(message_in(messages) or f"{COMMAND} ended with status {status}")


def execute(*arguments: str | os.PathLike[str]) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(
        [COMMAND, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode:
        raise failure(done.returncode, done.stderr)
    return done


def run(*arguments: str | os.PathLike[str]) -> bytes:
    """Returns the command's standard output."""
    return execute(*arguments).stdout
