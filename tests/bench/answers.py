#!/usr/bin/env python3
"""Asks whether gputap's first finding is the real cause of a program's slowness, and whether the
saving that it promises is the gain that the fix really brings.

Each program under pairs/ takes the argument `slow` or `fixed`, and prints `checksum VALUE`. It
begins with the labels `cause:`, `library:` and perhaps `environment:`, and each line that is the
place of its fault ends in the comment `cause`. The causes and places are model-labelled. The gains
are measured, without gputap. Run this with a Python that has the libraries that the pairs name."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from paired import Contender, differences, interleaved, print_table, run

PAIRS = Path(__file__).resolve().parent / "pairs"

# The findings that name each cause.
CODES = {
    "waits": {"wait-after-launch"},
    "round-trips": {"round-trips"},
    "launches": {"tiny-kernels"},
    "transfers": {
        "tiny-transfers",
        "blocking-transfers",
        "repeated-uploads",
        "no-overlap",
        "pageable-transfers",
        "round-trips",
    },
    "host": {"host-work", "idle-gaps"},
    "compiling": {"repeated-builds", "compiling", "unused-programs"},
    "objects": {"allocation-in-loop", "objects-in-loop"},
    "slow-down": {"slow-down"},
    "none": set(),
}

# tinygrad and OpenCV must be told to use PoCL.
VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "DEV": "CL",
    "OPENCV_OPENCL_DEVICE": ":CPU:",
}

LABEL = re.compile(r'^[ */#]*(cause|library|environment): *(.*?) *(?:\*/|""")?$', re.MULTILINE)
MARK = re.compile(r"(# cause|/\* cause \*/)$")
SITE = re.compile(r"([^/( ]+):(\d+)\)?$")


class Pair:
    def __init__(self, source):
        text = source.read_text()
        labels = dict(reversed(LABEL.findall(text)))
        self.source = source
        self.name = str(source.relative_to(PAIRS).with_suffix(""))
        self.folder = str(source.parent.relative_to(PAIRS.parent))
        self.cause = labels.get("cause")
        self.library = labels.get("library")
        own = dict(word.split("=", 1) for word in labels.get("environment", "").split())
        self.variables = VARIABLES | own
        lines = enumerate(text.splitlines(), 1)
        self.places = {f"{source.name}:{number}" for number, line in lines if MARK.search(line)}
        if self.cause not in CODES or not (self.places or self.cause == "none"):
            raise SystemExit(f"{source} needs a known cause and a line that is marked with it")

    def command(self, directory):
        """Compiles the pair into the directory if it needs that."""
        if self.source.suffix == ".py":
            return [sys.executable, self.source]
        program = directory / self.source.stem
        if not program.exists():
            libraries = ["-lclblast"] if self.library == "clblast" else []
            libraries += ["-lOpenCL", "-lm", "-lpthread"]
            subprocess.run(["cc", "-O2", "-g", "-o", program, self.source, *libraries], check=True)
        return [program]


@dataclass
class Answer:
    pair: Pair
    slow_ns: float
    gain_ns: float
    findings: list  # without the minor ones

    @property
    def first(self):
        return self.findings[0] if self.findings else {}

    @property
    def place(self):
        found = SITE.search(self.first.get("site") or "")
        return found[0].rstrip(")") if found else ""

    @property
    def right(self):
        if self.pair.cause == "none":
            return not any(finding.get("saving_ns") for finding in self.findings)
        return self.first.get("code") in CODES[self.pair.cause] and self.place in self.pair.places

    @property
    def error(self):
        if self.pair.cause == "none":
            return None
        return abs((self.first.get("saving_ns") or 0) - self.gain_ns) / abs(self.gain_ns)


def find_pairs(names):
    sources = (path for path in PAIRS.rglob("[!_]*") if path.suffix in (".c", ".py"))
    pairs = [Pair(path) for path in sorted(sources, key=lambda path: (path.parent, path.name))]

    def names_of(pair):
        return {pair.name, *Path(pair.name).parts}

    if unknown := set(names).difference(*map(names_of, pairs)):
        raise SystemExit(f"no such pair or folder: {', '.join(sorted(unknown))}")
    return [pair for pair in pairs if not names or names_of(pair).intersection(names)]


