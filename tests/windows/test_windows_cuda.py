"""NVTX through its real headers, and the CUPTI bridge over the stand-in driver."""

from pathlib import Path

import pytest
from wine_harness import (
    ORDINARY_USER,
    PROGRAMS,
    RUNTIMES,
    on_windows,
    profile,
    python,
    registered,
    wine,
)

from cuda_harness import assert_layouts_agree, found_by_cmake
from harness import SOURCE, Report

CUPTI = RUNTIMES / "windows-cupti/nvidia/cu13"
DRIVER = {
    "STUB_REAL_CUPTI": on_windows(CUPTI / "bin/x86_64/cupti64_2025.3.1.dll"),
    "CUDA_PATH": on_windows(PROGRAMS / "toolkit"),
}
NVTX_SCENARIOS = on_windows(PROGRAMS / "nvtx_scenarios.exe")


def cuda_scenario(*arguments, env=None, **keywords):
    return profile(
        on_windows(PROGRAMS / "cuda_scenarios.exe"),
        *arguments,
        env=DRIVER | (env or {}),
        **keywords,
    )


def test_every_form_of_range_and_wide_strings():
    report = profile(NVTX_SCENARIOS, "variants")
    ranges = report.counts("ranges")
    assert (
        ranges["wide €𝄞"],
        ranges["push"],
        ranges["net:free"],
        ranges["net:from the library"],
    ) == (1, 3, 1, 1)
    assert sum(ranges.values()) == 14
    assert report["processes"][0]["thread_names"] == {"42": "wörker"}


def test_ranges_survive_a_kill():
    report = profile(NVTX_SCENARIOS, "many_ranges", 5000, 4, "kill", status=137)
    assert report.counts("ranges")["step"] == 20_000


def test_an_opencl_program_captures_one_of_its_phases():
    options = ["--capture-range", "phase:3"]
    assert profile(NVTX_SCENARIOS, "opencl_phases", options=options, env=ORDINARY_USER).kernels == {
        "alpha": 3
    }


def test_the_wheel_of_nvtx():
    Path("marks.py").write_text("import nvtx\nwith nvtx.annotate('шаг 🙂'):\n    pass\n")
    report = python("marks.py")
    assert report.counts("ranges") == {"шаг 🙂": 1}


def test_the_bridges_structs_are_those_of_the_headers_for_windows():
    compiler = ["x86_64-w64-mingw32-gcc", "-include", "tests/windows/posix/posix.h"]
    compiler += [f"-I{SOURCE}/base/os/windows"]
    assert_layouts_agree(CUPTI / "include", found_by_cmake("CUDA_INCLUDE_DIR"), compiler=compiler)


def test_every_command_is_counted():
    report = cuda_scenario("every_command")
    assert report.kernels == {"void saxpy<float>(float, float*)": 5, "other_stream": 1, "node": 6}
    assert "saxpy<float>" in report.done.stderr
    assert sum(row["bytes"] for row in report["transfers"]) == 10_500
    assert report["commands"]["submitted"] == report["commands"]["timed"] == 17
    report.only()


def test_threads_and_recycled_buffers():
    assert cuda_scenario("threads").kernels == {"alpha": 2800}


def test_a_program_whose_exit_gives_no_warning_loses_nothing_that_it_waited_for():
    assert profile(on_windows(PROGRAMS / "own_c_library.exe"), env=DRIVER).kernels == {"alpha": 5}


def test_the_timer_has_saved_work_before_a_crash():
    assert cuda_scenario("launches", "alpha", 7, "segv", status=5).kernels == {"alpha": 7}


def test_a_name_that_would_hang_the_demangler_stays_as_it_is():
    name = "_RNvMINvC1a1bFGZZZZZZZZZ_EuEu1f"
    assert name in cuda_scenario("launches", name, 1).done.stderr


@pytest.mark.parametrize(
    ("env", "code", "cause"),
    [
        (
            {"CUDA_PATH": r"C:\none"},
            "cupti-unavailable",
            "C:/none/extras/CUPTI/lib64/ (none there)",
        ),
        ({"STUB_FAULT": "busy"}, "cupti-busy", "Nsight Systems"),
    ],
)
def test_a_cupti_that_is_missing_or_busy_is_told(env, code, cause):
    assert cause in cuda_scenario("launches", "alpha", 1, env=env).only(code)


def test_the_dormant_front_wakes_the_bridge():
    front = r"C:\Program Files\gputap\system\libgputap_cupti_system.dll"
    command = (PROGRAMS / "cuda_scenarios.exe", "launches", "alpha", 3)
    with registered():
        wine(*command, env=DRIVER | {"CUDA_INJECTION64_PATH": front})
        assert list(Path().iterdir()) == []
        wine(*command, env=DRIVER | {"CUDA_INJECTION64_PATH": front, "GPUTAP_OUTPUT": "out"})
    assert Report("out").kernels == {"alpha": 3}
