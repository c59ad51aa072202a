"""Big programs give the same results with and without gputap, on PoCL."""

from pathlib import Path

import pytest

from harness import execute, profile


def assert_complete(report):
    assert sum(report.kernels.values()) == report.calls["clEnqueueNDRangeKernel"] > 0
    assert report["commands"]["timed"] == report["commands"]["submitted"]
    report.only()


def test_all_of_clpeak():
    report = profile("clpeak")
    assert_complete(report)
    assert (
        report.counts("transfers", "kind")["device_to_host"] == report.calls["clEnqueueReadBuffer"]
    )


@pytest.mark.parametrize("routine", ["xaxpy", "xdot"])
def test_clblast(routine):
    command = [f"clblast_test_{routine}", "-q"]
    reference = execute(*command)
    report = profile(*command)
    assert "test(s) passed" in reference.stdout
    assert report.done.stdout == reference.stdout
    assert_complete(report)


def test_an_ffmpeg_filter():
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-init_hw_device",
        "opencl=cl",
        "-filter_hw_device",
        "cl",
        "-f",
        "lavfi",
        "-i",
        "testsrc=d=1:s=160x120",
        "-vf",
        "format=rgba,hwupload,unsharp_opencl,hwdownload,format=rgba",
        "-f",
        "framemd5",
        "-",
    ]
    report = profile(*command)
    assert report.done.stdout == execute(*command).stdout
    assert sum(report.kernels.values()) == 25
    assert_complete(report)


def test_hashcat():
    home = {"HOME": Path.cwd(), "XDG_DATA_HOME": None, "XDG_CACHE_HOME": None}
    options = ["--force", "--quiet", "-D", "1", "-m", "0"]
    benchmark = ["hashcat", *options, "--benchmark", "--machine-readable"]
    report = profile(*benchmark, env=home)
    assert report.done.stdout.split(":")[:2] == execute(*benchmark, env=home).stdout.split(":")[:2]
    assert_complete(report)
    md5_of_abc = "900150983cd24fb0d6963f7d28e17f72"
    search = ["hashcat", *options, "--potfile-disable", "-a", "3", md5_of_abc, "?l?l?l"]
    assert (
        profile(*search, env=home).done.stdout
        == execute(*search, env=home).stdout
        == f"{md5_of_abc}:abc\n"
    )
