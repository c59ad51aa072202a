"""Kills a threaded, recording program at random moments."""

import collections
import json
import random
import shutil
import struct
import subprocess
import time
from pathlib import Path

from harness import BUILD, Report, by_variable, environment, gputap, result_files, script

THREADS, LARGEST_BATCH = 4, 7


def tallies():
    return dict(struct.iter_unpack("<QQ", Path("tallies").read_bytes()))


def kill_once(chance, env):
    """Some die as their file is made, and the others while all threads run."""
    script("tallies", bytes(16 * THREADS))
    early = chance.random() < 0.25
    command = [BUILD / "tests/fuzz/until_killed", "batches", "tallies"]
    with subprocess.Popen(command, env=environment(by_variable() | env)) as process:
        while not (result_files() if early else all(tallies().values())):
            assert process.poll() is None
            time.sleep(0.0002)
        time.sleep(chance.random() * (0.001 if early else 0.01))
        process.kill()


def assert_kills_lose_nothing(count, seed, env):
    chance, checked = random.Random(seed), 0
    for _ in range(count):
        kill_once(chance, env)
        (file,) = result_files()
        assert "file-damaged" not in Report(file).codes
        lines = gputap("events", file).stdout.splitlines()
        timed = (json.loads(line)["thread"] for line in lines if '"outcome": "timed"' in line)
        recorded = collections.Counter(timed)
        for thread, seen in tallies().items():
            assert seen <= recorded[thread] <= seen + LARGEST_BATCH
            checked += seen
        shutil.rmtree("out")
    assert checked
