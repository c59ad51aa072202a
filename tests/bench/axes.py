#!/usr/bin/env python3
"""Measures how cost grows along each axis: CPU time at ten times the usual size, divided by that
at the usual size. A ratio of about 10 or less is linear."""

import resource
import statistics
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from paired import Contender, interleaved, parser_for, print_table, ratios, run

GROWTH = 10
LAUNCHES_IN_A_RUN = 100


@dataclass
class Axis:
    title: str
    size: int  # the usual one
    command: str  # under tests/ in the build tree
    driver: str = "stub"
    options: tuple = ()


# fmt: off
AXES = {
    "threads": Axis("threads", 2_000, "scenarios axis_threads {n}"),
    "queues": Axis("queues", 2_000, "scenarios axis_queues {n}"),
    "kernels": Axis("kernel names", 5_000, "scenarios axis_kernels {n}"),
    "names": Axis("range names", 10_000, "cuda/nvtx_scenarios axis_names {n}"),
    "ranges": Axis("open ranges", 5_000, "cuda/nvtx_scenarios axis_ranges {n}"),
    "stacks": Axis("stacks", 2_000, "scenarios axis_stacks {n} 20", options=("--stacks",)),
    "runs": Axis("runs", 30, f"scenarios axis_launches {LAUNCHES_IN_A_RUN}"),
    "unordered": Axis("held back, out of order", 2_000,
                      "scenarios beside_backlog {n} unordered finish", "pocl"),
    "ordered": Axis("held back, from four threads", 2_000,
                    "scenarios beside_backlog {n} ordered finish", "pocl"),
    "reversed": Axis("ending newest first", 2_000, "scenarios newest_first {n} one", "pocl"),
    "busy": Axis("busy queues", 2_000, "scenarios newest_first {n} many", "pocl"),
    "packets": Axis("HSA packets held back", 2_000,
                    "hsa/hsa_scenarios beside_backlog {n} unordered {n}", "hsa"),
    "copies": Axis("HSA copies held back", 500, "hsa/hsa_scenarios beside_copies {n}", "hsa"),
}
# fmt: on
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


def driver_for(build, axis):
    """The stand-in for OpenCL costs little, but only a real driver can hold commands back."""
    tests = build / "tests"
    drivers = {
        "pocl": {},
        "stub": {"OCL_ICD_VENDORS": tests / "vendors/stub", "STUB_KERNEL_US": 1},
        "hsa": {
            "LD_PRELOAD": tests / "hsa/libkernel_driver.so",
            "KERNELS": tests / "hsa/gfx906.hsaco",
            "STUB_KERNEL_US": 0,
        },
    }
    return Contender(drivers[axis.driver])


def execute(build, axis, size, launcher=()):
    """A command that takes no size is run so many times."""
    program, *words = axis.command.format(n=size).split()
    for _ in range(1 if "{n}" in axis.command else size):
        run(driver_for(build, axis), *launcher, build / "tests" / program, *words)


def record(build, axis, size, out="{out}"):
    execute(build, axis, size, [build / "bin/gputap", "run", "-q", "-o", out, *axis.options])


def read(build, words, directory, size):
    words = [word.replace("{in}", str(directory / str(size))) for word in words]
    run(Contender(), build / "bin/gputap", *words, "--run=all")


def growth_of(options, axis, action):
    sizes = {"usual": axis.size, "large": axis.size * GROWTH}
    trials = {name: partial(cpu_ms, partial(action, size)) for name, size in sizes.items()}
    times = interleaved(options.rounds, trials)
    growth = statistics.median(ratios(times["large"], times["usual"]))
    large_ms = statistics.median(times["large"])
    return f"{growth:.1f}, {large_ms:,.0f} ms" if options.times else f"{growth:.1f}"


def measure(options, axis, directory):
    for size in (axis.size, axis.size * GROWTH):
        record(options.build, axis, size, directory / str(size))
    actions = [partial(execute, options.build, axis), partial(record, options.build, axis)]
    actions += [partial(read, options.build, words, directory) for words in READINGS.values()]
    return [f"{axis.size:,} {axis.title}", *(growth_of(options, axis, each) for each in actions)]


def rows(options):
    for name in options.measure or AXES:
        with tempfile.TemporaryDirectory() as directory:
            yield measure(options, AXES[name], Path(directory))


def main():
    parser = parser_for(__doc__, AXES)
    parser.add_argument("--times", action="store_true", help="show those at the larger size")
    parser.set_defaults(rounds=3)
    options = parser.parse_args()
    print_table(["Usual size", "No profiler", "`run`", *READINGS], rows(options))


if __name__ == "__main__":
    main()
