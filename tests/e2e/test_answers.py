"""The first finding is the cause, and its gain is what the fixed program gains."""

import random

import pytest
from crafted_host import IN_IO, SLEEPING

import crafted
from harness import Report, gputap, named
from simulated import BINARY, DOWNLOAD, MS, NEW_QUEUE, UPLOAD, US, Simulation

MIB = 1 << 20
LIBRARY = [("realize", "/env/site-packages/tinygrad/tensor.py", 7)]


def played(program, *arguments, **options):
    simulation = Simulation(**options)
    program(simulation, *arguments)
    simulation.wait(90)
    return simulation


def advice(report):
    return [each for each in report["findings"] if not each["minor"]]


def needless_waits(s, slow):
    for _ in range(300):
        s.launch(10, "gemm", 100 * US)
        if slow:
            s.wait(11)


def wait_that_prevents_overlap(s, slow):
    for _ in range(100):
        s.launch(10, "gemm", 12 * MS)
        if slow:
            s.wait(11)
        s.work(3, 8 * MS, "prepare")


def loss_in_every_step(s, slow):
    for step in range(500):
        s.launch(10, "forward", 60 * US)
        s.launch(10, "backward", 60 * US)
        if slow or step == 499:
            s.copy(11, DOWNLOAD, 4, 2 * US)


def array_there_and_back(s, slow):
    for _ in range(50):
        s.launch(10, "gemm", 5 * MS)
        if slow:
            s.copy(11, DOWNLOAD, 8 * MIB, 4 * MS, address=0x10000)
            s.copy(12, UPLOAD, 8 * MIB, 4 * MS, address=0x10000)


def new_array_at_the_old_address(s, slow):
    for _ in range(50):
        s.launch(10, "gemm", 5 * MS)
        if slow:
            s.copy(11, DOWNLOAD, 8 * MIB, MS, address=0x10000)
            s.work(12, 2 * MS)
            s.copy(12, UPLOAD, 8 * MIB, 6 * MS, address=0x1000000)


def same_upload(s, slow):
    for step in range(50):
        if slow or not step:
            s.copy(11, UPLOAD, 8 * MIB, 6 * MS, address=0x10000)
        s.launch(12, "gemm", 4 * MS)


def chunks_in_turn(s, slow):
    for chunk in range(60):
        copied = s.copy(11, UPLOAD, MIB, 3 * MS, False, queue=2 - slow, address=(1 + chunk) * MIB)
        s.launch(12, "gemm", 4 * MS, after=copied)


def word_by_word(s, slow):
    for _ in range(20):
        for _ in range(200 if slow else 1):
            s.copy(11, UPLOAD, 4 if slow else 800, US)
        s.launch(12, "gemm", 2 * MS)


def row_by_row(s, slow):
    for _ in range(20):
        for _ in range(500 if slow else 1):
            s.launch(11, "axpy", 2 * US if slow else MS)
        s.wait(12)


def slow_function(s, slow):
    for _ in range(40):
        s.work(11, slow * 20 * MS, "decode")
        s.work(12, slow * 11 * MS, "decode")
        s.launch(20, "gemm", 5 * MS)
        s.copy(21, DOWNLOAD, 4, US)


def slow_function_that_the_device_partly_hides(s, slow):
    for _ in range(60):
        s.work(11, slow * 25 * MS, "decode")
        s.launch(20, "gemm", 15 * MS)


def slow_reading(s, slow):
    for step in range(100):
        s.work(11, 150 * MS if slow and step % 10 == 5 else 0, "load", IN_IO)
        s.launch(20, "gemm", 5 * MS)
        s.copy(21, DOWNLOAD, 4, US)


def feeding_a_second_thread(s, slow):
    for step in range(40):
        s.work(11, slow * 30 * MS, "decode")
        s.launch(20, "forward", 2 * MS)
        with s.on_thread(200 + step % 2):
            for _ in range(6):
                s.launch(21, "backward", MS)
        s.wait(22)


