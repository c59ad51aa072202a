"""-o does what the shell's > does, and never takes the place of data."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    compile_c,
    execute,
    gputap,
    in_namespaces,
    needs_root,
    result_files,
    scenario,
    script,
    without_root_powers,
)

STRANGER = 4242


@pytest.fixture(autouse=True)
def _results(_own_directory):
    scenario("kernels", 1, env=STUB)


def refused(path, *words, reason):
    before = Path(path).read_bytes()
    assert reason in gputap(*words, "-o", path, status=1).stderr
    assert Path(path).read_bytes() == before
    assert not list(Path().rglob(".gputap-*"))


@pytest.mark.parametrize("name", ["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2", "link"])
def test_a_descriptor_is_written_in_place(name):
    Path("link").symlink_to("/dev/stderr")
    log = script("job.log", "before\n", 0o644)
    execute("sh", "-ec", f"exec 2>>job.log; {GPUTAP} report out -o {name}; echo after >&2")
    assert log.read_text() == f"before\n{gputap('report', 'out').stdout}after\n"


def test_links_and_long_names_work_as_in_a_shell():
    wanted = gputap("report", "out").stdout
    os.link(script("first", "x" * 100_000), "second")
    Path("dangling").symlink_to("new")
    for name, other in (("first", "second"), ("dangling", "new"), ("n" * 255, "n" * 255)):
        gputap("report", "out", "-o", name)
        assert Path(other).read_text() == wanted
    assert Path("dangling").is_symlink()


def test_a_writable_file_in_a_read_only_directory():
    Path("locked").mkdir()
    script("locked/file", "old")
    Path("locked").chmod(0o555)
    execute(*without_root_powers(), GPUTAP, "report", "out", "-o", "locked/file")
    assert "alpha" in Path("locked/file").read_text()


@needs_root
def test_the_owner_stays():
    os.chown(script("theirs", "old", 0o600), STRANGER, STRANGER)
    gputap("report", "out", "-o", "theirs")
    assert (Path("theirs").stat().st_uid, "alpha" in Path("theirs").read_text()) == (STRANGER, True)


def test_a_read_only_file_is_refused():
    refused(script("kept", "old", 0o444), "report", "out", reason="is read-only")


@pytest.mark.parametrize("links", ["", "ln small/old small/other"])
def test_a_full_disk_leaves_the_old_output(links):
    size = len(gputap("report", "out", "--format=html").stdout.encode())
    room = size * 3 // 2 if links else size // 2
    line = f"""mkdir small; mount -t tmpfs -o mode=755,size={room} none small
        echo old > small/old; {links}
        {GPUTAP} report out --format=html -o small/old || cat small/old; ls -A small"""
    done = in_namespaces(line, "--mount")
    assert "No space left" in done.stderr
    assert done.stdout == "old\nold\n" + ("other\n" if links else "")


@needs_root
@pytest.mark.parametrize("mode", [0o1777, 0o775])
@pytest.mark.parametrize("kind", ["file", "link", "pipe"])
@pytest.mark.parametrize("command", ["report", "merge"])
def test_what_another_user_planted_is_not_used(command, kind, mode):
    Path("shared").mkdir()
    Path("shared").chmod(mode)
    victim = script("victim" if kind != "file" else "shared/x", "mine", 0o666)
    if kind == "link":
        Path("shared/x").symlink_to(victim)
    elif kind == "pipe":
        os.mkfifo("shared/x")
    os.lchown("shared/x", STRANGER, STRANGER)
    Path("own-link").symlink_to("shared/x")
    for name in ("shared/x", "own-link"):
        assert "planted" in gputap(command, "out", "-o", name, status=1).stderr
    assert victim.read_text() == "mine"


@pytest.mark.parametrize("form", ["sqlite", "csv"])
def test_only_gputap_s_own_database_is_replaced(form):
    for name in ("export.db", "export.db", "added-to.db", "viewed.db"):
        gputap("export", "out", "--format=sqlite", "-o", name)
    for name, journal in (("app.db", "wal"), ("added-to.db", "delete")):
        with closing(sqlite3.connect(name)) as database:
            database.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE kept(x)")
            refused(name, "export", "out", f"--format={form}", reason="gputap did not make")
    with closing(sqlite3.connect("viewed.db")) as database:
        database.execute("CREATE VIEW mine AS SELECT 1")
    refused("viewed.db", "export", "out", f"--format={form}", reason="gputap did not make")
    gputap("export", "out", f"--format={form}", "-o", "export.db")


def test_a_table_in_place_of_one_of_gputap_s_views_is_kept():
    gputap("export", "out", "--format=sqlite", "-o", "x.db")
    with closing(sqlite3.connect("x.db")) as database:
        database.executescript("DROP VIEW calls; CREATE TABLE calls(x)")
    refused("x.db", "export", "out", "--format=sqlite", reason="gputap did not make")


def test_an_input_is_not_replaced():
    damaged = script("out/damaged.gtap", b"x" + result_files()[0].read_bytes()[1:])
    os.link(damaged, "same")
    for command in ("report", "merge"):
        refused("same", command, "out", reason="is one of the inputs")


def test_a_merged_file_gives_way_only_to_one_that_holds_it_all():
    scenario("kernels", 2, env=STUB)
    gputap("merge", "out", "--run=all", "-o", "out/all.gtap")
    refused("out/all.gtap", "merge", "out", reason="which the new file would not")
    refused("out/all.gtap", "merge", "out/all.gtap", "--totals", reason="holds events of process")
    scenario("kernels", 4, out="other", env=STUB)
    refused("out/all.gtap", "merge", "other", reason="of the run")
    gputap("merge", "other", "out/all.gtap", "-o", "out/all.gtap")
    assert Report("out/all.gtap").kernels == {"alpha": 7}


def test_totals_give_way_to_the_same_or_more():
    for options in (["--totals"], ["--totals"], [], []):
        gputap("merge", "out", *options, "-o", "x.gtap")
    os.truncate(result_files()[0], result_files()[0].stat().st_size - 4000)
    refused("x.gtap", "merge", "out", reason="holds events of process")


@pytest.mark.parametrize(("program", "status"), [("/bin/true", 0), ("./mistyped", 127)])
def test_rcprof_keeps_the_last_good_result(program, status):
    gputap("rcprof", "-o", "data", SCENARIOS, "kernels", 1, env=STUB)
    good = Path("data.csv").read_text()
    done = gputap("rcprof", "-o", "data", program, status=status)
    assert "is left as it was" in done.stderr
    assert "Failed to generate profile result" in done.stdout
    assert Path("data.csv").read_text() == good


def test_rcprof_replaces_no_file_that_was_not_named():
    data = script("data.csv", "a,b\n1,2\n")
    counters = script("list.csv", "SQ_WAVES\n")
    for options in (["-o", "data"], ["-o", "list.csv", "-c", "list.csv"]):
        gputap("rcprof", *options, SCENARIOS, "kernels", 1, env=STUB, status=1)
    assert (data.read_text(), counters.read_text()) == ("a,b\n1,2\n", "SQ_WAVES\n")
    for name in ("data.csv", "data"):
        gputap("rcprof", "-o", name, SCENARIOS, "kernels", 1, env=STUB)


def test_rcprof_loses_no_file_whose_name_it_chose():
    page = script("x.CLAPISummary.html", "notes")
    gputap("rcprof", "-t", "-T", "-o", "x", SCENARIOS, "kernels", 1, env=STUB, status=1)
    assert page.read_text() == "notes"
    page.unlink()
    script("sp_tmp.alpha__k1_CPU.cl", "edited")
    for _ in range(2):
        gputap("rcprof", "-t", "-T", "-p", "-k", "cl", "-o", "x", SCENARIOS, "kernels", 1)
    assert "void alpha" in Path("sp_tmp.alpha__k1_CPU.cl").read_text()
    assert [path.read_text() for path in Path().glob("*~")] == ["edited"]


def test_a_hard_link_in_a_public_directory_is_not_used():
    Path("public").mkdir()
    Path("public").chmod(0o1777)
    os.link(script("victim", "mine"), "public/x")
    refused("public/x", "report", "out", reason="is a hard link")


@pytest.mark.parametrize("command", ["report", "merge"])
def test_a_failed_write_gives_its_own_reason(command):
    done = execute("prlimit", "--fsize=100", GPUTAP, command, "out", "-o", "x", status=1)
    assert "File too large" in done.stderr


def test_saving_a_kernel_s_code_spares_its_source():
    scenario("kernels", 1, options=["--code"])
    for _ in range(2):
        gputap("kernel", "out", "alpha", "--save", ".")
    source = script("alpha.cl", "edited since")
    assert "is there already" in gputap("kernel", "out", "alpha", "--save", ".", status=1).stderr
    assert source.read_text() == "edited since"


def test_merging_onto_a_full_disk_gives_the_true_cause():
    scenario("calls", 100_000, out="large", env=STUB)
    line = f"""mkdir small; mount -t tmpfs -o mode=755,size=8k none small
        {GPUTAP} merge large -o small/x.gtap || ls -A small"""
    done = in_namespaces(line, "--mount")
    assert (done.stdout, "No space left on device" in done.stderr) == ("", True)


@pytest.mark.parametrize(
    "words",
    ["report out", "report out --format=html", "diff out out", "kernel out alpha", "env", "-h"],
)
def test_a_full_standard_output_gives_the_true_cause(words):
    done = execute("sh", "-c", f"{GPUTAP} {words} > /dev/full", status=2 if "diff" in words else 1)
    assert done.stderr.count("cannot write to standard output: No space left on device") == 1


def test_a_database_that_cannot_grow_gives_the_true_cause():
    words = ["export", "out", "--format=sqlite", "-o", "x.db"]
    assert "File too large" in execute("prlimit", "--fsize=100", GPUTAP, *words, status=1).stderr


def test_a_database_needs_no_locks():
    source = """#define _GNU_SOURCE
    #include <errno.h>
    #include <fcntl.h>
    #include <stdarg.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int fcntl(int file, int command, ...) {
      va_list rest;
      va_start(rest, command);
      if (command == F_GETLK || command == F_SETLK || command == F_SETLKW)
        return errno = ENOSYS, -1;
      return syscall(SYS_fcntl, file, command, va_arg(rest, long));
    }
    int fcntl64(int, int, ...) __attribute__((alias("fcntl")));"""
    mount = {"LD_PRELOAD": compile_c("no_locks.so", source, "-shared", "-fPIC")}
    mount["ASAN_OPTIONS"] = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    for _ in range(2):
        gputap("export", "out", "--format=sqlite", "-o", "x.db", env=mount)
    with closing(sqlite3.connect("x.db")) as database:
        assert database.execute("SELECT name FROM kernels").fetchall() == [("alpha",)]
