"""The table of lines, on profiles that say exactly what happened."""

import os
import random
import re
import socket
import time
from pathlib import Path

import pytest
from crafted_host import (
    IN_IO,
    MS,
    NO_PERF,
    RACED,
    RUNNING,
    SLEEPING,
    WAITING_FOR_GIL,
    Launcher,
    Program,
)

import crafted as c
from harness import Report, events, gputap

PACKAGES = "/home/me/.venv/lib/python3.12/site-packages"
STANDARD = "/usr/lib/python3.12"
MAIN = ("<module>", "/work/train.py", 30)


def own(line, function="step"):
    return [MAIN, (function, "/work/train.py", line)]


def rows(*arguments):
    found = Report("out", *arguments)["lines"]
    return {(row["file"] and Path(row["file"]).name, row["line"]): row for row in found}


def text(*arguments):
    return " ".join(gputap("report", "out", *arguments).stdout.split())


def line_of(*frames, options=(), **header):
    program = Program(**header)
    program.record(program.launch_from(frames, 0, 10, 10))
    program.save()
    [row] = Report("out", *options)["lines"]
    assert row["launches"] == 1
    return row["file"], row["line"]


@pytest.mark.parametrize(
    "file",
    [
        f"{PACKAGES}/torch/nn/modules/module.py",
        "/usr/lib/python3/dist-packages/pyopencl/array.py",
        f"{STANDARD}/contextlib.py",
        "/opt/env/lib/python3.14t/functools.py",
        "/usr/lib64/python3.9/threading.py",
        "<frozen importlib._bootstrap>",
        "<pyopencl invoker for 'k'>",
        "<string>",
    ],
)
def test_installed_and_generated_python_is_not_the_users(file):
    assert line_of(*own(12), ("inner", file, 5)) == ("/work/train.py", 12)


@pytest.mark.parametrize(
    "file",
    [
        "/work/lib/model.py",
        "/home/me/python3-port/a.py",
        "<stdin>",
        "<ipython-input-3-ab>",
        "<dynamic-code>",
        "x.py",
    ],
)
def test_the_users_code_may_be_called_from_a_package(file):
    frames = [*own(12), ("call", f"{PACKAGES}/torch/module.py", 1), ("forward", file, 5)]
    assert line_of(*frames, ("conv", f"{PACKAGES}/torch/functional.py", 9)) == (file, 5)


@pytest.mark.parametrize(
    "pattern", ["tinygrad", "numpy,tiny*", "tinygrad/engine", f"{PACKAGES}/tinygrad/"]
)
def test_an_installed_package_can_be_named_as_the_users(pattern):
    file = f"{PACKAGES}/tinygrad/engine/realize.py"
    frames = [*own(12), ("run", file, 7), ("call", f"{PACKAGES}/pyopencl/__init__.py", 3)]
    assert line_of(*frames, options=["--own-code", pattern]) == (file, 7)


def test_a_folder_round_the_packages_does_not_claim_them():
    frames = [*own(12), ("dot", f"{PACKAGES}/numpy/linalg.py", 7)]
    assert line_of(*frames, options=["--own-code", "me"]) == ("/work/train.py", 12)


@pytest.mark.parametrize(
    "start",
    [("<module>", "/home/me/.venv/bin/solve", 8), ("_run_code", "<frozen runpy>", 88)],
)
def test_a_wholly_installed_program_is_shown_by_its_own_package(start):
    frames = [
        start,
        ("main", f"{PACKAGES}/solver/cli.py", 4),
        ("go", f"{PACKAGES}/solver/core.py", 9),
    ]
    found = line_of(*frames, ("call", f"{PACKAGES}/pyopencl/__init__.py", 3))
    assert found == (f"{PACKAGES}/solver/core.py", 9)


def test_a_launch_from_no_line_of_the_users_has_a_row_and_a_hint():
    assert line_of(("run", f"{STANDARD}/threading.py", 9), ("go", f"{PACKAGES}/a/b.py", 1)) == (
        None,
        None,
    )
    assert "name it with --own-code" in text()