def eager_library(s, slow):
    for _ in range(60):
        s.work(10, slow * 8 * MS, "forward", inside=LIBRARY)
        s.work(11, slow * 17 * MS, inside=LIBRARY)
        s.program.launch_from = lambda frames, *more, **named: s.program.launch(
            *more, stack=s.program.stack([*frames, *LIBRARY]), **named
        )
        s.launch(11, "gemm", 2 * MS)
        s.copy(12, DOWNLOAD, 4, US)


def built_in_every_step(s, slow):
    for step in range(20):
        if slow or not step:
            s.build(11, 1, 40 * MS)
        s.launch(12, "gemm", 10 * MS, held=20 * MS * (slow or not step))
        s.wait(13)


def built_for_every_constant(s, slow):
    for step in range(20):
        if slow or not step:
            s.build(11, 1 + step, 40 * MS)
        s.launch(12, "gemm", 10 * MS, program=1 + step * slow)
        s.wait(13)


def built_and_never_used(s, slow):
    for order, program in enumerate(range(8 if slow else 1, 0, -1)):
        s.build(11, program, 100 * MS if order else 400 * MS)
    for _ in range(20):
        s.launch(12, "gemm", 20 * MS)


def binary_fetched(s, slow):
    s.build(10, 1, 200 * MS)
    if slow:
        s.call(BINARY, 11, 7000 * MS)
    for _ in range(20):
        s.launch(12, "gemm", 20 * MS)
        s.wait(13)


def queue_for_every_step(s, slow):
    for step in range(50):
        if slow or not step:
            s.call(NEW_QUEUE, 11, 7 * MS)
        s.launch(12, "gemm", 4 * MS)
        s.copy(13, DOWNLOAD, 4, US)


def delayed_by_each_sample(s, slow):
    for _ in range(700):
        if slow:
            is_sampled = s.next_sample < s.now + 2050 * US
            s.work(11, (2150 if is_sampled else 2050) * US, "decode")
        s.launch(12, "gemm", 270 * US)
        s.wait(13)


def kernel_that_slows_down(s, slow):
    for step in range(100):
        s.launch(10, "gemm", 4 * MS)
        s.launch(11, "attend", 12 * MS if slow and step >= 40 else 2 * MS)


def compiled_for_every_shape(s, slow):
    for step in range(20):
        s.launch(11, "gemm", 10 * MS, held=40 * MS * (slow and step > 0), group=1 + step * slow)
        s.wait(12)


def growing_between_rare_reads(s, slow):
    for step in range(300):
        s.launch(11, "drift", MS + slow * max(step - 30, 0) * 30 * US)
        if step % 60 == 59:
            s.copy(12, DOWNLOAD, MIB, 50 * US)


def energy_in_every_step(s, slow):
    for step in range(100):
        s.launch(10, "integrate", 4 * MS)
        if slow or step == 99:
            s.launch(11, "energy", 3 * MS)
            s.copy(11, DOWNLOAD, 8, US)


def work_on_what_was_read(s, slow):
    for _ in range(60):
        s.launch(10, "gemm", 12 * MS)
        s.copy(20, DOWNLOAD, 4096, US)
        s.work(11, slow * 9 * MS, "use")


def work_before_an_event_is_set(s, slow):
    for _ in range(60):
        s.launch(10, "gemm", 3 * MS, held=slow * 10 * MS)
        s.work(11, slow * 10 * MS, "prepare")
        s.wait(20)


def one_launch_and_no_loop(s, slow):
    s.work(11, slow * 500 * MS, "load")
    s.launch(20, "gemm", 60 * MS)


def slow_loop_before_the_steps(s, slow):
    for _ in range(30):
        s.work(11, slow * 21 * MS, "load")
        s.launch(20, "normalise", MS)
        s.wait(21)
    for _ in range(200):
        s.launch(30, "gemm", 5 * MS)
        s.wait(31)


