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


def _take_flag(words: list[str], *spellings: str) -> str | None:
    """Removes each use of a flag, and returns the last one's value."""
    value = None
    at = 0
    while at < len(words) and words[at] != "--":
        joined = [name + "=" * name.startswith("--") for name in spellings]
        prefix = next(filter(words[at].startswith, joined), None)
        if words[at] in spellings and at + 1 < len(words):
            value = words[at + 1]
            del words[at : at + 2]
        elif prefix:
            value = words.pop(at)[len(prefix) :]
        else:
            at += 1
    return value


def _export_if_parquet(words: list[str]) -> None:
    """It is the one format that the native command does not write. Mistakes are left to that."""
    form, output = _take_flag(words, "--format"), _take_flag(words, "--output", "-o")
    if not output or output == "-" or {"-h", "--help"} & set(words):
        return
    if form == "parquet" or (form is None and output.endswith(".parquet")):
        from gputap import parquet

        # An exception removes the unfinished files.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda caught, _: sys.exit(128 + caught))
        parquet.run_as_command(words, Path(os.path.expanduser(output)))
        sys.exit()


def main() -> None:
    if sys.argv[1:2] == ["export"]:
        _export_if_parquet(sys.argv[2:])
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(COMMAND, [str(COMMAND), *sys.argv[1:]], _first_environment())


if __name__ == "__main__":
    main()
