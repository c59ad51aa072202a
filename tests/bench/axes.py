#!/usr/bin/env python3
"""Measures how cost grows along each axis: CPU time at ten times the usual size, divided by that
at the usual size. A ratio of about 10 or less is linear."""

import resource
import statistics
import tempfile
from functools import partial
from pathlib import Path

from paired import Contender, interleaved, parser_for, print_table, ratios, run, spread

GROWTH = 10
STACK_DEPTH = 20
# For each: the usual size, the program, and its words after the size.
AXES = {
    "threads": (2_000, "scenarios", "axis_threads"),
    "queues": (5_000, "scenarios", "axis_queues"),
    "kernels": (5_000, "scenarios", "axis_kernels"),
    "stacks": (2_000, "scenarios", "axis_stacks", STACK_DEPTH),
    "names": (10_000, "cuda/nvtx_scenarios", "axis_names"),
    "ranges": (5_000, "cuda/nvtx_scenarios", "axis_ranges"),
    "runs": (50, "scenarios", "axis_launches"),
}
READINGS = {
    "`report`": ["report", "{in}"],
    "HTML": ["report", "{in}", "--format=html", "-o", "{out}/page"],
    "Perfetto": ["export", "{in}", "--format=perfetto", "-o", "{out}/trace"],
    "SQLite": ["export", "{in}", "--format=sqlite", "-o", "{out}/database"],
    "`merge`": ["merge", "{in}", "-o", "{out}/all.gtap"],
    "`--totals`": ["merge", "{in}", "--totals", "-o", "{out}/all.gtap"],
    "`diff`": ["diff", "{in}", "{in}"],
}


def cpu_ms(action):
    def so_far():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    action()
    return 1000 * (so_far() - before)


def record(build, axis, size, out="{out}"):
    """On the stand-in driver, whose own cost is small and linear."""
    _, program, name, *more = AXES[axis]
    driver = Contender({"OCL_ICD_VENDORS": build / "tests/vendors/stub", "STUB_KERNEL_US": 1})
    launcher = [build / "bin/gputap", "run", "-q", "-o", out, *["--stacks"] * (axis == "stacks")]
    runs, count = (size, 100) if axis == "runs" else (1, size)
    for _ in range(runs):
        run(driver, *launcher, build / "tests" / program, name, count, *more)


def read(build, words, results):
    words = [word.replace("{in}", str(results)) for word in words]
    run(Contender(), build / "bin/gputap", *words, "--run=all")


def measure(options, axis, directory):
    sizes = (AXES[axis][0], AXES[axis][0] * GROWTH)
    actions = {"record": [partial(record, options.build, axis, size) for size in sizes]}
    for size in sizes:
        record(options.build, axis, size, directory / str(size))
    for title, words in READINGS.items():
        actions[title] = [
            partial(read, options.build, words, directory / str(size)) for size in sizes
        ]
    cells = []
    for small, large in actions.values():
        trials = {"small": partial(cpu_ms, small), "large": partial(cpu_ms, large)}
        times = interleaved(options.rounds, trials)
        growth = ratios(times["large"], times["small"])
        ratio = spread(growth) if options.quartiles else f"{statistics.median(growth):.1f}"
        cells.append(f"{ratio}, {statistics.median(times['large']):,.0f} ms")
    return [f"{sizes[0]:,} {axis}", *cells]


def rows(options):
    for axis in options.measure or AXES:
        with tempfile.TemporaryDirectory() as directory:
            yield measure(options, axis, Path(directory))


def main():
    parser = parser_for(__doc__, AXES)
    parser.add_argument("--quartiles", action="store_true", help="show them for each ratio")
    parser.set_defaults(rounds=5)
    options = parser.parse_args()
    print_table(["Usual size", "`run`", *READINGS], rows(options))


if __name__ == "__main__":
    main()
