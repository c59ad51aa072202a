"""Installs gputap as a Python user does, outside the checkout, and checks what was installed."""

import re
import shutil
from pathlib import Path

from harness import SOURCE, Report, execute, gputap

VERSION = gputap("--version").stdout.split()[-1]
LAUNCHES = """import pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
work = cl.Program(context, "kernel void work() {}").build().work
for _ in range(5):
    work(queue, (8,), None).wait()
"""


def repository():
    """The URL of a new repository that holds the working tree, committed or not."""
    made = shutil.ignore_patterns(".git", "build", "dist", "__pycache__", ".*_cache")
    copy = Path(shutil.copytree(SOURCE, "repository", ignore=made)).resolve()
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        execute("git", "-C", copy, *words)
    return f"file://{copy}"


def new_environment(name, *options, python="/usr/bin/python3"):
    """Returns its bin directory."""
    execute(python, "-m", "venv", *options, name)
    return Path(name).resolve() / "bin"


def assert_profiles_python(command, python, **options):
    """`command` is the words that start the installed gputap."""
    program = Path("launches.py").resolve()
    program.write_text(LAUNCHES)
    shutil.rmtree("out", ignore_errors=True)
    done = execute(*command, "run", "-o", "out", "--", python, program, **options)
    assert "launches.py:6" in done.stderr
    report = Report("out")
    assert (report.kernels, report.codes) == ({"work": 5}, [])


def assert_complete(prefix):
    """The tree has the collectors and their data, and every library that it brings has a licence."""
    assert len(list(prefix.glob("lib*/libgputap_*.so"))) == 6
    assert {path.name for path in prefix.glob("share/gputap/*")} == {
        path.name for path in SOURCE.glob("config/data/*")
    }
    linked = re.findall(r"(\S+) => (.*) \(", execute("ldd", prefix / "bin/gputap").stdout)
    from_system = {name.split(".")[0] for name, path in linked if not path.startswith(str(prefix))}
    assert from_system <= {"libc", "libdl", "libm", "libpthread", "librt"}

    shipped = {path.name.split(".")[0] for path in prefix.glob("lib*/gputap/**/*.so*")}
    assert {"libdw", "libOpenCL"} < shipped
    notices = prefix / "share/doc/gputap"
    assert (notices / "LICENSE").exists()
    assert {path.parent.name for path in notices.glob("bundled/*/ORIGIN")} == shipped | {
        "libiberty"
    }
    for library in ("libdw", "libiberty"):
        texts = [path.read_text() for path in notices.glob(f"bundled/{library}/*")]
        assert any("GENERAL PUBLIC LICENSE" in text for text in texts)
