"""Results on btrfs and on FUSE, which stands for the network file systems."""

import os
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    by_variable,
    compile_c,
    execute,
    in_namespaces,
    needs_root,
    profile,
    scenario,
    script,
    server,
)
from hsa_harness import hsa_scenario

PLAIN = ["--writes", "plain"]
FUSE = "mkdir served out; bindfs served out; trap 'umount out' EXIT"


def btrfs(size):
    with open("disk", "wb") as image:
        image.truncate(size)
    execute("/usr/sbin/mkfs.btrfs", "--quiet", "--mixed", "disk")
    return "mkdir small; mount -o loop disk small"


@needs_root
@pytest.mark.parametrize("filler", ["itself", "another"])
def test_a_full_btrfs_costs_records_and_not_the_program(filler):
    fill = "cat /dev/zero > small/filler || sync; cat /dev/zero >> small/filler || :"
    work = f"{SCENARIOS} calls {4_000_000 if filler == 'itself' else 1000}"
    if filler == "another":
        work = f"sh -c '(sleep 0.3; {fill}; echo 5000) | {SCENARIOS} serves >/dev/null'"
    line = f"{btrfs(16 << 20)}; {GPUTAP} run -o small/out {work}; cp -r small/out out"
    assert "[storage-full]" in in_namespaces(line, "--mount", env=STUB).stderr
    assert set(Report("out").codes) == {"storage-full"}


@needs_root
@pytest.mark.parametrize(("system", "mapped"), [("btrfs", False), ("fuse", False), ("tmpfs", True)])
def test_only_safe_file_systems_are_mapped(system, mapped):
    mount = {
        "btrfs": lambda: f"{btrfs(16 << 20)}; ln -s small out",
        "fuse": lambda: FUSE,
        "tmpfs": lambda: "mkdir out; mount -t tmpfs none out",
    }[system]()
    look = "read ready; grep -l '[.]gtap' /proc/$(cat pid)/maps || :"
    work = f"sleep 1 | sh -c 'echo $$ > pid; exec {SCENARIOS} serves' | ({look}; cat)"
    line = f'{mount}; eval "$({GPUTAP} env -o out)"; {work}; {GPUTAP} doctor -o out'
    output = in_namespaces(line, "--mount", env=STUB).stdout
    assert ("/maps" in output, "gets plain writes" in " ".join(output.split())) == (
        mapped,
        not mapped,
    )


@pytest.mark.parametrize("writes", ["mapped", "plain"])
def test_the_launcher_outlives_truncated_files(writes):
    line = f"{SCENARIOS} kernels 1; truncate -s 0 out/*.gtap"
    report = profile("sh", "-ec", line, options=["--writes", writes], env=STUB)
    assert set(report.codes) == {"file-damaged"}
    assert "[file-damaged]" in report.done.stderr


@needs_root
@pytest.mark.parametrize(("ending", "codes"), [("_exit", []), ("kill", ["program-crashed"])])
def test_finished_kernels_survive_on_fuse(ending, codes):
    line = f"{FUSE}; {GPUTAP} run -o out {SCENARIOS} kernels 100 finish {ending} || :"
    said = " ".join(in_namespaces(line, "--mount").stderr.split())
    assert "may lack the calls and ranges after their last wait" in said
    report = Report("served")
    assert report.kernels == {"alpha": 100}
    report.only(*codes)


@pytest.mark.parametrize("order", [[], ["unordered"]])
@pytest.mark.parametrize("how", ["wait", "status", "times", "callback", "other-queue", "read"])
def test_every_way_of_seeing_a_kernel_finish_saves_it_first(how, order):
    report = scenario("kernels", 100, how, "kill", *order, options=PLAIN, status=137)
    assert report.kernels == {"alpha": 100}


def test_hsa_saves_before_the_program_s_signal_fires():
    report = hsa_scenario("dispatches", 50, 1024, "kill", options=PLAIN, status=137)
    assert sum(report.kernels.values()) == 50


def test_a_hang_shows_the_wait_and_the_work():
    said = scenario("stuck", "kill", options=PLAIN, status=137).only("program-crashed")
    assert "was inside clFinish" in said
    assert "still in flight: kernel beta" in said


def test_a_failed_build_s_log_is_saved_at_once():
    report = scenario("bad_build", "abort", options=PLAIN, status=134)
    assert "undeclared_name" in report.only("program-crashed", "kernel-build-failed")


@needs_root
def test_recording_goes_on_after_a_remount():
    remount = "umount out; mount -t tmpfs none spare; bindfs served out"
    feed = f"echo 50; sleep 1; {remount}; echo 7"
    line = f"mkdir spare; {FUSE}; ({feed}) | {SCENARIOS} serves"
    in_namespaces(line, "--mount", env=STUB | by_variable())
    report = Report("served")
    assert report.kernels == {"beta": 57}
    report.only()


@pytest.fixture
def slow_server():
    """As on a network, where closing a file waits for the server. The disk is full on request."""
    source = """#define _GNU_SOURCE
    #include <errno.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int close(int file) { usleep(300); return syscall(SYS_close, file); }
    ssize_t pwrite(int file, const void *bytes, size_t size, off_t at) {
      return access("full", F_OK) ? syscall(SYS_pwrite64, file, bytes, size, at) : (errno = EDQUOT, -1);
    }"""
    library = compile_c("slow.so", source, "-shared", "-fPIC")
    return STUB | by_variable() | {"LD_PRELOAD": library, "GPUTAP_WRITES": "plain"}


def result_descriptors(pid):
    links = Path(f"/proc/{pid}/fd").iterdir()
    return [int(link.name) for link in links if os.readlink(link).endswith(".gtap")]


@pytest.mark.uninstrumented
def test_a_descriptor_is_kept_where_closing_is_slow(slow_server):
    with server(env=slow_server, status=-9) as run_kernels:
        assert result_descriptors(run_kernels.process.pid) == []
        run_kernels(100)
        assert result_descriptors(run_kernels.process.pid) == [512]
        run_kernels.process.kill()
    assert Report("out").kernels == {"beta": 100}


@pytest.mark.uninstrumented
def test_the_program_may_take_that_descriptor_s_number(slow_server):
    own = script("own-file", "the program's own")
    execute(SCENARIOS, "takes_descriptor", 512, own, env=slow_server)
    assert (Report("out").kernels, own.read_text()) == ({"beta": 60}, "the program's own")


@pytest.mark.uninstrumented
@pytest.mark.parametrize("recovers", [False, True])
def test_a_file_that_takes_no_write_at_all_is_owned_up_to(slow_server, recovers):
    with server(env=slow_server) as run_kernels:
        run_kernels(5)
        Path("full").touch()
        run_kernels(5)
        if recovers:
            Path("full").unlink()
    report = Report("out")
    assert report.kernels == {"beta": 10 if recovers else 5}
    said = report.only(*[] if recovers else ["storage-full"])
    assert recovers or "The last records of 1 process, an unknown number, were lost" in said
