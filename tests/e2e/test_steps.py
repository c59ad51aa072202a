"""Which loops have steps, where the steady state lies, and lasting changes of a step's time."""

import random

import pytest

import crafted
from harness import Report, gputap

US, MS = 10**3, 10**6
COPIES = {"write": 2, "read": 3}


def steps_of(words):
    """A word is `wait`, or a command as NAME, NAME@DEVICE or NAME:NANOSECONDS. Each runs alone."""
    words = words.split()
    names = sorted({word.split(":")[0].split("@")[0] for word in words})
    source, records, now = crafted.Source(kernels=names, minor=1), [], 0
    source.describe((crafted.DEVICE, 2, 1, "second"), (crafted.QUEUE, 3, 3, 2))
    for word in words:
        command, _, ns = word.partition(":")
        name, _, device = command.partition("@")
        ns = int(ns or 100 * US)
        if name == "wait":
            records.append((crafted.WAIT, now - 5, 4, 1))
            continue
        kernel = None if name in COPIES else names.index(name) + 1
        queue = 3 if device == "2" else 1
        records += source.launch(now, now, ns, kernel, queue, kind=COPIES.get(name, 1))
        now += ns
    for at in range(0, len(records), 30_000):
        source.record(records[at : at + 30_000])
    return Report(source.save())["steps"]


def timed(times):
    """The steps of a loop of two kernels that take so long together."""
    return steps_of(" ".join(f"a:1000 b:{round(ns) - 1000}" for ns in times))


def unlike(count, seed=0):
    return " ".join(f"other{n}:1000" for n in random.Random(seed).choices(range(40), k=count))


LOOPS = {
    "one kernel and a wait": ("write " + "k wait " * 20, 20, 1),
    "a row and a wait": (("k " * 10 + "wait ") * 6, 6, 10),
    "a row and a read": ("write " + ("k " * 50 + "read ") * 5 + "other", 5, 51),
    "no name comes once": ("write write write a a b b a b read read read " * 10, 10, 12),
    "two rows": ("setup " + ("a " * 10 + "b " * 10) * 7, 7, 20),
    "two devices": ("a b a@2 b@2 " * 10, 10, 4),
    "layers on two devices": ("a b a b a@2 b@2 a@2 b@2 " * 10, 10, 8),
    "a long start-up": (unlike(1000) + " a b c" * 20, 20, 3),
    "a start-up past the first search": (unlike(40_000) + " a b c" * 200, 200, 3),
    "a start-up that is a loop": ("write cast:1000 " * 500 + "a b c " * 20, 20, 3),
    "a start-up with the loop's copies": ("write " * 300 + "write a read " * 20, 20, 3),
    "a shorter loop afterwards": ("a b c " * 20 + "d:1000 e:1000 " * 40, 20, 3),
    "a short loop with a slow turn": ("a:90000000 b " + "a b " * 5 + "c d e " * 20, 20, 3),
    "a pool that fills first": ("write k:900000 wait " * 8 + "k wait " * 32, 40, 1),
    "a first turn that tunes": ("a b c t t t t " + "a b c " * 9, 10, 3),
    "waits in a loop of several": (("a b wait " * 5 + "a b ") * 5, 30, 2),
}


@pytest.mark.parametrize("loop", LOOPS)
def test_loops_have_their_steps(loop):
    words, count, commands = LOOPS[loop]
    steps = steps_of(words)
    assert (steps["count"], steps["commands"]) == (count, commands)
    assert steps["median_ns"] == pytest.approx(commands * 100 * US, rel=0.005)


def test_uneven_turns_are_not_taken_in_pairs():
    assert steps_of("write a:1000 write a write a:1000 write a write a:1000 " * 8)["count"] == 40


def test_work_that_is_dealt_to_devices_by_chance_still_has_steps():
    devices = random.Random(1).choices("12", k=40)
    assert steps_of(" ".join(f"a@{each} b@{each}" for each in devices))["count"] == 40


@pytest.mark.parametrize(
    "words",
    ["k " * 500 + "wait", "write wait " * 100 + "k", "k wait " * 3, unlike(500) + " a:9 b:9" * 9],
)
def test_these_are_no_steps(words):
    assert steps_of(words) is None


