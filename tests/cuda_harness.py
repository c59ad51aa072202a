"""Runs CUDA programs over the stand-in driver, and checks the bridge's declarations."""

import os
import re
from pathlib import Path

import pytest

from harness import BUILD, INCLUDES, LAYER, SOURCE, execute, profile

DIRECTORY = BUILD / "tests/cuda"
CUDA_SCENARIOS = DIRECTORY / "cuda_scenarios"
NVTX_SCENARIOS = DIRECTORY / "nvtx_scenarios"
BRIDGE = LAYER.with_name("libgputap_cupti.so")
needs_toolkit = pytest.mark.skipif(
    not CUDA_SCENARIOS.exists() and not os.environ.get("CI"), reason="needs the CUDA 13 toolkit"
)

# The oldest of each kind that CUDA 11.2 and later can deliver.
OLDEST = {"Kernel": 5, "Memcpy": 4, "MemcpyPtoP": 3, "Memset": 3, "Memory": 2}


def found_by_cmake(name):
    return Path(re.search(rf"{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1])


def driver(**changes):
    return {
        "LD_LIBRARY_PATH": f"{DIRECTORY}/cupti:{DIRECTORY}",
        "STUB_REAL_CUPTI": found_by_cmake("CUPTI_LIBRARY"),
        **changes,
    }


def release(name):
    """The variable with which the stand-in behaves as that CUPTI does."""
    older = {"12.4": 22, "12.8": 26, "12.9": 28}
    number = older.get(name) or "".join(f"{int(part):02}" for part in name.split("."))
    return {"STUB_CUPTI_VERSION": number}


def cuda_scenario(*arguments, env=None, **keywords):
    return profile(CUDA_SCENARIOS, *arguments, env=driver(**(env or {})), **keywords)


def act(words, **keywords):
    """Profiles the program that tests/cuda/acts.c makes of these words."""
    return cuda_scenario("acts", *words.split(), **keywords)


def run_script(words, init="init", **keywords):
    """The same for tests/cuda/script.c."""
    return cuda_scenario("script", *init.split(), *words.split(), **keywords)


def assert_layouts_agree(*includes, compiler=("cc",)):
    text = "".join(
        path.read_text(errors="replace") for path in includes[0].glob("cupti_activity*.h")
    )
    structs = {
        (kind, int(number))
        for kind, number in re.findall(rf"\}}\s*CUpti_Activity({'|'.join(OLDEST)})(\d+);", text)
    }
    checked = sorted((kind, number) for kind, number in structs if number >= OLDEST[kind])
    assert {kind for kind, _ in checked} == OLDEST.keys()
    Path("structs.h").write_text(
        "".join(
            f"CHECK_{kind.upper()}(CUpti_Activity{kind}{number});\n" for kind, number in checked
        )
    )
    Path("string").touch()
    execute(
        *compiler,
        SOURCE / "tests/cuda/check_layouts.c",
        "-c",
        *INCLUDES,
        "-I.",
        *(f"-isystem{path}" for path in includes),
    )
    return checked
