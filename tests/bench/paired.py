"""Runs contenders side by side. Every round runs each once, in a new order, and every figure is a
median over the rounds, of differences or ratios within a round."""

import argparse
import itertools
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

TURNS = 20


@dataclass
class Contender:
    """`{out}` in a word or a value stands for a new, empty directory."""

    variables: dict = field(default_factory=dict)
    prefix: tuple = ()


@dataclass
class Sample:
    wall_ns: float
    printed: dict
    file_bytes: int


def start(contender, command, out, **more):
    words = [str(word).replace("{out}", out) for word in (*contender.prefix, *command)]
    variables = {key: str(text).replace("{out}", out) for key, text in contender.variables.items()}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(words, env=os.environ | variables | more, text=True, **pipes)


def finish(process):
    output, errors = process.communicate()
    if process.returncode:
        raise SystemExit(f"{process.args} failed with status {process.returncode}:\n{errors}")
    return dict(words for words in map(str.split, output.splitlines()) if len(words) == 2)


def run(contender, *command):
    with tempfile.TemporaryDirectory() as out:
        began = time.perf_counter_ns()
        printed = finish(start(contender, command, out))
        return Sample(time.perf_counter_ns() - began, printed, size_of(out))


def in_turns(entrants):
    """Starts each (contender, loop, count, ...) and has them take short turns, so that a machine
    whose speed drifts slows all alike. Returns each one's time and file bytes for an operation."""
    with ExitStack() as stack:
        outs = {name: stack.enter_context(tempfile.TemporaryDirectory()) for name in entrants}
        processes = {
            name: stack.enter_context(start(contender, command, outs[name], TAKE_TURNS="1"))
            for name, (contender, *command) in entrants.items()
        }
        for process in processes.values():
            if not process.stdout.readline():
                finish(process)
        ns = dict.fromkeys(entrants, 0)
        for _ in range(TURNS):
            for name, process in random.sample(list(processes.items()), len(processes)):
                print(file=process.stdin, flush=True)
                ns[name] += float(process.stdout.readline().split()[1]) / TURNS
        for process in processes.values():
            finish(process)
        counts = {name: TURNS * count for name, (_, _, _, count, *_) in entrants.items()}
        return {name: (ns[name], size_of(outs[name]) / counts[name]) for name in entrants}


def rounds_in_turns(rounds, entrants):
    results = [in_turns(entrants) for _ in range(rounds)]
    return {name: [each[name] for each in results] for name in entrants}


def size_of(directory):
    return sum(path.stat().st_size for path in Path(directory).rglob("*") if path.is_file())


def interleaved(rounds, trials):
    """{name: results} for {name: function}, after a round that warms the caches."""
    results = {name: [] for name in trials}
    for _ in range(rounds + 1):
        for name in random.sample(list(trials), len(trials)):
            results[name].append(trials[name]())
    return {name: each[1:] for name, each in results.items()}


def differences(values, base):
    return [value - other for value, other in zip(values, base, strict=True)]


def ratios(values, base):
    return [value / other for value, other in zip(values, base, strict=True)]


def spread(values, digits=1):
    """The median and the quartiles."""
    low, middle, high = (f"{each:,.{digits}f}" for each in statistics.quantiles(values, n=4))
    return f"{middle} ({low} to {high})"


def print_table(heads, rows):
    print()
    for cells in itertools.chain([heads, ["---", *["--:"] * (len(heads) - 1)]], rows):
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def parser_for(description, measures):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("measure", nargs="*", help=f"of {', '.join(measures)}; by default, all")
    parser.add_argument(
        "--build",
        type=lambda path: Path(path).resolve(),
        default="build/default",
        help="a build tree in which the tests have run",
    )
    parser.add_argument("--rounds", type=int, default=31)
    return parser


def collector(build, name):
    return next(build.glob(f"lib*/libgputap_{name}.so"))


def recording(build, out="{out}", **more):
    return Contender({"OPENCL_LAYERS": collector(build, "opencl"), "GPUTAP_OUTPUT": out, **more})


def floor(build, **more):
    layer = build / "tests/libfloor_layer.so"
    return Contender({"OPENCL_LAYERS": layer, "FLOOR_FILE": "{out}/floor", **more})
