"""`diff --gate`, and what `diff` says first, on crafted runs of a loop."""

import itertools
import json
import math
import os
import random
import re
from pathlib import Path

import pytest
from crafted_cuda import Process
from crafted_host import MS, RUNNING, WAITING_FOR_CPU, Launcher, Program

import crafted
from harness import gputap, named

US = 1000
ALL = "step+10%,run+20%,launches+0,bytes+0,waits+0"
KERNELS = ("force", "move", "energy", "extra")
HOST_TO_DEVICE = 2
pids = itertools.count(1000, 2)


class Loop:
    """A program that does one thing after another. Each step is called with it and its number."""

    def __init__(self, out, step, steps=40, pace=lambda: 1, start_up=0, file="/w/md.py", **header):
        self.header = {"pid": next(pids), "run": header.pop("run", None) or f"run-{next(pids)}"}
        self.program = Program(kernels=KERNELS, **self.header, **header)
        self.launcher, self.thread = None, None
        self.file, self.now, self.speed = file, start_up, 1
        self.records = [crafted.plain_call(0, 5)]
        self.copy(4096)
        self.wait()
        for number in range(steps):
            self.speed = pace()
            step(self, number)
        self.program.record(self.records)
        self.program.save(out)
        if self.launcher:
            self.launcher.save(out)

    def frames(self, line):
        return line and [("train", self.file, line)]

    def take(self, ns):
        start, ns = self.now, int(ns * self.speed)
        self.now += ns
        return start, ns

    def launch(self, name, ns, line=None):
        start, ns = self.take(ns + 10)
        number = KERNELS.index(name) + 1
        self.records += self.program.launch_from(
            self.frames(line), start, start + 10, ns - 10, kernel=number
        )

    def copy(self, size):
        start, ns = self.take(US)
        self.records += self.program.launch(
            start, start + 10, ns - 10, kernel=None, kind=HOST_TO_DEVICE, bytes=size
        )

    def wait(self, ns=US, line=None):
        self.records.append(self.program.wait(self.frames(line), *self.take(ns)))

    def compute(self, ns, line=None, state=RUNNING):
        span = self.take(ns)
        if line and not self.launcher:
            self.launcher = Launcher(pid=self.header["pid"] + 1, run=self.header["run"])
            self.thread = self.launcher.thread(self.header["pid"])
        if line:
            self.launcher.sample(self.thread, self.frames(line), *span, state)


def plain(loop, _):
    loop.copy(1024)
    loop.launch("force", 600 * US)
    loop.launch("move", 400 * US)
    loop.wait()


def plus(more, every=1):
    def step(loop, number):
        plain(loop, number)
        if number % every == every - 1:
            more(loop)

    return step


def marked(step):
    def in_range(loop, number):
        start = loop.now
        step(loop, number)
        span = start, loop.now - start
        loop.records.append(
            (crafted.RANGE, *span, "step", crafted.NESTED, loop.program.pid, number)
        )

    return in_range


def reading_energy(every, force_ns=300 * US):
    def step(loop, number):
        loop.launch("force", force_ns, line=11)
        loop.launch("move", 100 * US, line=11)
        if number % every == every - 1:
            loop.launch("force", force_ns, line=12)
            loop.launch("energy", 100 * US, line=12)
            loop.wait(150 * US, line=12)

    return step


def diff(*flags, sides=("a", "b"), status=None):
    done = gputap("diff", *sides, "--run=all", "--format=json", *flags, status=status)
    return json.loads(done.stdout) | {"status": done.returncode}


def failed(rules=ALL, **more):
    result = diff("--gate", rules, **more)
    names = [rule["rule"] for rule in result["gate"]["rules"] if rule["result"] == "failed"]
    assert result["status"] == bool(names)
    return ",".join(names)


def text(*flags, status=0):
    return " ".join(gputap("diff", "a", "b", *flags, status=status).stdout.split())


