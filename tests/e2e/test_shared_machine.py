"""What other users of a machine can and cannot do to a recording."""

import os
from pathlib import Path

import pytest

from harness import (
    SCENARIOS,
    STUB,
    by_variable,
    execute,
    gputap,
    mode_of,
    needs_root,
    result_files,
    scenario,
    script,
)

STRANGER = 4242


@pytest.fixture(autouse=True)
def _shared_directory(_own_directory):
    Path("shared").mkdir()
    Path("shared").chmod(0o1777)
    Path("victim").mkdir()


@pytest.mark.parametrize(
    ("options", "directory", "file"),
    [
        ([], 0o700, 0o600),
        (["--readable-by=group"], 0o750, 0o640),
        (["--readable-by=all"], 0o755, 0o644),
    ],
)
def test_who_may_read(options, directory, file):
    scenario("kernels", 1, out="shared/out", options=options, umask=0, env=STUB)
    assert mode_of("shared/out") == directory
    assert {mode_of(path) for path in Path("shared/out").iterdir()} == {file}


@needs_root
@pytest.mark.parametrize("output", ["shared/out", "shared/out/below", "via-link"])
@pytest.mark.parametrize("planted", ["link", "directory"])
def test_what_is_planted_is_not_followed(planted, output):
    if planted == "link":
        Path("shared/out").symlink_to("../victim")
    else:
        Path("shared/out").mkdir(0o777)
    os.lchown("shared/out", STRANGER, STRANGER)
    Path("via-link").symlink_to("shared/out")
    assert "planted" in execute(SCENARIOS, "kernels", 1, env=by_variable(output) | STUB).stderr
    assert "planted" in gputap("run", "-o", output, "true", status=125).stderr
    assert "planted" in gputap("run", "-o", "mine", "--spool", output, "true", status=125).stderr
    assert os.listdir("victim") == os.listdir("shared/out") == []


def test_one_s_own_links_are_followed():
    Path("shared/out").symlink_to(Path("victim").resolve())
    assert scenario("kernels", 1, out="shared/out/new", env=STUB).kernels == {"alpha": 1}
    assert result_files("victim/new")
    Path("loop").symlink_to("loop")
    assert "Too many levels" in gputap("run", "-o", "loop", "true", status=125).stderr


@needs_root
def test_planted_settings_are_not_read():
    os.chown(script("shared/gputap.conf", "output = ../victim\n"), STRANGER, STRANGER)
    done = execute(SCENARIOS, "kernels", 1, env=by_variable(None) | STUB, cwd="shared")
    assert "could have planted it" in done.stderr
    assert (os.listdir("victim"), len(result_files("shared/gputap-results"))) == ([], 1)


def test_the_environment_is_not_recorded():
    secrets = dict.fromkeys(
        ("API_TOKEN", "SLURM_JWT", "OMPI_SECRET", "GPUTAP_MY_OWN_KEY"), "hunter2"
    )
    job = {"SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 2, "SLURM_JOB_ID": "778899"}
    job["SLURM_STEP_ID"] = 0
    scenario("kernels", 1, env=STUB | secrets | job)
    recorded = b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert b"778899" in recorded
    assert b"hunter2" not in recorded
