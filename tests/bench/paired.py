"""Runs contenders side by side. Every round runs each once, in a new order, and every figure is a
median over the rounds, of differences or ratios within a round."""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path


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


def run(contender, *command):
    with tempfile.TemporaryDirectory() as out:
        words = [str(word).replace("{out}", out) for word in (*contender.prefix, *command)]
        variables = {k: str(v).replace("{out}", out) for k, v in contender.variables.items()}
        start = time.perf_counter_ns()
        done = subprocess.run(
            words, env=os.environ | variables, capture_output=True, text=True, check=True
        )
        wall_ns = time.perf_counter_ns() - start
        lines = (line.split() for line in done.stdout.splitlines())
        return Sample(wall_ns, dict(each for each in lines if len(each) == 2), size_of(out))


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
    for cells in (heads, ["---", *["--:"] * (len(heads) - 1)], *rows):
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