@pytest.mark.parametrize("wrap", [lambda step: step, marked], ids=["period", "range"])
@pytest.mark.parametrize("steps", [40, 25, 90])
@pytest.mark.parametrize(
    ("after", "rules"),
    [
        (plain, ""),
        (plus(lambda loop: loop.compute(300 * US)), "step+10%"),
        (plus(lambda loop: loop.launch("extra", 500 * US)), "step+10%,launches+0"),
        (plus(lambda loop: loop.launch("move", US)), "launches+0"),
        (plus(lambda loop: loop.copy(1)), "bytes+0"),
        (plus(lambda loop: loop.wait()), "waits+0"),
    ],
    ids=["equal", "slower host", "costly kernel", "a launch", "a byte", "a wait"],
)
def test_each_rule_fails_its_own_regression_in_runs_of_any_length(wrap, steps, after, rules):
    Loop("a", wrap(plain))
    Loop("b", wrap(after), steps)
    assert failed(ALL.replace("run+20%,", "")) == rules
    assert failed("step+10%,launches+0,bytes+0,waits+0", sides="ba") == ""
    assert ("The runs differ in length" in text()) == (steps != 40)


def test_one_more_wait_in_the_whole_run():
    Loop("a", plain)
    Loop("b", plus(lambda loop: loop.wait(), every=40))
    assert (failed(), failed("waits+1"), failed("waits+3%")) == ("waits+0", "", "")
    assert "waits+0 FAILED 41 -> 42 +1" in text("--gate", ALL, status=1).replace("→", "->")


def test_what_comes_now_and_then_is_no_regression_in_a_run_of_another_length():
    logging = marked(plus(lambda loop: (loop.wait(), loop.copy(8)), every=7))
    Loop("a", logging, 50)
    for steps in (30, 57, 300):
        Loop(f"b{steps}", logging, steps)
        assert failed("step+10%,launches+0,bytes+0,waits+0", sides=("a", f"b{steps}")) == ""


@pytest.mark.parametrize(
    ("after", "said"),
    [
        ({"step": plain, "steps": 80}, "first command to last"),
        ({"step": plus(lambda loop: loop.launch("extra", 50 * MS), every=40)}, "first command"),
        ({"step": plain, "start_up": 100 * MS}, "with its start-up"),
    ],
)
def test_the_run_fails_for_what_no_step_shows(after, said):
    Loop("a", plain)
    Loop("b", **after)
    assert failed("step+10%,run+20%") == "run+20%"
    assert said in diff("--gate=run+20%")["gate"]["rules"][0]["compared"]


@pytest.mark.parametrize("steps", [300, 100, 700])
def test_reading_a_result_less_often_is_faster(steps):
    Loop("a", reading_energy(1), 300)
    Loop("b", reading_energy(50), steps)
    assert failed("step+10%,launches+0,bytes+0,waits+0") == ""
    assert failed("step+10%,launches+0,waits+0", sides="ba") == "step+10%,launches+0,waits+0"
    result = diff()
    step = named(result["overall"])["median step"]
    assert step["verdict"] == "faster"
    assert step["median_ns"]["change"] == pytest.approx(411 / 950 - 1, abs=0.02)
    assert [row["line"] for row in result["lines"]] == [12]
    assert re.match(r"gputap: the step is 2\.[34] times as fast", text())
    assert result["step"]["kernel"] in ("move", None)
    assert steps < 300 or "means the time from one launch of move to the next" in text()


def test_a_slow_down_is_found_though_the_steps_are_other_ones():
    Loop("a", reading_energy(10), 300)
    Loop("b", reading_energy(50, force_ns=550 * US), 300)
    assert failed("step+10%,step+1ms,step+5ms") == "step+10%,step+1ms"


def in_pieces(count, ns, read=True):
    def step(loop, _):
        for _ in range(count):
            loop.launch("force", ns)
            loop.wait(5 * US)
        if read:
            loop.copy(64)

    return step


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((in_pieces(64, 2 * US), 10), (in_pieces(1, 128 * US), 10)),
        ((in_pieces(1, 2 * US, read=False), 640), (in_pieces(1, 128 * US, read=False), 10)),
        ((in_pieces(1, 2 * US), 640), (in_pieces(1, 128 * US), 10)),
    ],
    ids=["as many steps", "one kernel", "fewer steps"],
)
def test_fewer_and_longer_launches_pass_and_are_not_slower(before, after):
    Loop("a", *before)
    Loop("b", *after)
    assert failed() == ""
    assert diff()["kernels"][0]["verdict"] == "same"
    assert diff("--fail-above=5")["status"] == 1
    assert failed("step+10%,launches+0", sides="ba") == "step+10%,launches+0"


