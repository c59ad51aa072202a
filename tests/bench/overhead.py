#!/usr/bin/env python3
"""Measures what profiling adds per call and per launch, beside no profiler and a floor layer.

Every round runs each contender once, in a new order. Added times are medians of the differences
within a round, with their quartiles.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

# For each loop: its title, program, count and further arguments.
LOOPS = {
    "call_loop": ("clSetKernelArg", "loops", 1_000_000, []),
    "launch_loop": ("64-item launch", "loops", 20_000, []),
    "dispatches": ("HSA dispatch, back to back", "hsa/hsa_scenarios", 8000, ["8192"]),
    "round_trips": ("HSA dispatch and wait", "hsa/hsa_scenarios", 2000, []),
}
INTERCEPT_SHARE = 10  # it is slow enough to be timed on a part of the calls


def hsa_contenders(build):
    """Over the stand-in driver. Its kernels come from a run of the tests."""
    stand_in = {
        "LD_LIBRARY_PATH": str(build / "tests/hsa/thunk"),
        "KERNELS": str(build / "tests/hsa/gfx906.hsaco"),
        "STUB_KERNEL_US": "0",
    }
    floor = str(build / "tests/hsa/libhsa_floor.so")
    tools = str(next(build.glob("lib*/libgputap_hsa.so")))
    return {
        "no profiler": lambda _: ([], stand_in),
        "floor": lambda _: ([], {**stand_in, "HSA_TOOLS_LIB": floor}),
        "gputap": lambda out: ([], {**stand_in, "HSA_TOOLS_LIB": tools, "GPUTAP_OUTPUT": out}),
    }


def contenders(build, intercept, loop):
    """Each is a function from a scratch directory to (command prefix, variables)."""
    if LOOPS[loop][1].startswith("hsa"):
        return hsa_contenders(build)
    floor = {"OPENCL_LAYERS": str(build / "tests/libfloor_layer.so")}
    layer = str(next(build.glob("lib*/libgputap_opencl.so")))
    found = {
        "no profiler": lambda _: ([], {}),
        "floor": lambda out: ([], {**floor, "FLOOR_FILE": f"{out}/floor"}),
    }
    if loop == "launch_loop":
        found["floor with device times"] = lambda out: (
            [],
            {**floor, "FLOOR_FILE": f"{out}/floor", "FLOOR_DEVICE_TIMES": "1"},
        )
    found["gputap"] = lambda out: ([], {"OPENCL_LAYERS": layer, "GPUTAP_OUTPUT": out})
    if intercept:
        found["Intercept Layer, timeline"] = lambda out: (
            [intercept, "-q", "-ccl", "-cdt", "--dump-dir", out],
            {},
        )
    return found


def run_once(build, contender, loop, count):
    with tempfile.TemporaryDirectory() as out:
        prefix, variables = contender(out)
        _, program, _, arguments = LOOPS[loop]
        command = [*prefix, build / "tests" / program, loop, str(count), *arguments]
        done = subprocess.run(
            command, env={**os.environ, **variables}, capture_output=True, text=True, check=True
        )
        size = sum(path.stat().st_size for path in Path(out).rglob("*") if path.is_file())
    ns = next(float(line.split()[1]) for line in done.stdout.splitlines() if line.startswith("ns "))
    return ns, size / count


def measure(options, loop):
    title, _, count, _ = LOOPS[loop]
    entrants = contenders(options.build, options.intercept, loop)
    times = {name: [] for name in entrants}
    sizes = {}
    for _ in range(options.rounds):
        for name in random.sample(list(entrants), len(entrants)):
            share = INTERCEPT_SHARE if name.startswith("Intercept") and loop == "call_loop" else 1
            ns, sizes[name] = run_once(options.build, entrants[name], loop, count // share)
            times[name].append(ns)

    print(
        f"\n| {title} | ns | Added ns (quartiles) | Times unprofiled | File bytes |\n|---|--:|--:|--:|--:|"
    )
    added = {}
    for name, samples in times.items():
        pairs = list(zip(samples, times["no profiler"], strict=True))
        low, added[name], high = statistics.quantiles([ns - base for ns, base in pairs], n=4)
        ratio = statistics.median(ns / base for ns, base in pairs)
        print(
            f"| {name} | {statistics.median(samples):,.1f} | {added[name]:,.1f} ({low:,.1f} to {high:,.1f}) "
            f"| {ratio:.2f} | {sizes[name]:.1f} |"
        )
    if loop == "call_loop":
        print(f"\ngputap adds {added['gputap'] / added['floor']:.2f} times what the floor adds.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build/default"), help="a build tree with tests"
    )
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument(
        "--intercept", metavar="CLILOADER", help="the path of the Intercept Layer's cliloader"
    )
    parser.add_argument("--loop", choices=LOOPS, action="append", help="run only this loop")
    options = parser.parse_args()
    options.build = options.build.resolve()
    for loop in options.loop or LOOPS:
        measure(options, loop)


if __name__ == "__main__":
    main()
