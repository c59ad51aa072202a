"""The record layouts of every CUPTI release that NVIDIA publishes on PyPI."""

import os
import sys
from pathlib import Path

import pytest

from cuda_harness import assert_layouts_agree
from harness import execute

RELEASES = {
    "-cu11": ["11.7", "11.8"],
    "-cu12": [f"12.{minor}" for minor in (0, 1, 2, 3, 4, 5, 6, 8, 9)],
    "": [f"13.{minor}" for minor in range(6)],
}


@pytest.mark.parametrize(
    ("suffix", "release"),
    [(suffix, each) for suffix, releases in RELEASES.items() for each in releases],
)
def test_layouts(suffix, release):
    target = Path(os.environ["TEST_RUNTIMES"], f"cupti-{release}")
    if not target.exists():
        packages = [f"nvidia-cuda-{part}{suffix}=={release}.*" for part in ("cupti", "runtime")]
        execute(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, *packages)
    includes = [next(target.rglob(name)).parent for name in ("cupti_activity.h", "cuda.h")]
    # The runtime's wheel lacks a few of the compiler's headers, which define no record.
    checked = assert_layouts_agree(*includes, Path("/usr/local/cuda/include"))
    assert ("Kernel", 6) in checked  # what CUDA 11.2 to 11.5 deliver
