#!/usr/bin/env python3
"""Measures what reading results costs: time, memory, and the size of a merged file."""

import os
import statistics
import tempfile
from functools import partial
from pathlib import Path

from paired import (
    Contender,
    differences,
    floor,
    in_turns,
    interleaved,
    parser_for,
    print_table,
    ratios,
    recording,
    run,
    size_of,
    spread,
)


def record(options, directory, loop, count):
    out = directory / f"{loop}-{count}"
    run(recording(options.build, out), options.build / "tests/loops", loop, count)
    return out


def gputap(options, *arguments):
    return run(Contender(), options.build / "bin/gputap", *arguments)


def sizes(options, directory):
    rows = []
    for title, loop, count in (("call", "call_loop", 10**7), ("launch", "launch_loop", 10**6)):
        out = record(options, directory, loop, count)
        merged = gputap(options, "merge", out, "-o", "{out}/all.gtap").file_bytes
        rows.append([title, f"{size_of(out) / count:.1f}", f"{merged / count:.1f}"])
    print_table(["File bytes for each", "Recorded", "Merged"], rows)


def speed(options, directory):
    count, loop = 20_000_000, (options.build / "tests/loops", "call_loop", 50_000)
    out = record(options, directory, "call_loop", count)
    gputap(options, "merge", out, "-o", directory / "all.gtap")

    def added_by_floor():
        times = in_turns({"bare": (Contender(), *loop), "floor": (floor(options.build), *loop)})
        return differences(times["floor"], times["bare"])[0]

    def per_call(*prefix, results=out):
        command = [*prefix, options.build / "bin/gputap", "report", results]
        return run(Contender(), *command).wall_ns / count

    trials = {
        "the floor layer's added time": added_by_floor,
        "`report`": per_call,
        "`report` on one core": partial(per_call, "taskset", "-c", min(os.sched_getaffinity(0))),
        "`report` of the merged file": partial(per_call, results=directory / "all.gtap"),
    }
    times = interleaved(options.rounds, trials)
    yardstick = next(iter(times.values()))
    print_table(
        ["For each call", "ns", "Times the floor"],
        ([name, spread(each), spread(ratios(each, yardstick), 2)] for name, each in times.items()),
    )


def scaling(options, directory):
    rows = []
    for title, loop, count in (("calls", "call_loop", 10**6), ("launches", "launch_loop", 10**5)):
        trials = {
            factor: partial(
                gputap, options, "report", record(options, directory, loop, count * factor)
            )
            for factor in (1, 10)
        }
        small, large = (
            [sample.wall_ns / 1e6 for sample in each]
            for each in interleaved(options.rounds, trials).values()
        )
        medians = (f"{statistics.median(each):,.0f}" for each in (small, large))
        rows.append([f"{count:,} {title}", *medians, spread(ratios(large, small))])
    print_table(["`report` of", "ms", "Ten times as many, ms", "Ratio"], rows)


def main():
    measures = {each.__name__: each for each in (sizes, speed, scaling)}
    options = parser_for(__doc__, measures).parse_args()
    for name in options.measure or measures:
        with tempfile.TemporaryDirectory() as directory:
            measures[name](options, Path(directory))


if __name__ == "__main__":
    main()
