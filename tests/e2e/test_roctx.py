"""ROCTX marks and ranges, from libroctx64 and from rocprofiler-sdk's library."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness import Report, events, execute, named, printed, profile
from hsa_harness import DIRECTORY, TOOLS_LIBRARY, hsa_scenario, stand_in

STAND_INS = DIRECTORY / "rocprofiler"
PROGRAM = STAND_INS / "roctx_scenarios"
CLASSIC = DIRECTORY / "libroctx64-54.so"
NEW = STAND_INS / "librocprofiler-sdk-roctx.so"
SDK = STAND_INS / "librocprofiler-sdk.so"
TOOL = STAND_INS / "libsdk_tool.so"


def with_register(old=False, **changes):
    env = stand_in(**changes)
    places = [STAND_INS / "old" if old else None, env.get("LD_LIBRARY_PATH"), STAND_INS]
    return env | {"LD_LIBRARY_PATH": ":".join(str(place) for place in places if place)}


def steps(*words, **changes):
    """The report, once it is sure that the program and the SDK see what they would alone."""
    env = with_register(**changes)
    alone = execute(PROGRAM, "steps", *words, env=env)
    report = profile(PROGRAM, "steps", *words, env=env)
    assert printed(report.done.stdout, "result") == printed(alone.stdout, "result")
    assert "rocprofiler-register failed" not in report.done.stderr
    return report


@pytest.mark.parametrize(
    ("library", "when"),
    [
        (CLASSIC, []),
        (CLASSIC, ["late"]),
        (DIRECTORY / "libroctx64-52.so", []),
        (NEW, []),
        (NEW, ["late"]),
    ],
)
def test_marks_and_ranges(library, when):
    report = hsa_scenario("markers", library, *when)
    assert report.counts("ranges") == {"whole": 1, "step": 3, "compute": 3, "tick": 3}
    inner = [each for each in events("range") if each["name"] == "compute"]
    kernels = [each for each in events("command") if each["kind"] == "kernel"]
    for outer, kernel in zip(inner, kernels, strict=True):
        assert outer["start_ns"] < kernel["start_ns"] < kernel["end_ns"] < outer["end_ns"]
    assert {each["thread"] for each in events("range")} == {report["processes"][0]["pid"]}
    assert re.search(r"Range +Count.*\n +whole +1 ", report.done.stderr)
    report.only()


@pytest.mark.parametrize("between", [[], ["init"]])
@pytest.mark.parametrize(("first", "second"), [(CLASSIC, NEW), (NEW, CLASSIC)])
def test_two_libraries_keep_their_ids_and_their_nesting_apart(first, second, between):
    report = steps(
        *(f"open,{first}", *between, f"open,{second}", "init", "kernel"),
        *(f"start,{first},a", f"start,{second},b", f"push,{first},c", f"push,{second},d"),
        *(f"stop,{first},1", f"pop,{first}", f"stop,{second},1", f"pop,{second}"),
    )
    assert report.counts("ranges") == dict.fromkeys("abcd", 1)
    ranges = named(events("range"))
    assert sorted(ranges, key=lambda name: ranges[name]["end_ns"]) == list("acbd")
    report.only()


def test_a_library_that_was_used_before_the_runtime_started():
    report = steps(
        *("offer,hip_compiler", f"push,{NEW},early", f"start,{NEW},early", "offer,hsa", "kernel"),
        *(f"push,{NEW},inner", *[f"pop,{NEW}"] * 3, f"start,{NEW},free", f"stop,{NEW},1"),
        *(f"stop,{NEW},2", f"mark,{NEW},tick"),
    )
    assert report.counts("ranges") == {"inner": 1, "free": 1, "tick": 2}
    report.only()


@pytest.mark.parametrize("old", [False, True])
def test_other_tables_stay_unclaimed_through_a_restart(old):
    round_ = ("offer,hsa", "kernel", f"mark,{NEW},tick")
    report = steps(f"open,{NEW}", *round_, "offer,hip", *round_, old=old)
    assert [words[2] for words in printed(report.done.stdout, "result") if words[2:]] == ["0"] * 3
    assert (report.counts("ranges"), report.kernels) == ({"tick": 4}, {"alpha": 2})
    report.only()


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (f"open,{TOOL}", TOOL),
        ("set,ROCP_TOOL_LIBRARIES=tool.so", "ROCP_TOOL_LIBRARIES"),
        (f"set,ROCPROFILER_REGISTER_LIBRARY={SDK}", "ROCPROFILER_REGISTER_LIBRARY"),
        ("set,ROCPROFILER_REGISTER_FORCE_LOAD=1", "ROCPROFILER_REGISTER_FORCE_LOAD"),
    ],
)
def test_the_sdk_comes_first(claim, cause):
    report = steps(
        claim, f"open,{NEW}", f"open,{CLASSIC}", "kernel", f"mark,{NEW},a", f"mark,{CLASSIC},b"
    )
    assert "result sdk mark a" in report.done.stdout
    assert report.counts("ranges") == {"b": 2}
    said = report.only("markers-unavailable")
    assert re.search(rf"{re.escape(str(NEW))} .* because of {re.escape(str(cause))}", said)


def test_an_sdk_that_is_loaded_but_idle_is_not_woken():
    preloaded = f"{stand_in().get('LD_PRELOAD', '')} {SDK}"
    options = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    words = (f"open,{NEW}", "offer,hsa", "kernel", f"mark,{NEW},a")
    report = steps(*words, LD_PRELOAD=preloaded, ASAN_OPTIONS=options)
    assert "result sdk" not in report.done.stdout
    assert str(SDK) in report.only("markers-unavailable")


@pytest.mark.parametrize("claim", [f"open,{TOOL}", "set,ROCPROFILER_REGISTER_FORCE_LOAD=1"])
@pytest.mark.parametrize("how", ["replay,all", "replay,nonpropagated", "offer,hsa"])
def test_an_sdk_that_comes_later_gets_what_it_would_have_got(claim, how):
    report = steps(
        *("offer,hip_compiler", f"mark,{NEW},early", "offer,hip", "offer,hsa", "kernel"),
        *(claim, how, "offer,rccl", "replay,nonpropagated", f"mark,{NEW},late"),
    )
    assert "result sdk table hip_compiler" in report.done.stdout
    assert "result sdk mark late" in report.done.stdout
    assert report.counts("ranges") == {"late": 2}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"old": True}, "too old"), ({"ROCPROFILER_REGISTER_ENABLED": 0}, "_ENABLED turns off")],
)
def test_a_table_that_cannot_be_had(changes, cause):
    report = steps(f"mark,{NEW},early", "kernel", "offer,hsa", f"mark,{NEW},late", **changes)
    assert report.kernels == {"alpha": 1}
    assert cause in report.only("markers-unavailable")


def test_a_second_copy_of_the_sdk_s_library():
    copy = Path(shutil.copy(NEW, "librocprofiler-sdk-roctx.so.2")).resolve()
    report = steps(f"open,{NEW}", f"open,{copy}", "kernel", f"mark,{NEW},a", f"mark,{copy},b")
    assert report.counts("ranges") == {"a": 2}
    assert f"{copy} is a second copy" in report.only("markers-unavailable")


def test_a_library_with_neither_callback_nor_table():
    library = DIRECTORY / "libroctx64-0.so"
    report = hsa_scenario("markers", library)
    assert report.kernels == {"alpha": 3}
    assert f"{library} offers no callback" in report.only("markers-unavailable")


def test_a_collector_that_is_named_by_a_relative_path():
    env = with_register(HSA_TOOLS_LIB=os.path.relpath(TOOLS_LIBRARY), GPUTAP_OUTPUT="out")
    execute(PROGRAM, "steps", f"open,{NEW}", "kernel", f"mark,{NEW},tick", env=env)
    assert Report("out").counts("ranges") == {"tick": 2}