def test_each_launch_and_wait_counts_in_one_row():
    generator = random.Random(17)
    program, records = Program(), []
    expected = {line: [0, 0, 0, 0] for line in range(1, 9)}
    for at in range(0, 500_000, 1000):
        line = generator.randint(1, 8)
        frames = own(line) + [("f", f"{PACKAGES}/p.py", 1)] * generator.randint(0, 3)
        if generator.random() < 0.6:
            duration = generator.randint(1, 500)
            records += program.launch_from(frames, at, at + 10, duration)
            expected[line][0] += 1
            expected[line][1] += duration
        else:
            # A long list of events takes several records, and a runtime may wait within a wait.
            records += [program.wait(frames, at, 800)] * generator.randint(1, 3)
            records += [program.wait(frames, at + 100, 200)] * generator.randint(0, 1)
            expected[line][2] += 1
            expected[line][3] += 800
    program.record(records)
    program.save()
    fields = "launches", "device_ns", "waits", "wait_ns"
    assert {line: [row[f] for f in fields] for (_, line), row in rows().items()} == expected
    assert {row["host_ns"] for row in rows().values()} == {None}
    assert "only `gputap run` takes" in text()

    by_line = Report("out", "--by", "line")["kernels"]
    assert {row["line"]: row["count"] for row in by_line} == {n: e[0] for n, e in expected.items()}

    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert Report("totals.gtap")["lines"] == Report("out")["lines"]


def sampled_step():
    """30 ms of work, 20 ms of sleep, a launch, and 50 ms of waiting for it."""
    program, launcher = Program(), Launcher()
    records = program.launch_from(own(9), 0, 10, 10)
    records += program.launch_from(own(13), 50 * MS, 50 * MS + 10, 50 * MS - 20)
    program.record([*records, program.wait(own(14), 50 * MS + 20, 50 * MS - 20)])
    main = launcher.thread(program.pid)
    launcher.sample(main, own(11, "prepare"), 0, 30 * MS, RUNNING)
    launcher.sample(main, own(12), 30 * MS, 21 * MS, SLEEPING)
    launcher.sample(main, own(14), 51 * MS, 49 * MS, SLEEPING)
    program.save()
    return program, launcher, main


def test_host_time_leaves_out_waits_for_the_device():
    sampled_step()[1].save()
    found = rows()
    assert {line: row["host_ns"] for (_, line), row in found.items()} == {
        9: 0, 11: 30 * MS, 12: 21 * MS, 13: 0, 14: 0
    }  # fmt: skip
    assert found["train.py", 11]["states"]["running"] == 30 * MS
    assert found["train.py", 12]["states"]["sleeping"] == 21 * MS
    assert found["train.py", 11]["site"] == "prepare (train.py:11)"
    assert "train.py:11 in prepare 30.0 ms running" in text()


def test_waits_that_only_a_runtime_shows_are_unknown_and_no_host_time():
    program, launcher = Program(), Launcher()
    program.describe((c.FUNCTION, 2, "inner_wait", "", c.WAITS | 2048))
    program.record([*program.launch_from(own(9), 0, 10, 10), (c.FIRST_CALL + 2, MS, 50 * MS, 0)])
    launcher.sample(launcher.thread(program.pid), own(9), 0, 2 * MS, RUNNING)
    launcher.sample(launcher.thread(program.pid), own(9), 2 * MS, 49 * MS, RUNNING)
    program.save()
    launcher.save()
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert [(row["host_ns"], row["waits"]) for row in rows().values()] == [(2 * MS, None)]
    assert Report("totals.gtap")["lines"][0]["waits"] is None


def test_a_window_cuts_the_samples():
    sampled_step()[1].save()
    found = rows("--from", "20ms", "--to", "35ms")
    assert {line: row["host_ns"] for (_, line), row in found.items()} == {11: 10 * MS, 12: 5 * MS}


def test_totals_keep_no_samples():
    sampled_step()[1].save()
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    report = Report("totals.gtap")
    assert {row["line"]: row["host_ns"] for row in report["lines"]} == {9: None, 13: None, 14: None}
    assert report["samples"] is None
    report.only()


def test_host_work_names_its_lines():
    sampled_step()[1].save()
    first, second = Report("out")["findings"]
    assert first["message"] == "prepare (train.py:11) runs for 29.4 ms while the device waits."
    assert second["message"].startswith("step (train.py:12) sleeps for 20.6 ms")


def test_a_sample_of_the_wait_before_a_gap_does_not_explain_it():
    program, launcher = Program(), Launcher()
    records = [*program.launch_from(own(9), 0, 10, 5 * MS), program.wait(own(10), 20, 5 * MS)]
    program.record(records + program.launch_from(own(9), 17 * MS, 17 * MS + 10, 10))
    program.save()
    main = launcher.thread(program.pid)
    launcher.sample(main, own(10), 4 * MS, 10 * MS, SLEEPING)
    launcher.sample(main, own(8), 14 * MS, 10 * MS, RUNNING)
    assert gap_message(launcher).startswith("step (train.py:8) runs for 12.0 ms")


