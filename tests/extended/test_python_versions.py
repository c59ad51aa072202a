"""The tests of Python stacks, on the interpreters that scripts/extended installs, and pyenv's."""

import os
from pathlib import Path

import pytest
from e2e.test_python_reading import *  # noqa: F403
from e2e.test_python_stacks import *  # noqa: F403
from python_harness import PROGRAMS, launch_stacks, notes, record

from block_harness import line_of, run_python
from harness import Report, named

RUNTIMES = Path(os.environ.get("TEST_RUNTIMES", "build/runtimes")).resolve()
VERSIONS = ["3.9", "3.10", "3.11", "3.12", "3.13", "3.13t", "3.14", "3.14t", "3.15"]
PREFIXES = [RUNTIMES / f"python-{version}" for version in VERSIONS]
for version in VERSIONS:
    PREFIXES += sorted(Path.home().glob(f".pyenv/versions/{version}.*"))


@pytest.fixture(params=PREFIXES, ids=lambda prefix: prefix.name)
def python(request):
    return request.param / "bin/python"


def test_a_real_unknown_version_is_named_and_left_alone():
    assert record(RUNTIMES / "python-3.8/bin/python", PROGRAMS / "launches.py", "mixture")
    assert notes("unknown-python") == ["3.8"]
    assert not any(frame for stack in launch_stacks().values() for frame in stack)


def test_a_block_has_lines_samples_and_ranges(python):
    program = """
        with gputap.profile("out") as p, gputap.range("all"):
            time.sleep(0.3)
            launch(2)
        print(p.counts["launches"])
        """
    done = run_python(program, python=python)
    assert (done.stdout, done.stderr) == ("2\n", "")
    lines = named([row for row in Report("out")["lines"] if "program.py" in row["site"]], "line")
    assert lines[line_of("time.sleep")]["host_ns"] > 0.2e9
    assert lines[line_of("opencl.enqueue")]["launches"] == 2
    assert Report("out").counts("ranges") == {"all": 1}