def one_of_two_threads_that_sleep(s, slow):
    for thread, line, ms in ((200, 5, 10), (201, 11, 18 if slow else 0)):
        s.now = s.next_sample = 0
        s.thread = thread
        for _ in range(50):
            s.work(line, ms * MS, f"sleeper{line}", SLEEPING)
            s.launch(line + 20, f"k{thread}", MS, queue=thread - 199)
            s.wait(line + 21, queue=thread - 199)


PAIRS = [
    (needless_waits, "wait-after-launch", "launches", "step"),
    (wait_that_prevents_overlap, "wait-after-launch", "device", "step"),
    (loss_in_every_step, "round-trips", "device", "step"),
    (array_there_and_back, "round-trips", "transfers", "step"),
    (new_array_at_the_old_address, "round-trips", "transfers", "step"),
    (same_upload, "repeated-uploads", "transfers", "step"),
    (chunks_in_turn, "no-overlap", "device", "step"),
    (word_by_word, "tiny-transfers", "launches", "step"),
    (row_by_row, "tiny-kernels", "launches", "step"),
    (slow_function, "host-work", "host", "decode"),
    (slow_function_that_the_device_partly_hides, "host-work", "host", "decode"),
    (delayed_by_each_sample, "host-work", "host", "decode"),
    (slow_reading, "host-work", "host", "load"),
    (feeding_a_second_thread, "host-work", "host", "decode"),
    (eager_library, "host-work", "host", "step"),
    (built_in_every_step, "repeated-builds", "host", "step"),
    (built_for_every_constant, "repeated-builds", "host", "step"),
    (built_and_never_used, "unused-programs", "host", "step"),
    (binary_fetched, "compiling", "device", "step"),
    (queue_for_every_step, "objects-in-loop", "host", "step"),
    (kernel_that_slows_down, "slow-down", "device", "step"),
    (compiled_for_every_shape, "repeated-builds", "host", "step"),
    (growing_between_rare_reads, "slow-down", "device", "step"),
    (energy_in_every_step, "round-trips", "device", "step"),
    (work_on_what_was_read, "host-work", "device", "use"),
    (work_before_an_event_is_set, "host-work", "host", "prepare"),
    (one_launch_and_no_loop, "host-work", "host", "load"),
    (slow_loop_before_the_steps, "host-work", "device", "load"),
    (one_of_two_threads_that_sleep, "host-work", "host", "sleeper11"),
]


@pytest.mark.parametrize(
    ("program", "code", "bound", "function"), PAIRS, ids=[each[0].__name__ for each in PAIRS]
)
def test_the_first_finding_is_the_fault_and_its_gain_is_the_fix_s(program, code, bound, function):
    slow, fixed = played(program, True), played(program, False)
    report = Report(slow.save("slow"))
    first = advice(report)[0]
    assert (first["code"], first["site"]) == (code, f"{function} (train.py:11)")
    assert first["saving_ns"] == pytest.approx(slow.wall - fixed.wall, rel=0.05)
    assert program is needless_waits or report["verdict"]["bound"] == bound
    is_once = program in (
        built_and_never_used,
        binary_fetched,
        one_launch_and_no_loop,
        slow_loop_before_the_steps,
    )
    assert first["phase"] == ("start-up" if is_once else "steady")
    assert code not in [each["code"] for each in advice(Report(fixed.save("fixed")))]


@pytest.mark.parametrize(("kind", "share"), [("gpu", 1), ("cpu", 3 / 4)])
def test_host_work_beside_the_kernels_of_a_cpu_takes_one_of_its_cores(kind, share):
    device = None, None, kind, None, None, 4  # its compute units
    first = advice(Report(played(wait_that_prevents_overlap, True, device=device).save()))[0]
    assert first["code"] == "wait-after-launch"
    assert first["saving_ns"] == pytest.approx(share * 800 * MS, rel=0.03)


def hidden_host_work(s):
    for _ in range(50):
        running = s.launch(10, "gemm", 20 * MS)
        s.work(11, 15 * MS, "decode")
        s.wait(12, running)


