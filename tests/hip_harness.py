"""Runs the HIP scenarios alone and under gputap, and compares what can be seen of both runs.

With TEST_AMD_GPU=1 they run on this machine's first GPU. That keeps no log of its packets, so only
the program's status and output are compared.
"""

import collections
import functools
import os
import re
from pathlib import Path

import pytest

from harness import GPUTAP, Report, execute, gputap, printed
from hsa_harness import DIRECTORY, device_log, hip_program, stand_in

ON_GPU = bool(os.environ.get("TEST_AMD_GPU"))
COUNTERS = ("--counters", "Wavefronts")
STATUS_UNSUPPORTED = 77
MOST_LANES = 8
DEPENDS_ON_TIMING = ("elapsed ", "call hipStreamQuery ", "call hipEventQuery ")


@functools.cache
def compiled_for_device(*arguments):
    if not ON_GPU:
        return hip_program(*arguments)
    architecture = re.search(r"\((gfx\w+)\)", gputap("doctor", status=None).stdout)
    assert architecture, "gputap doctor finds no AMD GPU"
    return hip_program(*arguments, architecture=architecture[1])


def newer(*values):
    """Parameters that need a newer ROCm than Debian 12's."""
    return [pytest.param(value, marks=pytest.mark.newer_rocm) for value in values]


def device(**variables):
    """The environment for a scenario, on the GPU or on the stand-in."""
    usual = {"STUB_KERNEL_US": 20, "LD_LIBRARY_PATH": DIRECTORY / "aqlprofile"}
    return variables if ON_GPU else stand_in(**usual | variables)


def by_queue(log, *kinds):
    """Without the queues' numbers, which any queue that gputap makes would shift."""
    queues = collections.defaultdict(list)
    for queue, kind, *rest in log:
        if not kinds or kind in kinds:
            queues[queue].append(" ".join([kind, *rest]))
    return sorted(queues.values())


def every_packet(log):
    return by_queue(log)


def dispatches(log):
    """For programs in which HIP adds or saves barriers according to what has finished by then."""
    return by_queue(log, "dispatch", "priority", "mask")


def all_work(log):
    """For programs that do one thing at a time. Which engine gets a copy can vary."""
    return [[" ".join(words) for _, *words in log if words[0] in ("dispatch", "copy")]]


def each_stream(log):
    """For threads that race for a queue. Lane::grid() in lanes.h puts the stream in the grid."""
    streams = collections.defaultdict(list)
    for grid in (int(rest[0]) for _, kind, *rest in log if kind == "dispatch"):
        if grid > 1 and grid % 2:
            streams[(grid - 3) // 2 % MOST_LANES].append(f"dispatch {grid}")
    return [streams[lane] for lane in sorted(streams)]


def vendor_packets(log):
    return sum(kind == "other" for _, kind, *_ in log)


def logged(command, env, options=None):
    """Returns the ended process and the device's log. With no `options` for gputap, it runs alone."""
    log = Path("log").resolve()
    log.unlink(missing_ok=True)
    prefix = [] if options is None else [GPUTAP, "run", "-o", "out", *options, "--"]
    done = execute(*prefix, *command, env=device(STUB_LOG=log, **env), status=None)
    return done, device_log(log) if log.exists() else []


class Run:
    """A scenario that has ended with this status, and found all its results right."""

    def __init__(self, arguments, env, options=None, status=0):
        done, self.log = logged([compiled_for_device("hip_scenarios"), *arguments], env, options)
        self.output = done.stdout
        if options is None and done.returncode == STATUS_UNSUPPORTED:
            pytest.skip(self.output.splitlines()[-1])
        who = "alone" if options is None else f"under {' '.join(['gputap', *options])}"
        assert done.returncode == status, f"{who}, status {done.returncode}:\n{done.stderr}"
        results = printed(self.output, "result")
        wrong = {name for name, verdict in results if verdict != "right"}
        assert not wrong, f"{who}, these results are wrong: {wrong}"
        self.lines = [
            line for line in self.output.splitlines() if not line.startswith(DEPENDS_ON_TIMING)
        ]
        self.launched = int(dict(printed(self.output, "kernel"))["fold"])
        self.report = None if options is None else Report("out")


def assert_same_order(alone, profiled):
    """Names the first difference, since pytest takes minutes to align lists as long as these."""
    assert alone
    assert len(profiled) == len(alone), "queues in use"
    for before, after in zip(alone, profiled, strict=True):
        pairs = enumerate(zip([*before, None], [*after, None], strict=False))
        at = next((at for at, (one, other) in pairs if one != other), None)
        assert at is None, f"from packet {at}, {before[at : at + 6]} became {after[at : at + 6]}"


def assert_unharmed(*arguments, order=every_packet, counters=False, status=0, **env):
    """Runs a scenario alone, under gputap, and with counters if asked. Returns the latter runs.

    `order` picks from the device's log what is the same in every run of the program alone, or is
    None if nothing is.
    """
    alone = Run(arguments, env, status=status)
    runs = []
    for options in [(), COUNTERS] if counters else [()]:
        run = Run(arguments, env, options, status)
        assert run.lines == alone.lines
        if order and not ON_GPU:
            # Counting takes packets of its own.
            view = dispatches if options and order is every_packet else order
            assert_same_order(view(alone.log), view(run.log))
        if options and not ON_GPU:
            assert vendor_packets(run.log) > vendor_packets(alone.log), "nothing was counted"
        runs.append(run)
    return runs
