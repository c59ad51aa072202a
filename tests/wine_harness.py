"""Runs the zip for Windows under Wine, with the Khronos loader and Intel's runtime for CPUs."""

import os
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path

from harness import SOURCE, Report, execute

BUILD = SOURCE / "build/windows"
PROGRAMS = BUILD / "tests/windows"
RUNTIMES = Path(os.environ.get("TEST_RUNTIMES", SOURCE / "build/runtimes"))
INTEL = RUNTIMES / "windows-intel/Library/bin"
OLD_LOADER = RUNTIMES / "windows-old-loader/Library/bin/OpenCL.dll"
ORDINARY_USER = {"AS_ORDINARY_USER": 1}
KHRONOS_KEY = r"HKLM\SOFTWARE\Khronos\OpenCL"


def on_windows(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


SCENARIOS = on_windows(PROGRAMS / "scenarios.exe")
PLAIN = on_windows(PROGRAMS / "plain.exe")


def prefix():
    return Path(os.environ["WINEPREFIX"])


def unpack(directory):
    """Returns the command's path."""
    (package,) = BUILD.glob("gputap-*-windows-*.zip")
    with zipfile.ZipFile(package) as archive:
        archive.extractall(directory)
    return Path(directory) / package.stem / "bin/gputap.exe"


def installed():
    """Where the zip is unpacked: a path with a space, and with letters of no one code page."""
    return next((prefix() / "drive_c/Мои 工具").glob("*/bin/gputap.exe"))


def wine(*command, **options):
    """The status is the low byte of Windows' exit code."""
    return execute("wine", *command, **options)


def gputap(*arguments, **options):
    return wine(installed(), *arguments, **options)


def profile(*command, options=(), out="out", **keywords):
    """As harness.profile does. The report is that of the command for Linux."""
    done = gputap("run", "-o", out, *options, "--", *command, **keywords)
    report = Report(out)
    report.done = done
    return report


def scenario(*arguments, env=None, **keywords):
    return profile(SCENARIOS, *arguments, env=ORDINARY_USER | (env or {}), **keywords)


def python(script, *options):
    """With the C library that it comes with, since Wine's lacks functions that NumPy calls."""
    env = {
        "PYTHONPATH": on_windows(RUNTIMES / "windows-wheels"),
        "WINEDLLOVERRIDES": os.environ["WINEDLLOVERRIDES"] + ";ucrtbase=n,b",
    }
    return profile(
        on_windows(RUNTIMES / "windows-python/python.exe"), script, options=options, env=env
    )


def batch(*lines, **options):
    """Runs lines in cmd, in which %GPUTAP% is the command."""
    Path("lines.cmd").write_bytes("\r\n".join(["@echo off", *lines, ""]).encode())
    gputap_path = {"GPUTAP": on_windows(installed())}
    return wine("cmd", "/c", "lines.cmd", env=gputap_path | options.pop("env", {}), **options)


@contextmanager
def registered():
    gputap("system", "install")
    try:
        yield
    finally:
        gputap("system", "uninstall")


@contextmanager
def new_windows(directory):
    os.environ.update(
        WINEPREFIX=str(directory),
        WINEDEBUG="-all",
        # Wine's own OpenCL.dll would pass calls to the host's driver, past every layer.
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;opencl=n",
        WINEPATH=on_windows(INTEL),
    )
    # Wine's own processes would keep the pipes of the test that starts them open.
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wineboot", "--init"], check=True, **quiet)
        with subprocess.Popen(["wine", "explorer", "/desktop"], **quiet) as desktop:
            try:
                wine("winecfg", "/v", "win10")
                driver = on_windows(INTEL / "intelocl64.dll")
                wine(
                    "reg",
                    "add",
                    rf"{KHRONOS_KEY}\Vendors",
                    "/v",
                    driver,
                    "/t",
                    "REG_DWORD",
                    "/d",
                    0,
                )
                shutil.copy(INTEL / "OpenCL.dll", directory / "drive_c/windows/system32/opencl.dll")
                unpack(directory / "drive_c/Мои 工具")
                yield
            finally:
                desktop.kill()
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)
        subprocess.run(["wineserver", "--wait"], check=False)
        shutil.rmtree(directory)
