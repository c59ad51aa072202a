"""The fixture gpu_budget, in a pytest of its own."""

import pytest

from block_harness import PRELUDE, variables
from harness import VENV_PYTHON, execute, script

pytestmark = pytest.mark.uninstrumented

READ = """
def read(size):
    import ctypes, opencl
    bytes_ = ctypes.c_size_t(size)
    buffer = opencl.create("clCreateBuffer", opencl.context, ctypes.c_uint64(0), bytes_, None)
    opencl.library.clEnqueueReadBuffer(
        opencl.queue, buffer, 1, ctypes.c_size_t(0), bytes_, ctypes.create_string_buffer(size), 0, None, None)
"""


def run_pytest(body, *, first="", env=None, status=1):
    helpers = PRELUDE.replace("import gputap\n", "") + READ
    script("test_it.py", f"{first}\n{helpers}\n{body}", 0o644)
    command = [VENV_PYTHON, "-m", "pytest", "-p", "pytest_gputap", "-W", "error", "test_it.py"]
    return execute(*command, env=variables(**(env or {})), status=status).stdout


def budgeted(limits, work="launch(3); read(1000)"):
    return (
        f"def test(gpu_budget):\n    launch(50)\n    with gpu_budget({limits}):\n        {work}\n"
    )


@pytest.mark.parametrize(
    "test", [budgeted("launches=3, waits=2, bytes=1000"), budgeted("launches=0", "pass")]
)
def test_a_block_within_its_budget_passes(test):
    assert "1 passed" in run_pytest(test, status=0)


@pytest.mark.parametrize(
    ("limit", "said", "line"),
    [
        ("launches=2", "3 launches, and the budget is 2", "3 launches at launch (test_it.py:"),
        ("waits=1", "2 waits, and the budget is 1", "1 wait at read (test_it.py:"),
        ("bytes=999", "1,000 bytes, and the budget is 999", "1 transfer at read (test_it.py:"),
    ],
)
def test_one_too_many_fails_and_names_the_line(limit, said, line):
    output = run_pytest(budgeted(limit))
    assert f"gpu_budget: {said}" in output
    assert line in output


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"first": "import opencl"}, "ImportedTooLate"),
        ({"env": {"GPUTAP_KERNELS": "other"}}, "cannot be judged"),
        ({"env": {"GPUTAP_LAUNCH_COUNT": 1}}, "cannot be judged"),
        ({"env": {"GPUTAP_DEVICE_ONLY": 1}}, "the waits are unknown"),
    ],
)
def test_what_was_not_counted_does_not_pass(keywords, said):
    assert said in run_pytest(budgeted("launches=100, waits=100"), **keywords)


def test_tests_without_the_fixture_run_without_gputap():
    test = 'def test(): assert "gputap" not in sys.modules and "OPENCL_LAYERS" not in os.environ'
    assert "1 passed" in run_pytest(test, status=0)
