"""What must hold for any profile, tried on seeded random ones."""

import json
import random
from pathlib import Path

import pytest

import crafted
from harness import STUB, Report, gputap
from killing import assert_kills_lose_nothing
from traces import assert_shows_the_events, exported, read_chrome, read_perfetto

SEEDS = range(8)


def any_number(chance):
    return chance.getrandbits(chance.choice([1, 6, 7, 16, 17, 32, 63, 64]))


def any_name(chance):
    return "k" + "".join(chance.choices('ab "\\,=\n\t\x1b%é漢𝄞', k=chance.choice([0, 3, 200])))


def any_source(chance, pid):
    """Returns it with what it holds, as (pid, thread, name, start, end, arguments)."""
    names = [any_name(chance) for _ in range(4)]
    source, held = crafted.Source(pid, chance.choice(["a", "b"]), names), []
    for _ in range(chance.randint(1, 4)):
        thread, records = chance.randint(1, 3), []
        enqueues = [chance.randrange(10**6) * 100 + source.commands + at for at in range(20)]
        for time in enqueues[: chance.randint(1, 20)]:
            start, duration = time + chance.randrange(10**5), chance.randrange(10**7)
            kernel, number, text = chance.randrange(4), any_number(chance), any_name(chance)
            records += source.launch(
                time, start, duration, kernel + 1, chance.randint(1, 2), thread
            )
            records.append(crafted.plain_call(start + 1, duration, number, None, None, None, text))
            held.append((pid, thread, "launch", time, time + 5, ()))
            held.append((pid, thread, names[kernel], start, start + duration, ()))
            held.append((pid, thread, "plain", start + 1, start + 1 + duration, (number, text)))
        source.record(records, thread)
    return source, held


def any_files(chance):
    made = [any_source(chance, pid) for pid in range(1, chance.randint(3, 7))]
    return [source.save() for source, _ in made], sorted(each for _, held in made for each in held)


def read_back(path):
    return sorted(
        (
            *(event[key] for key in ("pid", "thread", "name", "start_ns", "end_ns")),
            tuple(value for value in event.get("arguments", {}).values() if value is not None),
        )
        for event in map(json.loads, gputap("events", path).stdout.split("\n")[:-1])
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_written_is_read_back(seed):
    _, held = any_files(random.Random(seed))
    gputap("merge", "out", "-o", "all.gtap")
    assert read_back("out") == read_back("all.gtap") == held
    assert_shows_the_events(read_perfetto(exported("perfetto")), "out")
    assert_shows_the_events(read_chrome(exported("chrome")), "out")


def merged_anyhow(chance, files, prefix, *flags):
    """Merges random groups, some with repeats, until one file is left."""
    files = list(files)
    for step in range(100):
        chance.shuffle(files)
        size = chance.randint(1, len(files))
        repeats = chance.sample(files, chance.randint(0, 1))
        gputap("merge", *flags, *files[:size], *repeats, "-o", f"{prefix}{step}.gtap")
        files = [Path(f"{prefix}{step}.gtap"), *files[size:]]
        if len(files) == 1:
            break
    (whole,) = files
    return whole


@pytest.mark.parametrize("seed", SEEDS)
def test_merging_is_independent_of_order_and_grouping(seed):
    chance = random.Random(seed)
    files, _ = any_files(chance)
    gputap("merge", "out", "-o", "flat.gtap")
    assert merged_anyhow(chance, files, "whole").read_bytes() == Path("flat.gtap").read_bytes()
    whole, totals = Report("out"), Report(merged_anyhow(chance, files, "totals", "--totals"))
    assert Report("flat.gtap") == whole
    for table in ("kernels", "calls", "commands"):
        assert totals[table] == whole[table]


def test_a_kill_at_any_moment_loses_nothing_that_was_seen_to_finish():
    assert_kills_lose_nothing(36, 1, STUB)