def long_kernels_with_waits(s):
    for _ in range(50):
        s.launch(10, "gemm", 20 * MS)
        s.wait(11)
        s.copy(12, DOWNLOAD, 4, US)


def ordinary_start_up(s):
    s.work(1, 2000 * MS, inside=[("_find_and_load", "<frozen importlib._bootstrap>", 9)])
    s.work(2, 300 * MS, "make_data")
    s.build(3, 1, 400 * MS)
    for step in range(30):
        s.launch(10, "gemm", 20 * MS, held=300 * MS * (not step))
        s.wait(11)


def asleep_until_a_callback(s):
    for _ in range(50):
        done = s.launch(10, "gemm", 30 * MS)
        s.work(11, s.ends[done] - s.now + 50 * US, state=SLEEPING)


def briefly_crowded(s):
    for step in range(100):
        s.launch(10, "gemm", (26 if step > 40 else 20) * MS)
        s.wait(11)


def polling(s):
    for _ in range(30):
        done = s.launch(10, "gemm", 20 * MS)
        while s.now < s.ends[done]:
            s.call(1, 11, US)
            s.work(12, 500 * US)


@pytest.mark.parametrize(
    "program",
    [
        hidden_host_work,
        long_kernels_with_waits,
        ordinary_start_up,
        asleep_until_a_callback,
        briefly_crowded,
        polling,
    ],
)
def test_a_healthy_program_is_told_so_and_promised_nothing(program):
    simulation = played(program)
    report = Report(simulation.save(), "--what-if", "gemm=2x")
    assert not any(each["saving_ns"] or not each["minor"] for each in report["findings"])
    assert report["verdict"]["bound"] == "device"
    assert "The kernel gemm takes 9" in report["verdict"]["message"]
    assert "The program is healthy" in report.text
    assert report["what_if"]["saving_ns"] > 200 * MS


def test_a_kernel_that_starts_later_is_not_said_to_have_grown():
    def held_back(s):
        for step in range(100):
            s.launch(10, "gemm", 20 * MS, held=30 * MS * (step >= 40))
            s.wait(11)

    finding = named(Report(played(held_back).save())["findings"], "code")["slow-down"]
    assert "What grew most is the time to launch and start gemm" in finding["message"]
    assert "other processes" in finding["remedy"]


def test_a_phase_with_somewhat_longer_steps_is_mentioned_and_promised_nothing():
    def two_phases(s):
        for step in range(100):
            s.launch(10, "gemm", (30 if step >= 40 else 20) * MS)
            s.wait(11)

    [finding] = advice(Report(played(two_phases).save()))
    assert (finding["code"], finding["saving_ns"]) == ("slow-down", None)


def test_start_up_is_kept_apart_with_all_of_its_compiling():
    report = Report(played(ordinary_start_up).save())
    assert report["time"]["start_up_ns"] == pytest.approx(3000 * MS, rel=0.001)
    assert report["time"]["compiling_ns"] == pytest.approx(700 * MS, rel=0.001)
    assert (
        "Start-up took 3.00 s of the run's 3.60 s; 700 ms of that compiled kernels" in report.text
    )
    assert report["verdict"]["step_ns"] == pytest.approx(20 * MS, rel=0.01)


def test_a_kernel_that_waits_for_the_compiler_is_not_blamed():
    def program(s):
        for _ in range(20):
            s.launch(10, "copy", MS)
            s.launch(11, "gemm", MS, held=38 * MS)
            s.build(12, 1, 40 * MS)

    assert [each["code"] for each in advice(Report(played(program).save()))] == ["repeated-builds"]


def test_a_wait_between_two_queues_keeps_its_order():
    def program(s):
        for step in range(400):
            s.launch(10, "gemm", 100 * US, queue=1 + step % 2)
            s.wait(11, queue=1 + step % 2)

    [first] = advice(Report(played(program).save()))
    assert "have it wait for an event" in first["remedy"]
    assert first["saving_ns"] == pytest.approx(400 * 75 * US, rel=0.05)