def test_half_as_many_steps_that_take_twice_as_long_are_slower():
    Loop("a", plain, 80)
    Loop("b", plain, 40, pace=lambda: 2)
    assert failed() == "step+10%"
    assert {row["verdict"] for row in diff()["kernels"]} == {"mixed"}


def test_a_second_line_with_the_same_launch_is_no_longer_run():
    def launching(*lines):
        return lambda loop, _: [(loop.launch("force", MS, at), loop.wait()) for at in lines]

    Loop("a", launching(11))
    Loop("b", launching(11, 12))
    assert failed() == "step+10%,run+20%,launches+0,waits+0"


def test_uploads_in_the_start_up_do_not_count_as_steps():
    def step(loop, number):
        for _ in range(0 if number else 25):
            loop.copy(8)
        plain(loop, number)

    Loop("a", step, 200)
    Loop("b", step, 40)
    assert failed() == failed("step+10%,launches+0,bytes+0,waits+0", sides="ba") == ""


def test_without_steps_it_says_what_it_compared():
    for out, ns in (("a", MS), ("b", 2 * MS)):
        Loop(out, lambda loop, _, ns=ns: loop.launch("force", ns))
    said = text("--gate=step+10%", status=1)
    assert "no steps were found" in said
    assert "is judged by the time from one launch of force to the next" in said
    assert "limit in percent" in gputap("diff", "a", "b", "--gate=step+2ms", status=2).stderr


def test_ranks_and_merged_files():
    for rank in range(3):
        job = {"rank": rank, "ranks": 3, "host": f"n{rank}"}
        waiting = plus(lambda loop: loop.wait()) if rank == 1 else plain
        for out, step, steps in (("a", plain, 40), ("b", waiting, 40), ("c", waiting, 20)):
            Loop(out, step, steps, run=out, **job)
    for out in "ab":
        gputap("merge", out, "-o", f"{out}.gtap")
        gputap("merge", out, "--totals", "-o", f"{out}-totals.gtap")
    for sides in ("ab", "ac", ("a.gtap", "b.gtap"), ("a.gtap", "b")):
        assert failed(sides=sides) == "waits+0"
    totals = "a-totals.gtap", "b-totals.gtap"
    assert failed(ALL.replace(",waits+0", ""), sides=totals) == ""
    assert "only totals" in gputap("diff", *totals, "--gate=waits+0", status=2).stderr


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ([" Step + 10 % , RUN+20%,"], "step+10% run+20%"),
        (["step+2ms launches+5%;wait+0\nbytes+1 MiB"], "step+2ms launches+5% waits+0 bytes+1MiB"),
        (["bytes+1M", "run+.5s,step+0"], "bytes+1M run+.5s step+0"),
    ],
)
def test_rules_as_people_type_them(typed, rules):
    Loop("a", plain)
    result = diff(*(f"--gate={each}" for each in typed), sides="aa", status=0)
    assert [rule["rule"] for rule in result["gate"]["rules"]] == rules.split()


def test_limits_in_units():
    Loop("a", plain)
    Loop("b", plus(lambda loop: (loop.copy(1 << 15), loop.launch("extra", MS))))
    rules = "step+0.8ms,step+1100us,bytes+1M,bytes+2M,launches+39,launches+40,launches+50%"
    assert failed(rules) == "step+0.8ms,bytes+1M,launches+39"


@pytest.mark.parametrize(
    "rule",
    [
        "stpe+10%",
        "step",
        "step+",
        "step-10%",
        "step+-1%",
        "step+10",
        "step+1M",
        "step+1e999%",
        "step+nan%",
        "step+1.2.3%",
        "launches+1ms",
        "launches+0.5",
        "bytes+1s",
        "+5%",
        "waits+0x",
    ],
)
def test_a_bad_rule_is_named_before_anything_is_read(rule):
    done = gputap("diff", "no", "where", "--gate", f"run+20%, {rule}", status=2)
    assert f"'{rule}' is not a rule" in done.stderr


def test_an_empty_gate_is_no_pass():
    for rules in ("", " , "):
        assert "needs a rule" in gputap("diff", "no", "where", "--gate", rules, status=2).stderr


def with_setting(name):
    def step(loop, number):
        plain(loop, number)
        if not number:
            loop.program.describe((crafted.SETTING, name, "1"))

    return step


