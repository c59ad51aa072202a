#!/usr/bin/env python3
"""Measures what reading results costs: time, memory, and the size of a merged file."""

import itertools
import os
import statistics
import sys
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

sys.path.append(str(Path(__file__).parent.parent))
import crafted

LAUNCHES = 2_000_000
LOOPS = {"launch_loop": "launches", "wait_loop": "launches, each with a wait"}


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


def record_launches(options, directory):
    """With the peer's own collector, if there is a peer, so that both can read the file."""
    out = directory / "launches"
    drivers = options.build / "tests/vendors/stub"
    launcher = options.peer or options.build / "bin/gputap"
    loop = (options.build / "tests/loops", "launch_loop", LAUNCHES)
    instant_kernels = Contender({"OCL_ICD_VENDORS": drivers, "STUB_KERNEL_US": "1"})
    run(instant_kernels, launcher, "run", "-q", "-o", out, *loop)
    return out


def launches(options, directory):
    out = record_launches(options, directory)
    programs = {"this build": options.build / "bin/gputap", "peer": options.peer}
    commands = {
        "`report`": ["report", out],
        "Perfetto export": ["export", out, "--format=perfetto", "-o", "{out}/trace"],
    }
    rows = []
    for title, arguments in commands.items():
        trials = {
            name: partial(run, Contender(), program, *arguments)
            for name, program in programs.items()
            if program
        }
        own, *peers = (
            [sample.wall_ns / LAUNCHES for sample in each]
            for each in interleaved(options.rounds, trials).values()
        )
        compared = [cell for peer in peers for cell in (spread(peer), spread(ratios(peer, own)))]
        rows.append([title, spread(own), *compared])
    titles = ["For each launch", "ns", "The peer, ns", "Times as fast"]
    print_table(titles[: len(rows[0])], rows)


def answers(options, directory):
    """The peer may be a gputap that has only totals. It reads what this build recorded."""
    instant_kernels = Contender({"OCL_ICD_VENDORS": options.build / "tests/vendors/stub"})
    instant_kernels.variables["STUB_KERNEL_US"] = "1"
    own, rows = options.build / "bin/gputap", []
    for loop, count in itertools.product(LOOPS, (100_000, LAUNCHES)):
        out = directory / f"{loop}-{count}"
        run(
            instant_kernels, own, "run", "-q", "-o", out, options.build / "tests/loops", loop, count
        )
        trials = {
            each: partial(run, Contender(), each, "report", out) for each in (own, options.peer)
        }
        times, peer_times = (
            [sample.wall_ns / 1e6 for sample in each]
            for each in interleaved(options.rounds, trials).values()
        )
        cells = spread(times), spread(peer_times), spread(ratios(times, peer_times), 2)
        rows.append([f"{count:,} {LOOPS[loop]}", *cells])
    print_table(["`report` of", "ms", "The peer, ms", "Ratio"], rows)


def crafted_launches(directory, with_ranges):
    """A file of format 1.0, in which each of 200 chunks may end a range as long as the run."""
    source, chunks, length = crafted.Source(), 200, 10_000_000
    times = range(0, length, length * chunks // LAUNCHES)
    records = [each for at in times for each in source.launch(at, at + 100, 300)]
    payload = crafted.encode([(crafted.THREAD, 0, 0, source.pid), *records, records[0]])
    for chunk in range(chunks):
        start = -chunk * length if with_ranges else 0
        long_range = (crafted.RANGE, start, length - start, "run", crafted.NESTED, source.pid)
        ending = crafted.encode([long_range] * with_ranges)
        source.add_chunk(crafted.EVENT_CHUNK, payload + ending, (start, length), at=chunk * length)
    return source.save(directory)


def long_ranges(options, directory):
    trials = {
        name: partial(gputap, options, "report", crafted_launches(directory / name, name == "with"))
        for name in ("without", "with")
    }
    without, with_ranges = (
        [sample.wall_ns / 1e6 for sample in each]
        for each in interleaved(options.rounds, trials).values()
    )
    row = [
        "`report`",
        spread(without),
        spread(with_ranges),
        spread(ratios(with_ranges, without), 2),
    ]
    print_table(["2 million launches", "ms", "With 200 long ranges, ms", "Ratio"], [row])


def main():
    measures = {
        each.__name__: each for each in (launches, answers, long_ranges, sizes, speed, scaling)
    }
    parser = parser_for(__doc__, measures)
    parser.add_argument("--peer", type=Path, help="another gputap command, to compare with")
    options = parser.parse_args()
    for name in options.measure or measures:
        with tempfile.TemporaryDirectory() as directory:
            measures[name](options, Path(directory))


if __name__ == "__main__":
    main()
