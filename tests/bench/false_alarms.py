#!/usr/bin/env python3
"""Records equal builds many times, and counts how often `gputap diff --gate` fails between them.
A build whose steps do 30% more work shows what the gate still finds."""

import argparse
import itertools
import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from paired import print_table

RULES = ("step+10%", "run+20%", "launches+0", "bytes+0", "waits+0")
STEPS, WORK = 200, 100


def record(options, directory):
    """The two builds take turns, so that both meet the same changes of the machine's load."""
    program = options.build / "tests/stepping"
    subprocess.run([program, "1", "1"], check=True)  # fills the driver's cache of kernels
    runs = {WORK: [], WORK * 13 // 10: []}
    for number, work in itertools.product(range(options.runs), runs):
        out = directory / f"{work}-{number}"
        runs[work].append(out)
        if not out.exists():
            command = [
                options.build / "bin/gputap",
                "run",
                "-q",
                "-o",
                out,
                "--",
                program,
                str(STEPS),
                str(work),
            ]
            subprocess.run(command, check=True)
    return runs.values()


def failures(options, before, after):
    more = [f"--before={run}" for run in before[1:]] + [f"--after={run}" for run in after[1:]]
    flags = ["--format=json", "--gate", ",".join(RULES), *more]
    command = [options.build / "bin/gputap", "diff", before[0], after[0], *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    rules = json.loads(done.stdout)["gate"]["rules"]
    return [rule["rule"] for rule in rules if rule["result"] == "failed"] + [
        "any"
    ] * done.returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build/default")
    parser.add_argument("--runs", type=int, default=30, help="of each build")
    parser.add_argument("--pairs", type=int, default=500, help="for each row")
    parser.add_argument("--keep", type=Path, help="a directory for the runs, to use them again")
    options = parser.parse_args()
    choose = random.Random(1).sample
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        directory = (options.keep or Path(scratch)).resolve()
        directory.mkdir(exist_ok=True)
        equal, slower = record(options, directory)
        for (name, others), each in itertools.product((("equal", None), ("+30%", slower)), (1, 3)):
            counts = Counter()
            for _ in range(options.pairs):
                runs = choose(equal, 2 * each)
                after = choose(others, each) if others else runs[each:]
                counts.update(failures(options, runs[:each], after))
            shares = (f"{100 * counts[rule] / options.pairs:.1f}" for rule in ("any", *RULES))
            rows.append([name, str(each), *shares])
    print_table(["Builds", "Runs a side", "Gate failed, %", *RULES], rows)


if __name__ == "__main__":
    main()