def pausing(loop, number):
    plain(loop, number)
    if number == 20:
        start, ns = loop.take(5 * MS)
        loop.records.append((crafted.PAUSE, start, ns, 1, 0, 1))


def failing(loop, number):
    plain(loop, number)
    if number == 39:
        loop.records += loop.program.launch(loop.now, loop.now + 10, 10, status=-5)


@pytest.mark.parametrize(
    ("step", "unjudged", "reason"),
    [
        (failing, ALL, "1 command failed"),
        (pausing, "run+20%,launches+0,bytes+0,waits+0", "Not every command of b was recorded"),
        (with_setting("device-only"), "waits+0", "--device-only"),
        (lambda loop, at: (plain(loop, at), loop.copy(None)), "bytes+0", "size of a transfer"),
    ],
)
def test_what_was_not_recorded_never_passes(step, unjudged, reason):
    Loop("a", plain)
    Loop("b", step)
    for sides in ("ab", "ba", "bb"):
        rules = diff("--gate", ALL, sides=sides, status=2)["gate"]["rules"]
        assert (
            ",".join(each["rule"] for each in rules if each["result"] == "not judged") == unjudged
        )
    assert reason in gputap("diff", "a", "b", "--gate", ALL, status=2).stderr


def test_files_from_before_waits_were_recorded():
    source = crafted.Source()
    source.record(source.launch(0, 10, 1000))
    source.save("a")
    assert "older gputap" in gputap("diff", "a", "a", "--gate=waits+0", status=2).stderr


def noisy_pace(rng, factor, load):
    """Runs differ by 2%, and steps by 8%, with neighbours alike. Load comes in spells."""
    level, drift, busy = factor * rng.lognormvariate(0, 0.02), 0, False
    share = rng.choice(load)

    def pace():
        nonlocal drift, busy
        drift = 0.6 * drift + rng.gauss(0, 0.064)
        busy = rng.random() < share if rng.random() < 0.3 else busy
        return level * math.exp(drift) * (rng.uniform(1.3, 2.5) if busy else 1)

    return pace


@pytest.mark.parametrize(("before", "after"), [(1, 1), (1, 3), (3, 3)])
@pytest.mark.parametrize(
    ("load", "steps"), [((0, 0.1), 60), ((0, 0.3, 0.7), 200)], ids=["calm", "busy"]
)
@pytest.mark.uninstrumented
def test_noise_raises_no_alarm_and_hides_no_slow_down(before, after, load, steps):
    rng = random.Random(7)
    equal, slower = ([f"{name}{at}" for at in range(24)] for name in ("equal", "slower"))
    for out in equal + slower:
        Loop(out, plain, steps, noisy_pace(rng, 1.3 if out in slower else 1, load))

    def alarms(trials, pool):
        count = 0
        for _ in range(trials):
            runs = rng.sample(equal, before + after)
            runs[before:] = rng.sample(pool, after) if pool else runs[before:]
            flags = [f"--before={run}" for run in runs[1:before]]
            flags += [f"--after={run}" for run in runs[before + 1 :]]
            count += diff("--gate", ALL, *flags, sides=(runs[0], runs[before]))["status"]
        return count

    assert alarms(100, None) <= 1
    if max(load) < 0.5:
        assert alarms(40, slower) >= 38


def test_a_change_over_the_limit_that_may_be_noise_is_said():
    Loop("a", plain)
    Loop("b", plain, pace=lambda: 1.12)
    assert "step+10% is over its limit, but passed" in text("--gate=step+10%")
    for _ in range(2):
        Loop("a", plain)
        Loop("b", plain, pace=lambda: 1.12)
    assert failed() == "step+10%"


def test_runs_that_agree_show_a_slow_down_of_only_most_steps():
    for _ in range(3):
        Loop("a", plain)
        Loop("b", plain, pace=iter([1] * 10 + [2] * 30).__next__)
    assert failed() == "step+10%,run+20%"


@pytest.mark.parametrize(("state", "rules"), [(WAITING_FOR_CPU, ""), (RUNNING, "step+10%")])
def test_time_spent_waiting_for_a_cpu_is_noise(state, rules):
    def held_up(loop, number):
        loop.compute(MS, line=9)
        plain(loop, number)
        loop.compute((700 if number % 5 else 5000) * US, line=10, state=state)

    Loop("a", plus(lambda loop: loop.compute(MS, line=9)))
    Loop("b", held_up)
    assert failed("step+10%") == rules