@pytest.mark.parametrize("seed", range(12))
def test_commands_in_no_order_have_no_steps(seed):
    words = random.Random(seed).choices(["a", "b", "wait", "c", "a@2"][: 2 + seed % 4], k=1500)
    assert steps_of("a " + " ".join(words)) is None


def test_the_steady_state_follows_the_warm_up():
    steps = steps_of("setup:7000000 a:50000000 b a:9000000 b " + "a b " * 10 + "read:5000000")
    assert (steps["count"], steps["warm_up"], steps["change"]) == (12, 2, None)
    assert (steps["steady_start_ns"], steps["steady_end_ns"]) == (66_200 * US, 68_200 * US)


def test_the_steady_state_after_the_longest_warm_up():
    steps = timed([5 * MS] * 32 + [MS] * 68)
    assert (steps["warm_up"], steps["steady_start_ns"]) == (32, 160 * MS)


@pytest.mark.parametrize(("before", "after"), [(10, 10), (6, 14), (70, 30), (1237, 8001)])
def test_a_jump_is_placed_at_its_step(before, after):
    steps = timed([9 * MS] + [4 * MS] * before + [5 * MS] * after)
    assert steps["change"] == {
        "number": before + 2,
        "start_ns": (9 + 4 * before) * MS,
        "before_ns": 4 * MS,
        "after_ns": 5 * MS,
        "steps_before": before,
        "steps_after": after,
        "gradual": False,
    }


@pytest.mark.parametrize("after", [20, 70])
def test_only_outliers_before_a_change_are_slow_steps(after):
    steps = timed([2 * MS] + [MS] * 10 + [2 * MS] + [MS] * 20 + [3 * MS] * after)
    assert (steps["warm_up"], steps["change"]["number"]) == (1, 33)
    assert [each["number"] for each in steps["slow"]] == [12]
    assert "from #33 on" in " ".join(gputap("report", "out").stdout.split())


@pytest.mark.parametrize("count", [24, 200, 5000])
@pytest.mark.parametrize("flat", [0, 0.5])
def test_a_gradual_rise(count, flat):
    times = [MS * (1 + max(at / count - flat, 0) / (1 - flat)) for at in range(count)]
    change = timed(times)["change"]
    assert change["gradual"]
    assert flat <= change["number"] / count <= flat + 0.25
    assert change["before_ns"] == pytest.approx(MS, rel=0.1)
    assert change["after_ns"] == pytest.approx(2 * MS, rel=0.2)


# A step's time, by its place and the number of steps.
HARMLESS = {
    "noise": lambda at, count: 1,
    "warm-up": lambda at, count: 1 + 30 / 4 ** min(at, 20),
    "checkpoints": lambda at, count: 20 if at % 10 == 9 else 1,
    "every other step": lambda at, count: 1 + at % 2,
    "a stretch that recovers": lambda at, count: 2 if 0.4 < at / count < 0.8 else 1,
    "stretches that come and go": lambda at, count: 2 if at * 9 // count % 3 == 2 else 1,
    "a slow end": lambda at, count: 5 if at >= count - 3 else 1,
    "a speed-up": lambda at, count: 2 if at < count * 0.6 else 1,
    "a slight rise": lambda at, count: 1.08 if at > count / 2 else 1,
}


def noisy(shape, count, seed):
    chance = random.Random(seed)
    outliers = set(chance.sample(range(count), count // 30))
    return [
        MS * shape(at, count) * chance.lognormvariate(0, 0.04) * (8 if at in outliers else 1)
        for at in range(count)
    ]


@pytest.mark.parametrize("shape", HARMLESS)
def test_what_is_no_change(shape):
    for seed, count in enumerate([20, 27, 45, 64, 100, 333, 2500]):
        assert timed(noisy(HARMLESS[shape], count, seed))["change"] is None, count


@pytest.mark.parametrize("count", [20, 45, 100, 333, 2500])
def test_a_jump_is_found_among_noise_and_checkpoints(count):
    def shape(at, _):
        return (1.3 if at >= count // 2 else 1) * HARMLESS["checkpoints"](at + 3, count)

    change = timed(noisy(shape, count, count))["change"]
    assert change["number"] == pytest.approx(count // 2 + 1, abs=1)
    assert (change["before_ns"], change["after_ns"]) == pytest.approx((MS, 1.3 * MS), rel=0.06)
