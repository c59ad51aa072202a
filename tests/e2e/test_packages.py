"""What `cpack` makes, used outside the checkout. The extended checks install it in a bare root."""

import re
from pathlib import Path

import pytest

from harness import (
    BUILD,
    GPUTAP,
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    compile_c,
    execute,
    follow,
    gputap,
    in_namespaces,
    needs_of,
    on_path,
)
from wheel_harness import assert_complete

pytestmark = pytest.mark.uninstrumented


def subcommands():
    return re.findall(r"(?m)^  (?!gputap)([a-z]+) ", gputap("--help").stdout)


def test_collectors_need_glibc_2_17_and_nothing_else():
    libraries = list(LAYER.parent.glob("libgputap_*.so"))
    assert len(libraries) == 6
    for library in libraries:
        linked, newest = needs_of(library)
        assert linked <= {"libc.so.6", "libpthread.so.0", "libdl.so.2"}
        assert newest <= (2, 17), execute("nm", "-D", "-u", library).stdout


def test_collectors_take_little_of_the_static_thread_storage():
    """A program's other libraries may have used nearly all of it."""
    for library in LAYER.parent.glob("libgputap_*.so"):
        segments = map(str.split, execute("readelf", "-lW", library).stdout.splitlines())
        assert sum(int(words[5], 16) for words in segments if words[:1] == ["TLS"]) <= 32


def assert_its_loader_replaces_an_old_one(prefix):
    flags = ["-shared", "-fPIC", "-Wl,-soname,libOpenCL.so.1"]
    old = compile_c("old.so", SOURCE / "tests/stub/old_loader.c", *flags)
    program = compile_c("program", SOURCE / "tests/programs/list_platforms.c", old)
    system = next(Path("/usr/lib").glob("*/libOpenCL.so.1"))

    def on_old_system(line):
        env = on_path(prefix / "bin/gputap") | STUB | {"GPUTAP_OUTPUT": "old"}
        return in_namespaces(f"mount --bind {old} {system}; {line}", "--mount", env=env).stdout

    on_old_system(f"gputap run {program}")
    remedy = re.search("`(.*)`", Report("old").only("loader-without-layers"))[1]
    assert remedy in " ".join(on_old_system("gputap doctor || :").split())
    on_old_system(remedy.replace("COMMAND", f"{SCENARIOS} kernels 3"))
    assert (Report("old").kernels, Report("old").codes) == ({"alpha": 3}, [])


def test_the_tarball_and_the_deb():
    Path("build").symlink_to(BUILD)
    follow("installing.md", "cpack")
    prefix = Path("a path/with spaces").resolve()
    prefix.mkdir(parents=True)
    follow("installing.md", "tar -xf", cwd="packages", env={"PREFIX": prefix})
    execute("dpkg-deb", "--extract", *Path("packages").glob("*.deb"), "root")

    for top in (prefix, Path("root/usr").resolve()):
        done = execute(
            top / "bin/gputap", "run", "--log", "-o", "out", SCENARIOS, "kernels", 3, env=STUB
        )
        assert (Report("out").kernels, Report("out").codes) == ({"alpha": 3}, []), done.stderr
        assert (top / "share/bash-completion/completions/gputap").exists()
        pages = {path.name for path in top.glob("share/man/man1/*")}
        assert pages == {"gputap.1", *(f"gputap-{name}.1" for name in subcommands())}
        assert not [path for path in top.rglob("*") if "stub" in path.name or "check_" in path.name]

    assert_complete(prefix)
    assert_its_loader_replaces_an_old_one(prefix)
    assert Path("root/usr/share/doc/gputap/bundled/libiberty/copyright").exists()
    assert (
        "libzstd1"
        in execute("dpkg-deb", "--field", *Path("packages").glob("*.deb"), "Depends").stdout
    )
    assert not Path("root/usr/lib/gputap").exists()


def test_manual_pages_are_clean_and_have_every_flag():
    for name in subcommands():
        done = execute(
            "man", "--warnings", "-l", BUILD / f"man/gputap-{name}.1", env={"MANWIDTH": 200}
        )
        assert not done.stderr
        assert all(
            flag in done.stdout for flag in re.findall(r"--[a-z-]+", gputap(name, "--help").stdout)
        )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sy", ["system"]),
        ("run --launch-", ["--launch-skip", "--launch-count"]),
        ("run --keep ", ["first", "latest"]),
        ("system un", ["uninstall"]),
        ("run -- gputa", ["gputap"]),
        ("run -- ls --l", []),
        ("report ", []),
    ],
)
def test_completion(typed, offered):
    line = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _gputap gputap "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = SOURCE / "config/completion/gputap.bash"
    done = execute("bash", "-c", line, completion, "gputap", *typed.split(" "), env=on_path(GPUTAP))
    assert done.stdout.split() == offered