def test_a_program_that_is_loaded_again_from_its_binary_was_used():
    def program(s):
        s.program.describe((crafted.FUNCTION, 9, "clCreateProgramWithBinary", "", 1, "program"))
        s.build(10, 1, 500 * MS)
        s.call(9, 11, US)
        s.build(11, 2, MS)
        s.launch(12, "gemm", 500 * MS, program=2)

    assert advice(Report(played(program).save())) == []


def test_time_after_the_steps_is_told():
    simulation = played(long_kernels_with_waits)
    simulation.work(30, 3000 * MS, "predict")
    report = Report(simulation.save())
    assert "spent most of its time after its steps" in report["verdict"]["message"]
    assert advice(report)[0]["site"] == "predict (train.py:30)"
    assert "After its last step it ran for 3.00 s" in report.text


def test_without_samples_the_calls_round_the_host_s_work_are_named():
    slow, fixed = (played(slow_function, each, sampled=False) for each in (True, False))
    first = advice(Report(slow.save()))[0]
    assert first["code"] == "idle-gaps"
    assert "after train.py:21 and before train.py:20" in first["message"]
    assert first["saving_ns"] == pytest.approx(slow.wall - fixed.wall, rel=0.05)


def test_two_faults_are_in_order_and_claim_no_time_twice():
    def program(s, decodes, waits):
        for _ in range(60):
            s.work(11, decodes * 20 * MS, "decode")
            for _ in range(100):
                s.launch(20, "gemm", 50 * US)
                if waits:
                    s.wait(21)
            s.copy(22, DOWNLOAD, 64 * 1024, US, address=MIB + 64 * 1024 * s.program.commands)

    both, one, neither = (played(program, *each) for each in ((1, 1), (0, 1), (0, 0)))
    first, second = advice(Report(both.save()))[:2]
    assert (first["code"], second["code"]) == ("host-work", "wait-after-launch")
    assert first["saving_ns"] == pytest.approx(both.wall - one.wall, rel=0.05)
    assert second["saving_ns"] == pytest.approx(one.wall - neither.wall, rel=0.05)


def test_a_run_too_long_to_keep_is_sampled_and_still_adds_up():
    def program(s, slow):
        for step in range(60_000):
            s.launch(10, "gemm", (30 + step % 61) * US)
            if slow:
                s.wait(11)
            if step == 41_234:
                s.wait(12)
                s.build(13, 2, 900 * MS)

    slow, fixed = played(program, True), played(program, False)
    report = Report(slow.save())
    assert report["critical_path"]["sampled"]
    own_ns = report["critical_path"]["own_cost_ns"]
    assert report["verdict"]["run_ns"] + own_ns == pytest.approx(slow.wall, rel=0.001)
    savings = {each["code"]: each["saving_ns"] for each in advice(report)}
    assert savings["wait-after-launch"] == pytest.approx(slow.wall - fixed.wall, rel=0.03)
    assert savings["unused-programs"] == pytest.approx(900 * MS, rel=0.01)


def random_program(s, seed, faster=None):
    """Two queues, with events between them, waits, reads and host work."""
    chance = random.Random(seed)
    body = [
        (
            chance.choice("kkkhwer"),
            chance.choice("abc"),
            chance.uniform(0.2, 6),
            chance.choice([1, 2]),
        )
        for _ in range(chance.randint(4, 10))
    ]
    events = [s.launch(9, name, MS / (1 + (faster == name))) for name in "abc"]
    for _ in range(40):
        for line, (action, name, ms, queue) in enumerate(body, 10):
            if action == "k":
                after = events[-2] if line % 2 else None
                ns = ms * MS / (1 + (faster == name))
                events.append(s.launch(line, name, ns, queue=queue, after=after))
            elif action == "h":
                s.work(line, ms * MS, f"work{line}")
            elif action == "r":
                s.copy(line, DOWNLOAD, 8, US, queue=queue)
            else:
                s.wait(line, events[-3] if action == "e" else None, queue)
    s.wait(80, queue=2)


