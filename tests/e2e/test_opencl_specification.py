"""What the OpenCL specification and its extensions say about commands, and about a layer."""

import itertools

import pytest

from harness import (
    BUILD,
    LAYER,
    SCENARIOS,
    STUB,
    Report,
    by_variable,
    events,
    execute,
    named,
    printed_calls,
    scenario,
)


@pytest.mark.parametrize("driver", [None, STUB], ids=["pocl", "stub"])
def test_a_launch_of_no_work_items_is_a_marker(driver):
    report = scenario("empty_launches", env=driver)
    assert report.kernels == {"alpha": 1}
    assert report.counts("other_commands", "kind") == {"marker": 3}
    report.only()


def test_a_kernel_lasts_until_its_children_have_ended():
    report = scenario("device_queue", env={**STUB, "STUB_CHILDREN_US": 5000})
    assert report["devices"][0]["busy_ns"] == report["kernels"][0]["total_ns"] > 5_000_000


@pytest.mark.parametrize("after", ["nothing", "kernel"])
def test_a_command_buffer_on_pocl_is_timed_from_its_start(after):
    scenario("buffer_of_work", after).only()
    commands = events("command")
    buffers = [each for each in commands if each["kind"] == "command_buffer"]
    # No processor does a million dependent multiplications faster.
    assert [each["end_ns"] - each["start_ns"] > 200_000 for each in buffers] == [True] * 3
    assert all(a["end_ns"] <= b["start_ns"] + 2000 for a, b in itertools.pairwise(commands))


def test_a_command_buffer_whose_start_is_unknown_is_not_timed_and_not_idle():
    report = scenario("buffer_of_work", "event")
    assert (report["commands"]["bad_timestamps"], report["other_commands"]) == (3, [])
    assert "only when a command buffer ended" in report.only("bad-timestamps")
    assert "idle-gaps" not in [finding["code"] for finding in report["findings"]]


def test_a_command_buffer_of_copies_is_a_transfer():
    report = scenario("buffers_of_copies")
    moved = {row["kind"]: row["bytes"] for row in report["transfers"]}
    assert (moved, report["other_commands"]) == ({"device_to_device": 1020, "copy": 1021}, [])
    report.only()


def test_a_remapped_command_buffer_runs_on_its_new_queue():
    report = scenario("remapped_buffer", env=STUB)
    assert report.calls == printed_calls(report.done.stdout)
    assert report.counts("other_commands", "kind") == {"command_buffer": 2}
    assert len({each["queue"] for each in events("command")}) == 2
    report.only()


def test_unified_svm_has_the_place_of_its_type():
    report = scenario("unified_svm", env=STUB)
    assert report.calls == printed_calls(report.done.stdout)
    assert {row["kind"]: row["bytes"] for row in report["transfers"]} == {
        "host_to_device": 100,
        "device_to_host": 200,
        "device_to_device": 300,
    }
    peaks = report["processes"][0]["peak_bytes"]
    assert peaks == {"device": 65536 + 1000, "host": 2000, "shared": 4000}


def test_semaphores_external_memory_and_launches_by_group_count():
    report = scenario("shared_with_another_api", env=STUB)
    assert report.calls == printed_calls(report.done.stdout)
    assert report.counts("other_commands", "kind") == {"other": 4}
    launch = named(events("command"), "call")["clEnqueueNDCountKernelINTEL"]
    assert (launch["name"], launch["global_size"]) == ("alpha", [24, 10])
    report.only()


def test_pocl_s_fill_of_a_rectangle():
    report = scenario("filled_rectangle", env=STUB)
    assert {row["kind"]: row["bytes"] for row in report["transfers"]} == {"fill": 160}


def test_a_copy_from_a_buffer_with_a_content_size_has_unknown_bytes():
    if "p->mem_ptr != NULL" in execute(SCENARIOS, "content_size", status=None).stderr:
        pytest.skip("PoCL 6.0 aborts in this copy, with or without gputap")
    assert [row["bytes"] for row in scenario("content_size")["transfers"]] == [None]
    assert [each["bytes"] for each in events("command")] == [4096, None]


def test_work_through_an_unknown_function_is_named_and_not_idle():
    report = scenario("unknown_function", 2, env=STUB)
    assert report.done.stdout.count("result -12345678\n") == 2
    assert report.kernels == {"alpha": 2}
    assert report.only("records-dropped").count("clEnqueueWeighSTUB") == 1
    assert report["processes"][0]["missing"] == ["unseen_commands"]


def test_fetching_an_unknown_function_spoils_nothing():
    report = scenario("unknown_function", 0, env=STUB)
    report.only()
    assert report["processes"][0]["missing"] == []


@pytest.mark.parametrize("name", ["libgputap_opencl.so", "libgputap_opencl_system.so"])
def test_a_layer_started_with_properties_ends_only_when_it_is_told_to(name):
    adapted = {
        **STUB,
        "OPENCL_LAYERS": BUILD / "tests/libdeinit_adapter.so",
        "ADAPTED_LAYER": LAYER.with_name(name),
    }
    execute(SCENARIOS, "ends_unseen", env=by_variable("told") | adapted)
    execute(SCENARIOS, "ends_unseen", env=by_variable("untold") | adapted | {"NO_DEINIT": 1})
    assert Report("told").kernels == {"alpha": 1}
    assert Report("untold")["commands"]["unfinished"] == 1
