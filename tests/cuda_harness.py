"""Compares the bridge's declarations with a CUPTI release's real headers."""

import re
from pathlib import Path

from harness import SOURCE, compile_c

# The oldest of each kind that CUDA 11.2 and later can deliver.
OLDEST = {"Kernel": 5, "Memcpy": 4, "MemcpyPtoP": 3, "Memset": 3, "Memory": 2}


def assert_layouts_agree(*includes):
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
    compile_c(
        "layouts.o",
        SOURCE / "tests/cuda/check_layouts.c",
        "-c",
        "-I.",
        *(f"-isystem{path}" for path in includes),
    )
    return checked
