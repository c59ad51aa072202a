"""The data in an HTML report. It needs no browser, so the sanitizers watch the code that writes it."""

import json
import re

import pytest

from cuda_harness import NVTX_SCENARIOS, needs_toolkit
from harness import SCENARIOS, STUB, Report, gputap, profile

HOSTILE = "</script><!--<script>\"'\x1b\u202e\udcff"


def assert_page_agrees_with_report(*arguments):
    page = gputap("report", *arguments, "--format", "html").stdout
    elements = re.findall(r'(?s)<script type="application/json" id="([\w-]+)">(.*?)</script>', page)
    data = {name: json.loads(text) for name, text in elements}
    assert data.keys() == {"summary-data", "row-data", "code-data", "timeline-data", "flame-data"}
    report = Report(*arguments)
    for key in ("commands", "critical_path"):
        assert data["summary-data"][key] == report[key]
    assert len(data["row-data"]["finding_lines"]) == len(report["findings"])
    device_ns = sum(line["device_ns"] for line in data["summary-data"]["lines"])
    for graph in data["flame-data"]["graphs"]:
        totals = {
            sum(ns for depth, ns, *_ in graph[each] if depth == 1) for each in ("brief", "whole")
        }
        assert len(totals) == 1
        assert graph["kind"] != "device" or totals == {device_ns}


@pytest.mark.parametrize(
    ("command", "options", "env"),
    [
        pytest.param([SCENARIOS, "every_command"], ["--code", "--stacks"], {}, id="everything"),
        pytest.param(
            [SCENARIOS, "bursts"], [], {**STUB, "STUB_KERNEL_NAME": HOSTILE}, id="hostile"
        ),
        pytest.param([SCENARIOS, "calls", 700_000], [], STUB, id="a crowded track"),
        pytest.param([SCENARIOS, "short_threads", 200], [], STUB, id="surplus threads"),
        pytest.param([NVTX_SCENARIOS, "variants"], [], {}, id="ranges", marks=needs_toolkit),
        pytest.param(["true"], [], {}, id="nothing"),
    ],
)
def test_the_data_of_a_run(command, options, env):
    profile(*command, options=options, env=env)
    assert_page_agrees_with_report("out")


def test_the_data_of_totals_alone():
    profile(SCENARIOS, "bursts", env=STUB)
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert_page_agrees_with_report("totals.gtap", "--by", "process")
