"""Profiles OpenCL, HIP and CUDA work from Python. Import it before the first GPU call.

import gputap

with gputap.profile() as p:
    train()
print(p)      # the verdict, and what to fix
p.kernels     # a DataFrame, with a row for each launch
"""

from __future__ import annotations

from typing import Any

from gputap import _cells, _command
from gputap._block import profile
from gputap._command import Error, ProfileWarning
from gputap._profile import Counts, Diagnosis, Finding, Profile, Verdict
from gputap._profile import open as open
from gputap._ranges import mark
from gputap._ranges import range as range
from gputap._setup import ImportedTooLate

# `open` and `range` are left out, since `from gputap import *` would hide Python's own.
__all__ = [
    "Counts",
    "Diagnosis",
    "Error",
    "Finding",
    "ImportedTooLate",
    "Profile",
    "ProfileWarning",
    "Verdict",
    "mark",
    "profile",
]

__version__: str


def __getattr__(name: str) -> str:
    if name == "__version__":
        return _command.run("--version").decode().split()[-1]
    raise AttributeError(f"module 'gputap' has no attribute {name!r}")


def load_ipython_extension(shell: Any) -> None:
    from gputap._magic import profile_cell

    shell.register_magic_function(profile_cell, "cell", "gputap")


if _shell := _cells.running_shell():
    load_ipython_extension(_shell)
