"""Temporary directories, which a forked child must leave to its parent."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from pathlib import Path


def remove_if_owner(directory: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(directory, ignore_errors=True)


def directory_for(user: object) -> Path:
    """A new private directory, which lasts until `user` is collected or Python exits."""
    directory = Path(tempfile.mkdtemp(prefix="gputap-"))
    weakref.finalize(user, remove_if_owner, directory, os.getpid())
    return directory
