"""The HTML report of a large profile stays small, loses no event, and takes little memory."""

from pathlib import Path

import pytest

from browser import chromium
from harness import BUILD, GPUTAP, STUB, execute, profile, scenario

pytestmark = pytest.mark.uninstrumented
INSTANT_KERNELS = {**STUB, "STUB_KERNEL_US": 1}
LOOPS = BUILD / "tests/loops"


def check_page(report):
    page = Path("report.html").resolve()
    # Started from here, the writer's peak resident size would begin at Python's.
    timed = ["/usr/bin/time", "--format=%M", "--output=peak"]
    execute(*timed, GPUTAP, "report", "out", "--format=html", "-o", page)
    peak_mib = int(Path("peak").read_text()) / 1024
    print(f"{page.stat().st_size / 1e6:.1f} MB, written in {peak_mib:.0f} MiB")
    assert peak_mib < 256
    assert page.stat().st_size < 20e6
    with chromium() as browser:
        browser.open(page)
        print(f"drawn after {browser.value('performance.now()') / 1000:.1f} s")
        drawn = browser.events_by_track_kind()
        assert drawn["calls"] == sum(report.calls.values())
        assert drawn["queue"] == report["commands"]["timed"]
        assert "summarised" in browser.one("#timeline-notices").text
        assert browser.console() == []


def test_ten_million_events():
    report = profile(LOOPS, "launch_loop", 5_000_000, env=INSTANT_KERNELS)
    assert sum(report.calls.values()) + report["commands"]["submitted"] > 10_000_000
    check_page(report)


def test_a_hundred_million_events():
    check_page(scenario("calls", 100_000_000, env=INSTANT_KERNELS))


def test_thousands_of_processes():
    line = f"for each in $(seq 2000); do {LOOPS} launch_loop 200; done"
    report = profile("sh", "-c", line, env=INSTANT_KERNELS)
    assert len(report["processes"]) == 2000
    check_page(report)