def gap_of_60_ms(thread=100):
    program, launcher = Program(), Launcher()
    first = program.launch_from(own(9), 0, 10, 10, thread=thread)
    program.record(first + program.launch_from(own(9), 60 * MS, 60 * MS, 10, thread=thread), thread)
    program.save()
    return launcher, launcher.thread(program.pid)


def gap_message(launcher):
    launcher.save()
    return Report("out")["findings"][0]["message"]


def test_a_gap_that_is_spread_over_a_function_counts_as_one():
    launcher, main = gap_of_60_ms()
    for at in range(4):
        launcher.sample(main, own(20 + at, "decode"), at * 10 * MS + 20, 10 * MS, RUNNING)
    launcher.sample(main, own(8), 40 * MS + 20, 20 * MS, RUNNING)
    assert gap_message(launcher).startswith("decode (train.py:20) runs for 40.0 ms")


LOCK = [("wait", f"{STANDARD}/threading.py", 3)]


@pytest.mark.parametrize("waiting", [LOCK, own(8) + LOCK])
def test_a_gap_names_the_main_thread_that_feeds_the_one_that_launches(waiting):
    launcher, main = gap_of_60_ms(thread=101)
    launcher.sample(launcher.thread(100, 101), waiting, 20, 60 * MS, SLEEPING)
    launcher.sample(main, own(5, "prepare"), 30, 60 * MS - 100, RUNNING)
    assert "processes spent 60.0 ms in prepare (train.py:5)." in gap_message(launcher)
    assert Report("out")["findings"][0]["site"] == "prepare (train.py:5)"


def test_a_gap_mentions_a_worker_that_runs_only_libraries():
    launcher, main = gap_of_60_ms()
    launcher.sample(main, own(8) + LOCK, 20, 60 * MS, SLEEPING)
    worker = launcher.thread(200, parent=100)
    launcher.sample(worker, [("compress", f"{STANDARD}/gzip.py", 3)], MS, 50 * MS, RUNNING)
    assert "processes spent 50.0 ms in no known line of yours" in gap_message(launcher)


def test_a_finding_names_the_line_of_the_loop_and_not_of_the_warm_up():
    program = Program()
    for at in range(2000):
        program.record(
            program.launch_from(own(6 if at else 4), at * 20_000, at * 20_000 + 10, 1000)
        )
    program.save()
    [finding] = [each for each in Report("out")["findings"] if each["code"] == "tiny-kernels"]
    assert finding["site"] == "step (train.py:6)"


def test_no_state_is_named_unless_it_has_half_of_the_time():
    _, launcher, main = sampled_step()
    for at, state in enumerate([RUNNING, SLEEPING, IN_IO]):
        launcher.sample(main, own(15), (100 + 10 * at) * MS, 10 * MS, state)
    launcher.save()
    assert "train.py:15 in step 30.0 ms mixed" in text()


def test_samples_do_not_count_where_the_program_s_waits_are_missing():
    program, launcher = Program(), Launcher()
    program.record([*program.launch_from(own(9), 0, 10, 10), (c.PAUSE, 9 * MS, 20 * MS, 0)])
    program.save()
    main = launcher.thread(program.pid)
    for at in range(4):
        launcher.sample(main, own(11), at * 10 * MS, 10 * MS, SLEEPING)
    launcher.save()
    assert rows()["train.py", 11]["host_ns"] == 20 * MS


@pytest.mark.parametrize(("launches_itself", "lines"), [(False, {9}), (True, {4, 5})])
def test_a_package_that_only_runs_the_users_code_has_no_rows(launches_itself, lines):
    program, launcher = Program(), Launcher()
    start, file = ("_run_code", "<frozen runpy>", 88), f"{PACKAGES}/pytest/__init__.py"
    frames = [start, ("main", file, 4)] + ([] if launches_itself else own(9))
    program.record(program.launch_from(frames, 0, 10, 10))
    program.save()
    launcher.sample(launcher.thread(program.pid), [start, ("main", file, 5)], 0, 9 * MS, RUNNING)
    launcher.save()
    assert {line for _, line in rows()} == lines
    assert ("pytest/__init__.py:5 in main 9.00 ms" in text()) == launches_itself


