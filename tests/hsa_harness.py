"""Runs HSA and HIP programs on the real runtime, over the stand-in for its driver."""

import collections
import functools
import os
import re
import shutil
from pathlib import Path

from harness import BUILD, SOURCE, execute, named, printed, printed_calls, profile

DIRECTORY = BUILD / "tests/hsa"
PROGRAMS = SOURCE / "tests/hsa/programs"
HSA_SCENARIOS = DIRECTORY / "hsa_scenarios"
TOOLS_LIBRARY = next(BUILD.glob("lib*/libgputap_hsa.so"))
# Debian 12's HIP and device libraries are built for clang 15.
CLANG = os.environ.get("AMD_CLANG", "clang-15")


def compiled(name, *arguments):
    """Several workers may be at this at once, so the file appears whole."""
    draft = DIRECTORY / f"{name}.{os.getpid()}"
    execute(*arguments, "-O2", "-o", draft)
    return draft.replace(DIRECTORY / name)


@functools.cache
def code_object(architecture="gfx906"):
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={architecture}", "-nogpulib"]
    return compiled(f"{architecture}.hsaco", CLANG, *target, PROGRAMS / "kernels.cl")


@functools.cache
def hip_program(architecture="gfx906"):
    source = [f"--offload-arch={architecture}", PROGRAMS / "saxpy.hip"]
    if shutil.which("hipcc"):
        return compiled(f"saxpy-{architecture}", "hipcc", *source)
    libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
    paths = ["--rocm-path=/usr", f"--rocm-device-lib-path={libraries}", "--hip-version=5.2.0"]
    return compiled(
        f"saxpy-{architecture}", CLANG, "-x", "hip", *paths, *source, "-lamdhip64", "-lstdc++"
    )


def stand_in(**changes):
    architecture = f"gfx{changes.get('STUB_GFX', 906)}"
    return {"LD_LIBRARY_PATH": DIRECTORY / "thunk", "KERNELS": code_object(architecture), **changes}


def hsa_scenario(*arguments, env=None, **keywords):
    return profile(HSA_SCENARIOS, *arguments, env=stand_in(**(env or {})), **keywords)


class Details:
    """What tests/hsa/print_details.c finds in the results."""

    def __init__(self, results="out"):
        self.output = execute(DIRECTORY / "print_details", results).stdout
        self.kernels = [
            (int(items) // 64, {name: float(value) for name, value in map(split_pair, readings)})
            for items, *readings in printed(self.output, "kernel")
        ]
        self.code = [path.read_bytes() for path in sorted(Path().glob("code-*"))]


def split_pair(text):
    return text.split("=")


def assert_agrees_with_program(report, output):
    """The runtime converts ticks anew for each query, so a duration may differ by a rounding."""
    made = printed_calls(output)
    assert report.calls.keys() == made.keys()
    for name, count in report.calls.items():
        # Newer runtimes call their own signal functions to load code.
        assert count == made[name] or (name.startswith("hsa_signal_") and count > made[name])
    did = collections.defaultdict(list)
    for kind, name, size, duration in printed(output, "command"):
        did[name if kind == "kernel" else kind].append((int(size), int(duration)))
    rows = named(report["kernels"]) | named(report["transfers"] + report["other_commands"], "kind")
    assert rows.keys() == did.keys()
    for name, row in rows.items():
        sizes, durations = zip(*did[name], strict=True)
        assert (row["count"], row.get("bytes", 0)) == (len(sizes), sum(sizes))
        assert abs(row["total_ns"] - sum(durations)) <= 20 * len(sizes) + sum(durations) / 10000


def stamped():
    """(true start on the wall clock, duration) for each kernel that the stand-in ran."""
    return [tuple(map(int, line.split())) for line in Path("truth").read_text().splitlines()]


def assert_described_as_in(include):
    text = (include / "hsa/hsa_api_trace.h").read_text()
    tables = ("CoreApiTable", "AmdExtTable", "ImageExtTable")
    bodies = (re.search(rf"struct {name} \{{(.*?)\n\}};", text, re.DOTALL)[1] for name in tables)
    in_header = [name for body in bodies for name in re.findall(r"decltype\((\w+)\)", body)]
    described = re.findall(r"(?m)^hsa_\w+", (SOURCE / "hsa_tools/hsa.api").read_text())
    assert [name for name in described if name in in_header] == in_header
