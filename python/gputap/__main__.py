"""The `gputap` command of the wheel, and `python -m gputap`."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path

from gputap._command import COMMAND


def _first_environment() -> dict[bytes, bytes]:
    """Python may have added variables since, which a profiled program must not get."""
    entries = Path("/proc/self/environ").read_bytes().split(b"\0")
    pairs = (entry.partition(b"=") for entry in entries)
    return {name: value for name, equals, value in pairs if name and equals}


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(COMMAND, [str(COMMAND), *sys.argv[1:]], _first_environment())


if __name__ == "__main__":
    main()