def test_a_package_from_pip_s_target_is_installed():
    Path("libs/py_motor-1.2.dist-info").mkdir(parents=True)
    Path("libs/py_motor-1.2.dist-info/RECORD").write_text("engine/a.py,,\r\nalone.py,,\r\n")
    program = Program()
    for at, file in enumerate(["engine/inner.py", "alone.py", "mine/ops.py"]):
        inner = ("run", str(Path(f"libs/{file}").absolute()), 3)
        program.record(program.launch_from([*own(9), inner], at * MS, at * MS + 10, 10))
    program.save()
    assert set(rows()) == {("train.py", 9), ("ops.py", 3)}


def test_own_code_that_matches_nothing_is_named():
    sampled_step()[1].save()
    assert Report("out", "--own-code", "work,nosuch")["line_notes"] == [
        "No line is in 'nosuch', which --own-code names."
    ]


def test_without_samples_an_idle_gap_names_the_calls_round_it():
    sampled_step()
    [finding] = Report("out")["findings"]
    assert re.search("for 50.0 ms .* after train.py:9 and before train.py:13", finding["message"])


def test_workers_count_for_their_own_lines_and_not_for_the_fork():
    program, launcher = Program(), Launcher()
    program.record(
        program.launch_from(own(9), 0, 10, 10) + program.launch_from(own(9), 80 * MS, 80 * MS, 10)
    )
    program.save()
    fetch = [*own(8), ("get", f"{STANDARD}/multiprocessing/queues.py", 1)]
    forked = [*own(8), ("BaseProcess._bootstrap", f"{STANDARD}/multiprocessing/process.py", 314)]
    launcher.sample(launcher.thread(program.pid), fetch, 0, 80 * MS, IN_IO)
    worker = launcher.thread(200, parent=program.pid)
    launcher.sample(worker, [*forked, ("load", "/work/data.py", 5)], MS, 60 * MS, RUNNING)
    launcher.sample(worker, [*forked, fetch[-1]], 61 * MS, 19 * MS, IN_IO)
    launcher.save()
    report = Report("out")
    assert len(report["processes"]) == 1
    host = {key: row["host_ns"] for key, row in rows().items()}
    assert host == {("train.py", 8): 80 * MS, ("data.py", 5): 60 * MS, ("train.py", 9): 0}
    assert report["findings"][0]["message"] == (
        "step (train.py:8) waits for I/O for 80.0 ms while the device waits. Meanwhile its other "
        "threads and processes spent 60.0 ms in load (data.py:5)."
    )


def test_a_thread_that_sleeps_in_the_background_is_not_the_first_row():
    program, launcher, _ = sampled_step()
    launcher.sample(launcher.thread(program.pid, 101), own(40), 0, 900 * MS, SLEEPING)
    launcher.sample(launcher.thread(program.pid, 102), own(41), 0, 5 * MS, WAITING_FOR_GIL)
    launcher.save()
    order = [line for _, line in rows()]
    assert order.index(40) > order.index(12)
    assert rows()["train.py", 40]["host_ns"] == 900 * MS


def test_a_frameworks_thread_launches_for_the_line_that_waits():
    program, launcher = Program(), Launcher()
    framework = ["/usr/lib/libengine.so"]
    during = program.launch_from(framework, 5 * MS, 65 * MS, 10, thread=101)
    # After the last look, the main thread may have woken.
    unsure = program.launch_from(framework, 35 * MS, 66 * MS, 10, thread=101)
    # The collector gives such a thread a caller if the main thread really waits for it.
    python = program.launch_from(
        [("go", f"{PACKAGES}/a.py", 3)], 6 * MS, 65 * MS + 20, 10, thread=101
    )
    late = program.launch_from(framework, 42 * MS, 67 * MS, 10, thread=101)
    program.record(during + python + unsure + late, 101)
    program.save()
    main = launcher.thread(program.pid)
    launcher.sample(main, own(20), 0, 40 * MS, SLEEPING)
    launcher.sample(main, own(21), 40 * MS, 20 * MS, RUNNING)
    launcher.save()
    launches = {line: row["launches"] for (_, line), row in rows().items()}
    assert launches == {20: 1, 21: 0, None: 3}
    assert {row["line"]: row["count"] for row in Report("out", "--by", "line")["kernels"]} == {
        20: 1,
        None: 3,
    }


