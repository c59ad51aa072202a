"""The table of lines, on recordings of real programs."""

import re
from pathlib import Path

import pytest
from crafted_host import MS

from harness import SOURCE, compile_c, execute, profile


@pytest.mark.uninstrumented
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_headers_and_launch_stubs_are_not_the_users_line(level):
    source = SOURCE / "tests/programs/layers.cpp"
    execute("g++", "-g", level, source, "-o", "layers", "-lOpenCL")
    lines = enumerate(source.read_text().splitlines(), 1)
    expected = {number: 3 for number, line in lines if line.endswith("// 3")}
    found = profile("./layers")["lines"]
    assert {row["line"]: row["launches"] for row in found if row["launches"]} == expected
    assert {row["file"] for row in found} == {str(source)}


SPECIALISED = """#include "pairs/_setup.h"
static __attribute__((noinline)) void await_queue(int times) {
  while (times--)
    check(clFinish(queue));
}
int main(int argc, char **argv) {
  set_up(argc, argv);
  await_queue(1000);
}"""


@pytest.mark.uninstrumented
def test_a_function_that_the_compiler_specialised_keeps_its_name():
    program = compile_c("survey", SPECIALISED, "-O2", "-g", f"-I{SOURCE}/tests/bench", "-lOpenCL")
    assert "await_queue.constprop" in execute("nm", program).stdout
    assert [row["function"] for row in profile(program)["lines"] if row["waits"]] == ["await_queue"]


ENGINE = """import concurrent.futures, pyopencl
queue = pyopencl.CommandQueue(pyopencl.create_some_context(False))
kernel = pyopencl.Program(queue.context, "kernel void nothing() {}").build().nothing
pool = concurrent.futures.ThreadPoolExecutor(1)
def launch(count):
    for _ in range(count):
        kernel(queue, (1,), None)
    queue.finish()
def run(count):
    pool.submit(launch, count).result()
"""
USER_OF_ENGINE = """import time, engine
def mine():
    engine.launch(1)
engine.run(0)
for _ in range(10):
    time.sleep(0.01)
    engine.run(2)
    engine.run(3)
    engine.pool.submit(mine).result()
"""


@pytest.mark.uninstrumented
def test_a_python_frameworks_thread_launches_for_the_line_that_waits():
    Path("site-packages").mkdir()
    Path("site-packages/engine.py").write_text(ENGINE)
    Path("job.py").write_text("import sys; sys.setswitchinterval(10); " + USER_OF_ENGINE)
    env = {"PYTHONPATH": Path("site-packages").absolute()}
    found = profile("/usr/bin/python3", "job.py", options=["--sample", "0"], env=env)["lines"]
    assert {row["line"]: row["launches"] for row in found if row["launches"]} == {
        3: 10,
        7: 20,
        8: 30,
    }


LOADER = """import multiprocessing, time, pyopencl
def load(_):
    end = time.monotonic() + 0.2
    while time.monotonic() < end: pass
pool = multiprocessing.Pool(1)
queue = pyopencl.CommandQueue(pyopencl.create_some_context(False))
buffer = pyopencl.Buffer(queue.context, 0, 4)
for step in range(4):
    pyopencl.enqueue_copy(queue, buffer, b"step")
    pool.apply(load, [step])
"""


@pytest.mark.uninstrumented
def test_a_gap_names_the_line_of_the_worker_process_that_it_waits_for():
    Path("job.py").write_text(LOADER)
    findings = profile("/usr/bin/python3", "job.py")["findings"]
    # On a busy machine, the imports are a second finding of this kind.
    message = next(each["message"] for each in findings if each["code"] == "host-work")
    assert re.search(r"<module> \(job.py:10\).* processes spent .* in load \(job.py:4\)", message)


@pytest.mark.uninstrumented
def test_neither_a_shell_before_its_exec_nor_an_openmp_barrier_takes_a_line():
    source = SOURCE / "tests/programs/uneven_threads.c"
    execute("gcc", "-g", "-fopenmp", source, "-o", "uneven", "-lOpenCL")
    report = profile("bash", "-c", "read -rt 0.2 <> <(:); exec ./uneven")
    slow = {row["text"] for row in report["lines"] if (row["host_ns"] or 0) > 150 * MS}
    assert {row["file"] for row in report["lines"]} == {str(source)}
    # On a busy machine, starting OpenCL really takes that long.
    assert {text for text in slow if "clCreateContext" not in text} == {"usleep(300000);"}
