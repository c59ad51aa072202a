"""The HTML report, as a reader uses it in Chromium."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from crafted_cuda import Process
from crafted_host import MS, RUNNING, Launcher, Program, training
from selenium.webdriver import ActionChains, Keys

import crafted
from browser import chromium, write_page
from cuda_harness import NVTX_SCENARIOS, needs_toolkit
from harness import BUILD, SOURCE, STUB, Report, events, gputap, profile, scenario, script
from traces import short_lived

# Under the sanitizers, test_html_data.py writes such pages without opening them.
pytestmark = pytest.mark.uninstrumented

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>&amp;\"'\x1b\u202e\udcff"
HOSTILE_AS_SHOWN = "</script><!--<script><img src=x onerror=alert(1)>&amp;\"'\\x1b\\u202e\ufffd"


@pytest.fixture(scope="module")
def running_browser():
    with chromium() as started:
        yield started


@pytest.fixture
def browser(running_browser):
    yield running_browser
    assert running_browser.console() == []


@pytest.fixture
def bursts(browser):
    """80 launches of alpha and 20 of beta, on an open page."""
    report = scenario("bursts", env=STUB)
    browser.open(write_page())
    return report


def window(browser):
    return browser.value("[pageTimeline.view.from, pageTimeline.view.span]")


def blocks(browser, kind):
    return browser.value(
        f"""pageTimeline.tracks.filter((track) => track.data.kind === "{kind}")
              .flatMap((track) => track.blocks)
              .map((b) => ({{ ...b, track: null, launcher: null, name: b.label.name }}))"""
    )


def fields(rows, *names):
    return sorted(tuple(row[name] for name in names) for row in rows)


def canvas_picture(browser):
    browser.settle()
    return browser.value("pageTimeline.canvas.toDataURL()")


def assert_overview_says(browser, *texts):
    overview = " ".join(
        f"{browser.one('#overview').text} {browser.one('#time-split').text}".split()
    )
    for text in texts:
        assert text in overview


def test_the_timeline_has_each_event_where_it_happened(browser):
    scenario("every_command")
    browser.open(write_page())
    assert fields(blocks(browser, "calls"), "name", "start", "end") == fields(
        events("call"), "name", "start_ns", "end_ns"
    )
    commands = [{"name": each["kind"], "bytes": 0, **each} for each in events("command")]
    assert fields(blocks(browser, "queue"), "name", "start", "end", "launched", "bytes") == fields(
        commands, "name", "start_ns", "end_ns", "call_start_ns", "bytes"
    )
    assert fields(blocks(browser, "memory"), "start", "bytes") == fields(
        events("allocation") + events("free"), "start_ns", "in_use_bytes"
    )
    assert browser.texts("#timeline .notice") == []
    assert browser.value("performance.getEntriesByType('resource')") == []


def slow_steps(count=20, name="prepare"):
    """In each step the host works for 30 ms at line 5, and then waits for a kernel of 2 ms."""
    program, launcher = Program(), Launcher()
    thread = launcher.thread(100)
    for began in range(0, count * 33 * MS, 33 * MS):
        for at in range(began, began + 30 * MS, 10 * MS):
            launcher.sample(thread, [(name, "/work/train.py", 5)], at, 10 * MS, RUNNING)
        at = began + 30 * MS
        launch = program.launch_from([("step", "/work/train.py", 6)], at, at + 10_000, 2 * MS)
        program.record([*launch, program.wait([("step", "/work/train.py", 7)], at + 100, 3 * MS)])
    program.save()
    launcher.save()
    return Report("out")


def test_the_page_opens_on_the_answer(browser):
    slow_steps()
    arguments = "out", "--what-if", "train.py:5=2x"
    report = Report(*arguments)
    browser.open(write_page(*arguments))
    first = report["findings"][0]
    sentences = [report["verdict"]["message"], report["what_if"]["edits"][0]["message"]]
    sentences += [first["message"], first["remedy"].replace("`", ""), first["gain"]]
    steady = report["critical_path"]["steady"]
    host_ms = steady["host_ns"] / sum(steady.values()) * report["verdict"]["step_ns"] / MS
    assert_overview_says(browser, *sentences, "mean step", f"Host work {host_ms:.1f} ms")
    assert browser.value("byId('answer').getBoundingClientRect().bottom") < 700


def test_a_crash_on_windows_shows_its_exit_code(browser):
    browser.open(write_page(SOURCE / "tests/samples/1.1/windows-crashed.gtap"))
    assert_overview_says(browser, "exit code 0xC0000005")


def test_only_the_first_three_findings_are_open(browser):
    summary = slow_steps()
    first = summary["findings"][0]
    summary["findings"] = [first | {"message": f"M{at}", "minor": at > 4} for at in range(7)]
    summary["verdict"] |= {"health": "Try `this`.", "start_up": "It began."}
    browser.open(page_with(summary))
    assert browser.texts("#answer > article h3") == ["M0", "M1", "M2"]
    assert browser.texts("#answer > details:not([open]) h3") == ["M3", "M4", "M5", "M6"]
    assert browser.texts("#answer > details:last-child h3") == ["M5", "M6"]
    assert_overview_says(browser, "Try this.", "It began.", "2 more findings", "2 minor findings")


def test_a_finding_leads_to_its_example_and_its_line(browser):
    finding = slow_steps(name=HOSTILE[:-1])["findings"][0]
    example = finding["example"]
    browser.open(write_page())
    browser.one("#answer button").send_keys(Keys.ENTER)
    start, span = window(browser)
    assert start <= example["start_ns"] < example["end_ns"] <= start + span
    assert span < 15 * (example["end_ns"] - example["start_ns"])
    assert "train.py:5" in browser.one("#selection .title").text
    assert browser.value("document.activeElement.id") == "scroller"
    browser.one("#shown-finding button").send_keys(Keys.ENTER)
    assert not browser.one("#shown-finding").is_displayed()
    browser.press(Keys.TAB)
    browser.press(Keys.TAB)
    browser.press(Keys.ENTER)
    assert browser.texts("#lines tr:focus td button") == ["train.py:5"]
    assert browser.texts("img") == []


def test_the_critical_path_is_the_first_track(browser):
    report = slow_steps()
    browser.open(write_page())
    assert browser.value("pageTimeline.view.tracks[0].title") == "Critical path"
    pieces = blocks(browser, "path")
    assert all(a["end"] <= b["start"] for a, b in pairwise(pieces))
    assert sum(each["total"] for each in pieces) == pytest.approx(
        report["verdict"]["run_ns"], rel=0.001
    )
    kernels = [each for each in pieces if each["label"]["kind"] == "path_kernels"]
    on_path = [each for each in blocks(browser, "queue") if each["isOnPath"]]
    assert len(kernels) == 20
    assert fields(kernels, "name", "start", "end") == fields(on_path, "name", "start", "end")
    assert "train.py:6" in kernels[0]["note"]["name"]
    assert "sample" not in browser.one("#timeline").text


def test_a_command_that_nothing_waits_for_is_off_the_path(browser):
    program = Program()
    program.record(program.launch(0, 10_000, MS, queue=2))
    program.record([*program.launch(1000, 20_000, 9 * MS), program.wait(None, 2000, 10 * MS)])
    program.save()
    browser.open(write_page())
    assert fields(blocks(browser, "queue"), "total", "isOnPath") == [(MS, False), (9 * MS, True)]


def test_the_path_and_the_links_keep_to_the_window(browser):
    slow_steps()
    browser.open(write_page("out", "--from", "100ms", "--to", "110ms"))
    assert fields(blocks(browser, "path"), "start", "end") == [(100 * MS, 110 * MS)]
    assert "Show on the timeline" not in browser.texts("#answer button")
    browser.open(write_page("out", "--steps", "5"))
    assert 0 < window(browser)[1] < 70 * MS
    assert blocks(browser, "path")


def test_a_long_runs_path_is_summarised_and_says_that_it_is_a_sample(browser):
    report = profile(
        BUILD / "tests/loops", "launch_loop", 300_000, env={**STUB, "STUB_KERNEL_US": 1}
    )
    browser.open(write_page())
    assert browser.value("embedded('summary-data').verdict.run_ns") == report["verdict"]["run_ns"]
    assert "sample" in browser.one("#answer .path").text
    assert "hatched" in browser.one("#timeline-notices").text
    pieces = browser.value(
        """pageTimeline.view.tracks[0].blocks.map((b) => [b.total, sum(b.parts)])"""
    )
    assert 0 < len(pieces) <= 60_000
    assert all(total == parts for total, parts in pieces)


def test_an_unknown_verdict_has_no_path(browser):
    scenario("bursts", env=STUB)
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    browser.open(write_page("totals.gtap"))
    assert browser.texts("#answer h2") == [Report("totals.gtap")["verdict"]["message"]]
    assert browser.texts("#answer .path, #path-legend li") == []


def test_collectives_have_a_table(browser):
    process = Process()
    process.call("CommInitRank", comm=7, ranks=4, rank=0)
    process.call("AllReduce", MS, comm=7, size=4_000_000)
    process.call("AllReduce", comm=8, size=1024)
    process.save()
    browser.open(write_page())
    browser.one("#tab-collectives").click()
    cells = browser.texts("#table td")
    assert cells[:7] == ["ncclAllReduce", "4", "1", "1", "3.81 MiB", "1.00 ms", "6.00 GB/s"]
    assert cells[7:] == ["ncclAllReduce", "unknown", "1", "0", "1.00 KiB", "unknown", "unknown"]


def test_tables_sort_and_filter(browser, bursts):
    assert browser.texts("#table td:first-child") == list(bursts.kernels)
    bins = browser.value("[...document.querySelectorAll('.bins span')].map((bin) => bin.title)")
    assert sum(int(title.split()[0]) for title in bins) == 100
    browser.one("#tab-kernels").send_keys(Keys.ARROW_RIGHT)
    assert set(browser.texts("#table td:first-child")) == bursts.calls.keys()
    counts = sorted(map(str, bursts.calls.values()), key=int)
    for expected in (counts[::-1], counts):
        browser.one("#table th:nth-child(3) button").send_keys(Keys.ENTER)
        assert browser.texts("#table td:nth-child(3)") == expected
    browser.one("#filter").send_keys("FINISH")
    assert browser.texts("#table td:first-child") == ["clFinish"]


@pytest.mark.usefixtures("bursts")
def test_the_keyboard_zooms_searches_and_follows_launches(browser):
    start, whole = window(browser)
    picture = canvas_picture(browser)
    browser.one("#scroller").send_keys("wwd")
    assert window(browser) == pytest.approx([start + whole * (3 / 8 + 1 / 20), whole / 4])
    assert canvas_picture(browser) != picture
    browser.press("0")
    assert canvas_picture(browser) == picture

    browser.press("/")
    browser.press("BETA")
    assert browser.texts("#matches") == ["20 matches"]
    assert canvas_picture(browser) != picture
    browser.press(Keys.ENTER, Keys.ENTER)
    assert browser.texts("#matches") == ["2 of 20"]
    second = sorted(each["start_ns"] for each in events("command") if each["name"] == "beta")[1]
    assert browser.value("pageTimeline.selected.start") == second
    for key, name in (("l", "clEnqueueNDRangeKernel"), ("l", "beta"), (Keys.ARROW_RIGHT, "alpha")):
        browser.one("#scroller").send_keys(key)
        assert browser.one("#selection .title").text.startswith(name)
    browser.press(Keys.ENTER)
    assert browser.one("#kernel-title").text == "alpha"
    browser.press(Keys.ESCAPE)
    assert not browser.one("#kernel").is_displayed()


@pytest.mark.usefixtures("bursts")
def test_the_mouse_hovers_selects_and_pans(browser):
    browser.one("#search").send_keys("beta", Keys.ENTER, Keys.ENTER)
    browser.one("#scroller").send_keys("f", Keys.ESCAPE)
    browser.settle()
    offset = browser.value(
        """(({ view, queues }) => [view.gutter / 2, view.yOf(queues[0], 0) + 9 - view.height / 2]
           )(pageTimeline).map(Math.round)"""
    )
    ActionChains(browser, 0).move_to_element_with_offset(browser.one("#canvas"), *offset).perform()
    assert re.match(r"(?s)beta.*Launched by\sclEnqueueNDRangeKernel", browser.one("#tooltip").text)
    ActionChains(browser, 0).click().perform()
    assert browser.one("#selection").text.startswith("beta")
    start, span = window(browser)
    ActionChains(browser, 0).click_and_hold().move_by_offset(-100, 0).release().perform()
    moved = 100 * browser.value("pageTimeline.view.nsPerPixel")
    assert window(browser) == pytest.approx([start + moved, span])


@pytest.mark.usefixtures("bursts")
def test_the_theme_reaches_the_canvas(browser):
    corner = """((pen) => {
                  pen.drawImage(pageTimeline.canvas, 0, 0);
                  return [...pen.getImageData(2, 2, 1, 1).data.slice(0, 3)];
                })(new OffscreenCanvas(4, 4).getContext("2d"))"""
    assert min(browser.value(corner)) > 200
    browser.one("#theme").click()
    browser.settle()
    assert max(browser.value(corner)) < 50


def test_names_stay_text(browser):
    scenario("bursts", HOSTILE, env={**STUB, "STUB_KERNEL_NAME": HOSTILE})
    page = write_page()
    assert "\x1b" not in page.read_text()
    browser.open(page)
    assert browser.texts("h1")[0].endswith(HOSTILE_AS_SHOWN)
    browser.one("#search").send_keys("</script>", Keys.ENTER)
    assert HOSTILE_AS_SHOWN in browser.texts("#selection")[0]
    browser.one("#table a").click()
    browser.settle()
    assert browser.texts("#kernel-title") == [HOSTILE_AS_SHOWN]
    assert browser.texts("img") == []


def test_a_kernel_shows_its_source_and_call_site(browser):
    report = scenario("kernels", 2, options=["--code", "--stacks"])
    browser.open(write_page())
    browser.one("#table a").click()
    browser.settle()
    assert "void alpha(" in browser.one("#kernel pre").text
    assert report["sites"][0]["site"] in browser.texts("#kernel summary")
    assert "Build options" in browser.texts("#kernel h3")


def test_a_run_with_nothing_shows_why(browser):
    report = profile("true")
    browser.open(write_page())
    assert report["diagnoses"][0]["remedy"].replace("`", "") in browser.one("#diagnoses").text
    assert browser.texts("#answer") == []
    assert "no events" in browser.one("#timeline").text


def test_a_crowded_track_is_summarised_and_a_quiet_one_is_not(browser):
    report = scenario("calls", 700_000, env=STUB)
    browser.open(write_page())
    assert browser.events_by_track_kind()["calls"] == sum(report.calls.values())
    assert "summarised" in browser.one("#timeline .notice").text
    assert browser.value("sum(pageTimeline.tracks.map((track) => track.blocks.length))") <= 400_000
    assert fields(blocks(browser, "queue"), "name", "count") == [("beta", 1)]


def track_titles(browser):
    titles = browser.value("pageTimeline.tracks.map((track) => track.title)")
    return [title for title in titles if title != "Critical path"]


def test_surplus_threads_share_a_track(browser):
    source = crafted.Source(threads=200)
    for thread in range(1, 201):
        source.record([crafted.plain_call(thread, 10_000)], thread)
    source.save()
    browser.open(write_page())
    assert track_titles(browser) == [f"Thread {n}" for n in range(1, 129)] + ["Other threads"]
    assert browser.events_by_track_kind()["calls"] == 200


def test_short_lived_threads_and_queues_share_tracks(browser):
    short_lived()
    browser.open(write_page())
    assert set(track_titles(browser)) == {"Thread 100", "Queue 1", "Other threads", "Other queues"}
    assert {each["owner"] for each in blocks(browser, "queue")} == {None, *range(10, 310)}
    shown = "describeBlock(pageTimeline.tracks[1].blocks[0])[1].textContent"
    assert "Queue10" in browser.value(shown)


@needs_toolkit
def test_ranges_nest(browser):
    profile(NVTX_SCENARIOS, "variants")
    browser.open(write_page())
    assert [each["lane"] for each in blocks(browser, "ranges") if each["name"] == "push"] == [
        0,
        1,
        2,
    ]


def page_with(summary):
    """The page of `out`, with another summary in it."""
    before, rest = write_page().read_text().split('id="summary-data">')
    after = rest[rest.index("</script>") :]
    page = Path("changed.html").resolve()
    page.write_text(f'{before}id="summary-data">{json.dumps(summary)}{after}')
    return page


def test_analyses_are_shown_and_unknowns_are_not_zero(browser):
    """No one run on a CPU gives all of these, so they are put into a real page's summary."""
    scenario("kernels", 3, env=STUB)
    summary = Report("out")
    parts = {"communication_ns": 0, "transfers_ns": 1000, "idle_ns": 6000}
    slow = {"number": 7, "start_ns": summary["span_ns"] // 2, "duration_ns": 9000, "cause": "idle"}
    summary |= {
        "time": {"wall_ns": 10000, "kernels_ns": 3000, "builds_ns": None, **parts},
        "steps": {
            "source": "s",
            "count": 9,
            "warm_up": 1,
            "compute_ns": 1,
            "slow": [slow],
            **parts,
        },
        "triage": ["rank 5 is inside clFinish"],
        "serialised": True,
        "sites": [{"name": "alpha", "count": 3, "total_ns": 9, "site": "f (a.c:4)", "stack": []}],
    }
    summary["kernels"][0] |= {
        "occupancy": [
            {"local_size": [16, 8], "count": 3, "share": 0.25, "waves": 16, "most_waves": 64}
            | {"limited_by": "registers", "allowed": {"registers": 16, "group_size": 48}}
        ],
        "counters": {"launches": 3, "values": [], "memory_busy": 0.8, "compute_busy": None},
    }
    browser.open(page_with(summary))
    assert_overview_says(
        browser,
        "Kernels 3.00 µs · 30.0%",
        "Builds unknown",
        "rank 5",
        "at a time",
    )
    browser.one("#steps button").click()
    assert window(browser)[1] == pytest.approx(9000, rel=0.05)
    browser.one("#table a").click()
    browser.settle()
    view = " ".join(browser.one("#kernel").text.split())
    for text in (
        "25.0%, limited by registers",
        "group size 48 of 64",
        "Compute busy unknown",
        "a.c:4",
    ):
        assert text in view


def test_totals_alone_still_make_a_page(browser):
    scenario("bursts", env=STUB)
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    browser.open(write_page("totals.gtap", "--by", "process"))
    assert sorted(browser.texts("#table td:first-child")) == ["alpha", "beta"]
    assert "only totals" in browser.one("#timeline").text


def test_the_page_says_what_was_not_recorded(browser):
    for pid, first in ((100, 0), (101, 10_000)):
        source = crafted.Source(pid, minor=1, run=f"run{pid}")
        pause = (crafted.PAUSE, first + 100, 800, 1, 0, 1)
        source.record([*source.launch(first, first, 100), pause])
        source.record(source.launch(first + 900, first + 900, 100))
        source.save()
    browser.open(write_page("out", "--run", "all", "--to", "5us"))
    assert_overview_says(
        browser,
        "Not everything was recorded (paused)",
        "The filters choose the rows",
        "Not recorded 800 ns · 80.0%",
        "Another 9.00 µs passed between the runs",
        "No findings in what was recorded",
    )
    browser.one("#search").send_keys("paused")
    assert browser.one("#matches").text == "1 match"


def flame(browser, selector=""):
    return browser.texts(f"#flame-blocks > div{selector}")


def test_the_flame_graph_shows_each_kind_of_time(browser):
    training()
    browser.open(write_page())
    assert browser.texts("#flame-kinds button") == [
        "Host110 ms",
        "Device19.0 ms",
        "Background30.0 ms",
    ]
    assert flame(browser, ".own") == [
        "decode (data.py:7)40.0 ms",
        "<module> (train.py:30)60.0 ms",
        "load (train.py:5)30.0 ms",
        "step (train.py:12)20.0 ms",
        "step (train.py:13)10.0 ms",
    ]
    left, width = browser.value(
        """(({ style }) => [style.left, style.width].map(parseFloat))(
             document.querySelectorAll("#flame-blocks .own")[3])"""
    )
    assert (left, width) == pytest.approx((100 * 70 / 110, 100 * 20 / 110), abs=0.01)
    browser.one("#flame-kinds button:nth-child(2)").click()
    assert flame(browser, ".plain") == ["all19.0 ms", "call (ops.py:3)15.0 ms"]
    browser.one("#flame-all").click()
    assert flame(browser, ".plain")[1:] == ["call (ops.py:3)15.0 ms", "run (ops.py:9)15.0 ms"]


def test_the_flame_graph_zooms_and_searches_by_mouse_and_keys(browser):
    training()
    browser.open(write_page())
    browser.one("#flame-blocks .own").click()
    assert flame(browser) == ["all110 ms", "decode (data.py:7)40.0 ms", "running40.0 ms"]
    browser.press(Keys.ESCAPE, Keys.DOWN, Keys.DOWN, Keys.RIGHT)
    assert flame(browser, ".chosen") == ["step (train.py:12)20.0 ms"]
    assert browser.texts("#flame-selection :is(small, dt, dd)") == [
        "/work/train.py", "Time", "20.0 ms · 18.2%", "Waiting for the device", "20.0 ms"]  # fmt: skip
    browser.press(Keys.ENTER)
    assert flame(browser, ":not(.above)") == [
        "step (train.py:12)20.0 ms",
        "waiting for the device20.0 ms",
    ]
    browser.press("0")
    browser.one("#flame-search").send_keys("STEP")
    assert browser.texts("#flame-matches") == ["30.0 ms · 27.3%"]
    assert len(flame(browser, ":not(.unmatched)")) == 2


def test_a_hot_line_leads_to_the_graph_that_has_its_time(browser):
    training()
    browser.open(write_page())
    places = [f"{Path(row['file']).name}:{row['line']}" for row in Report("out")["lines"]]
    assert browser.texts("#lines td button") == places[:8]
    browser.one(f"#lines tr:nth-child({places.index('train.py:11') + 1}) td button").click()
    assert browser.texts('#flame-kinds [aria-pressed="true"]') == ["Device19.0 ms"]
    assert flame(browser, ":not(.unmatched)") == ["step (train.py:11)15.0 ms"]


def test_only_the_hot_lines_text_is_in_the_page_and_it_stays_text(browser):
    source = f"""import pyopencl as cl
context = cl.create_some_context(False)
cl.CommandQueue(context).finish()  # <img src=x onerror=alert(1)></script> --token=hunter2
def never():
    return "{"cold" * 2}"
"""
    profile("/usr/bin/python3", script("job.py", source), options=["--sample", "0"])
    page = write_page()
    browser.open(page)
    [text] = browser.texts("#lines td code")
    assert text.startswith(
        "cl.CommandQueue(context).finish()  # <img src=x onerror=alert(1)></script>"
    )
    assert not re.search("hunter2|coldcold|create_some_context\\(", page.read_text())
    browser.one("#flame-blocks .own").click()
    assert browser.texts("#flame-selection code") == [text]
    assert browser.texts("img") == []


def test_a_large_flame_graph_joins_its_smallest_frames_and_keeps_its_total(browser):
    program, launcher = Program(), Launcher()
    thread = launcher.thread(100)
    launcher.sample(thread, [(HOSTILE, "/work/a.py", 1)], 0, 1000 * MS, RUNNING)
    small = range(2, 20_002)
    launcher.describe(
        *((crafted.FRAME, at, None, None, None, "f", "/work/a.py", at) for at in small)
    )
    launcher.record(
        [(crafted.SAMPLE, at * 1000 * MS, MS // 20, thread, at, RUNNING) for at in small]
    )
    program.save()
    launcher.save()
    page = write_page()
    browser.open(page)
    assert flame(browser) == [
        "all2.00 s", f"{HOSTILE_AS_SHOWN} (a.py:1)1.00 s", "running1.00 s", "other1.00 s"]  # fmt: skip
    assert page.stat().st_size < 1_500_000
    assert re.search(r"no room for [\d,]+ more lines", browser.one("#lines").text)


def test_a_profile_without_stacks_has_no_flame_graph(browser):
    scenario("kernels", 1, env=STUB, options=["--no-lines", "--sample", "0"])
    browser.open(write_page())
    assert not any(browser.one(part).is_displayed() for part in ("#flame", "#lines", "#to-lines"))