def test_time_without_a_stack_is_counted_and_explained():
    program, launcher, main = sampled_step()
    launcher.describe((c.NOTE, "no-perf", "Set kernel.perf_event_paranoid to 2."))
    launcher.sample(main, None, 100 * MS, 200 * MS, RUNNING, NO_PERF)
    launcher.sample(main, None, 300 * MS, 10 * MS, RUNNING, RACED)
    launcher.sample(launcher.thread(program.pid, 101), None, 0, 900 * MS, RUNNING, NO_PERF)
    launcher.save()
    report = Report("out")
    report.only()
    assert report["samples"]["without_stack"]["raced"] == 1
    assert report["samples"]["without_stack_ns"]["no_perf"] == 200 * MS
    assert all(row["file"] for row in report["lines"])
    [note] = report["line_notes"]
    assert note.startswith("200 ms of host time (76.6%) has no line")
    assert note.endswith("Set kernel.perf_event_paranoid to 2.")


def test_two_launchers_count_a_thread_once():
    sampled_step()[1].save()
    outer = Launcher(pid=98)
    outer.sample(outer.thread(100), own(11, "prepare"), 5 * MS, 20 * MS, RUNNING)
    outer.save()
    assert rows()["train.py", 11]["host_ns"] == 30 * MS


def text_of(content, name="job.py", age_s=60, host=None):
    path = Path(name).absolute()
    path.write_bytes(content)
    then = c.WALL_NS / 1e9 - age_s
    os.utime(path, (time.time(), then))
    line_of(("<module>", str(path), 2), host=host or socket.gethostname())
    return Report("out")["lines"][0]["text"]


def test_a_line_has_its_text_and_no_other():
    assert text_of(b"\xef\xbb\xbfbefore()\r\n\t x = f('\xc3\xa9')  \r\nafter()\r\n") == "x = f('é')"
    for output in text(), gputap("report", "out", "--format", "html").stdout:
        assert "before()" not in output
        assert "after()" not in output


def test_text_is_not_shown_if_it_may_be_other_text():
    assert text_of(b"a\nb\n", age_s=-1) is None


def test_text_is_not_shown_on_another_machine():
    assert text_of(b"a\nb\n", host="elsewhere") is None


def test_a_result_file_cannot_name_any_file():
    assert text_of(b"[default]\nabcdef\n", name="credentials") is None
    Path("link.py").symlink_to("credentials")
    assert text_of(b"[default]\nabcdef\n", name="link.py") is None


@pytest.mark.parametrize(
    "line",
    [
        'login(user="me", password="hunter2")',
        "os.environ['HF_TOKEN'] = 'hunter2'",
        'api_key: str = "hunter2"',
        'get(url, headers={"Authorization": "Bearer hunter2"})',
        'send("Authorization: Bearer hunter2")',
        'connect("postgres://me:hunter2@db/x")',
        'db.set_password("hunter2")',
        'run("tool --token hunter2")',
        'hub.login("hunter2")',
        'fetch(model, "hf_hunter2hunter2hunter2")',
        'user=me password=hunter2""")',
        "connect(host)  # password: hunter2",
        'connect("#"); /* the token is hunter2 */',
        "x = " + "1 + " * 46 + 'f(secret="hunter2hunter2hunter2")',
    ],
)
def test_text_is_redacted(line):
    shown = text_of(f"\n{line}\n".encode())
    assert "hunt" not in shown
    assert shown.startswith(line[:4])


@pytest.mark.parametrize(
    "line",
    [
        "rows.sort(key=lambda row: row.size)",
        "attend(key=k, value=v, query=q)",
        "load()  # first pass over the data",
        'hf_hub_download_everything("hf_small-model")',
    ],
)
def test_ordinary_code_is_shown_as_it_is(line):
    assert text_of(f"\n{line}\n".encode()) == line


def test_a_number_is_redacted_too():
    assert text_of(b"\nunlock(password=123456, tries=3)\n") == "unlock(password=REDACTED, tries=3)"


def test_text_cannot_steer_the_terminal():
    text_of(b"\nprint('\x1b[2J')\n")
    assert r"print('\x1b[2J')" in text()


def test_events_have_their_sites():
    sampled_step()
    assert [each["site"] for each in events("command")] == [
        "step (train.py:9)",
        "step (train.py:13)",
    ]
    [wait] = events("wait")
    assert wait["site"] == "step (train.py:14)"
    assert "stack" not in wait