@pytest.mark.parametrize("seed", range(30))
def test_a_replay_agrees_with_playing_the_changed_program(seed):
    recorded, changed = played(random_program, seed), played(random_program, seed, "a")
    report = Report(recorded.save(), "--what-if", "a=2x")
    path, run_ns = report["critical_path"], report["verdict"]["run_ns"]
    parts = [ns for phase in ("start_up", "steady", "ending") for ns in path[phase].values()]
    assert sum(parts) == pytest.approx(run_ns, abs=1000)
    assert recorded.wall - path["own_cost_ns"] - 1000 <= run_ns <= recorded.wall + 1000
    assert report["what_if"]["run_ns"] == pytest.approx(changed.wall, rel=0.02)
    assert sum(each["saving_ns"] or 0 for each in report["findings"]) < run_ns


def training(s, faster=""):
    def share(*names):
        return 0.5 if faster in names else 1

    for _ in range(50):
        with s.range("load"):
            s.work(11, 14 * MS * share("train.py:11", "decode", "load"), "decode")
            s.copy(12, UPLOAD, MIB, 4 * MS * share("host_to_device", "load"))
        s.launch(13, "gemm<float>", 9 * MS * share("gemm*", "train.py:13"))
        s.wait(14)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("gemm*", "kernel"),
        ("host_to_device", "transfer"),
        ("train.py:11", "line"),
        ("train.py:13", "line"),
        ("decode", "line"),
        ("load", "range"),
    ],
)
def test_what_if_something_were_faster_or_gone(name, kind):
    recorded, changed = played(training), played(training, name)
    gain = recorded.wall - changed.wall
    directory = recorded.save()
    for change, times in (("2x", 1), (" 2.0 X", 1), ("0", 2), ("removed", 2), ("0.5x", -2)):
        asked = Report(directory, "--what-if", f"{name} ={change}")["what_if"]
        assert asked["edits"][0]["kind"] == kind
        assert asked["saving_ns"] == pytest.approx(times * gain, rel=0.05)


def test_what_ifs_are_told_apart_and_together():
    played(training).save()
    text = Report("out", "--what-if", "gemm<float>=3x", "--what-if", "load=0").text
    assert "With the kernel gemm<float> 3 times as fast, the run would take 1.06 s" in text
    assert "Without the range load, the run would take 45" in text
    assert "With all of these, the run would take 15" in text


@pytest.mark.parametrize(
    ("asked", "status", "said"),
    [
        (["gemm"], 2, "write NAME=2x"),
        (["=2x"], 2, "name a kernel"),
        *(
            (["gemm=" + each], 2, "a speed-up such as 2x")
            for each in ("2", "-2x", "0x", "nanx", "")
        ),
        (["a=2x"] * 9, 2, "at most 8 times"),
        (["gem<float>=2x"], 1, "the nearest is 'gemm<float>'"),
        (["train.py:1=0"], 1, "the nearest is 'train.py:1"),
    ],
)
def test_a_what_if_that_cannot_be_answered_is_an_error(asked, status, said):
    played(training).save()
    done = gputap("report", "out", *(f"--what-if={each}" for each in asked), status=status)
    assert (said in done.stderr, done.stdout) == (True, "")


def test_without_all_commands_there_is_no_verdict_no_gain_and_no_what_if():
    simulation = played(slow_function, True)
    simulation.program.describe((crafted.NOTE, "taken-over", ""))
    report = Report(simulation.save())
    assert (report["verdict"]["bound"], report["critical_path"]) == ("unknown", None)
    assert (report["time"]["start_up_ns"], report["findings"]) == (None, [])
    assert "healthy" not in report.text
    assert "were not recorded" in gputap("report", "out", "--what-if=gemm=2x", status=1).stderr