def measure(pair, directory, rounds):
    """Each variant's wall time in each round."""
    trial = partial(run, Contender(pair.variables), *pair.command(directory))
    samples = interleaved(rounds, {name: partial(trial, name) for name in ("slow", "fixed")})
    checksums = {sample.printed.get("checksum") for each in samples.values() for sample in each}
    if len(checksums) != 1 or None in checksums:
        raise SystemExit(f"{pair.name} does not print one checksum: {checksums}")
    return {name: [sample.wall_ns for sample in each] for name, each in samples.items()}


def record(pair, directory, gputap, profile):
    loader = ["--opencl-loader", "system"] if pair.library == "lightgbm" else []
    prefix = (gputap, "run", "-q", *loader, "-o", profile, "--")
    try:
        run(Contender(pair.variables, prefix), *pair.command(directory), "slow")
    except BaseException:
        shutil.rmtree(profile, ignore_errors=True)  # or it would be reused
        raise


def ask(pair, directory, measured, options):
    directory.mkdir(parents=True, exist_ok=True)
    profile = directory / "profile"
    if pair.name not in measured:
        measured[pair.name] = measure(pair, directory, options.rounds)
        if options.measured:
            options.measured.write_text(json.dumps(measured, indent=1) + "\n")
    elif not profile.exists():
        run(Contender(pair.variables), *pair.command(directory), "slow")  # warms the caches
    if not profile.exists():
        record(pair, directory, options.gputap, profile)
    report = subprocess.check_output([options.gputap, "report", profile, "--format", "json"])
    slow, fixed = measured[pair.name]["slow"], measured[pair.name]["fixed"]
    return Answer(
        pair,
        slow_ns=statistics.median(slow),
        gain_ns=statistics.median(differences(slow, fixed)),
        findings=[each for each in json.loads(report)["findings"] if not each.get("minor")],
    )


def milliseconds(ns):
    return "" if ns is None else f"{ns / 1e6:,.0f} ms"


def percent(share):
    return "" if share is None else f"{share:.0%}"


def row(answer):
    return {
        "Pair": answer.pair.name,
        "Cause": answer.pair.cause,
        "Slow": milliseconds(answer.slow_ns),
        "First finding": answer.first.get("code", ""),
        "Site": answer.place,
        "Right?": "yes" if answer.right else "no",
        "Promised": milliseconds(answer.first.get("saving_ns")),
        "Measured": milliseconds(answer.gain_ns),
        "Error": percent(answer.error),
    }


def summary(name, answers):
    right = sum(answer.right for answer in answers)
    healthy = [answer for answer in answers if answer.pair.cause == "none"]
    errors = [answer.error for answer in answers if answer.error is not None]
    return {
        "Pairs": name,
        "Right": f"{right} of {len(answers)} ({percent(right / len(answers))})",
        "Healthy, but promised a gain": f"{sum(not h.right for h in healthy)} of {len(healthy)}",
        "Median error": percent(statistics.median(errors) if errors else None),
    }


def print_rows(rows):
    print_table(list(rows[0]), [each.values() for each in rows])


def give_the_device_a_core():
    """A GPU works beside the host. To be like one, PoCL gets one thread on core 0, and the host the
    other cores. Without this, the two often take turns on a core, and nothing overlaps."""
    os.environ.update(POCL_AFFINITY="1", POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1")
    if others := os.sched_getaffinity(0) - {0}:
        os.sched_setaffinity(0, others)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a pair or a folder of pairs")
    parser.add_argument("--gputap", required=True, metavar="PATH")
    parser.add_argument("--rounds", type=int, default=5, metavar="N")
    parser.add_argument(
        "--keep",
        type=lambda path: Path(path).resolve(),
        metavar="DIR",
        help="keep programs and profiles there, and reuse them even if a pair has changed",
    )
    parser.add_argument("--measured", type=Path, metavar="FILE", help="the same for the times")
    parser.add_argument("--share-cores", action="store_true", help="let PoCL use every core")
    options = parser.parse_args()

    if not options.share_cores:
        give_the_device_a_core()
    stored = options.measured and options.measured.exists()
    measured = json.loads(options.measured.read_text()) if stored else {}
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch)
        answers = [ask(p, root / p.name, measured, options) for p in find_pairs(options.names)]

    groups = {"all": answers}
    for answer in answers:
        groups.setdefault(answer.pair.folder, []).append(answer)
    print_rows([row(answer) for answer in answers])
    print_rows([summary(name, group) for name, group in groups.items()])


if __name__ == "__main__":
    main()