def training(load, launch, wait, log=None, load_ms=10):
    def step(loop, _):
        loop.compute(load_ms * MS, line=load)
        if log:
            loop.compute(20 * MS, line=log)
        loop.launch("force", MS, line=launch)
        loop.launch("move", MS, line=launch + 1)
        loop.wait(line=wait)

    return step


def changed_lines():
    return [(row["old_line"], row["line"]) for row in diff()["lines"]]


def test_lines_that_only_moved_are_not_named():
    Loop("a", training(10, 11, 13))
    Loop("b", training(15, 17, 19, log=16), file="/other/checkout/md.py")
    assert changed_lines() == [(None, 16)]
    (row,) = diff()["lines"]
    assert row["host_ns"] == {"before": 0, "after": pytest.approx(20 * MS, rel=0.01)}
    assert re.search(r"for each step: Line .* md\.py:16 \(new\) in train 0 \S+ 20\.0 ms", text())


def test_a_line_that_moved_and_grew():
    Loop("a", training(10, 11, 13))
    Loop("b", training(11, 12, 14, load_ms=30), 60)
    assert changed_lines() == [(10, 11)]
    assert "md.py:11 (was 10)" in text()


def save_source(path, *lines):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("\n".join(lines))
    os.utime(path, (0, 0))
    return {"file": str(Path(path).resolve()), "host": os.uname().nodename}


def test_lines_are_paired_by_their_text_where_it_is_known():
    code = "force()", "move()", "wait()"
    Loop("a", training(1, 3, 5, log=2), **save_source("old/md.py", "load()", "log()", *code))
    after = save_source("new/md.py", "log()", "load(`x` | <b>)", *code)
    Loop("b", training(2, 3, 5, log=1, load_ms=20), **after)
    assert changed_lines() == [(1, 2)]
    assert r"| load(\`x\` \| \<b\>) |" in gputap("diff", "a", "b", "--format=markdown").stdout
    assert "source has changed" not in text()


def test_the_start_up_does_not_pass_for_a_step():
    def starting(ms):
        def step(loop, number):
            if not number:
                loop.compute(ms * MS, line=3)
            training(10, 11, 13)(loop, number)

        return step

    Loop("a", starting(100))
    Loop("b", starting(900))
    assert (changed_lines(), diff()["lines_for"]) == ([(3, 3)], "run")


def test_markdown_for_a_pull_request():
    for out, ns in (("a", 1000), ("b", 2000)):
        source = crafted.Source(kernels=[f"k{at}" for at in range(60)], minor=1)
        launches = (source.launch(at * ns, at * ns + 9, 500, 1 + at % 60) for at in range(300))
        source.record(list(itertools.chain(*launches)))
        source.save(out)
    done = gputap("diff", "a", "b", "--gate", ALL, "-o", "diff.md", status=1)
    assert "step+10% failed" in done.stderr
    page = Path("diff.md").read_text()
    assert page.startswith("**gputap: The gate failed: step+10%, run+20%.** The step takes 2.0")
    shown, folded = page.split("<details><summary>Kernels (60 rows)</summary>\n\n| Kernel |")
    assert len(shown.splitlines()) < 20
    assert "have 10 more.\n\n</details>\n" in folded
    assert gputap("diff", "b", "a", "--format=markdown").stdout.startswith("**gputap: Faster.**")


def test_collectives_and_ranges():
    for out, ns in (("a", MS), ("b", 2 * MS)):
        for rank in range(2):
            process = Process(100 + rank, rank=rank, ranks=2)
            process.call("CommInitRankConfig", comm=7, ranks=2, rank=rank)
            process.call("AllReduce", ns, comm=7, size=10**6)
            process.save(out)
    (row,) = diff()["collectives"]
    assert (row["verdict"], row["bus_bytes_per_second"]["change"]) == ("slower", -0.5)
    assert re.search(r"Bus bandwidth .* 1\.00 GB/s \S+ 500 MB/s -50\.0% slower", text())
    Loop("c", marked(plain))
    assert "Range (host time)" in gputap("diff", "c", "c").stdout
    assert diff(sides="cc")["ranges"][0]["device_ns"]["after"] == 40 * (MS + 990)
