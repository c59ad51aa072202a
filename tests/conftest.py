import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
pytest.register_assert_rewrite(
    "harness",
    "cuda_harness",
    "hip_harness",
    "hsa_harness",
    "killing",
    "traces",
    "wheel_harness",
    "wine_harness",
)

import harness  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that skips itself")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"--no-skips forbids this: {report.longrepr[2]}"


def pytest_collection_modifyitems(config, items):
    newer = [item for item in items if item.get_closest_marker("newer_rocm")]
    if newer and sys.modules["hsa_harness"].ROCM.version < (5, 7):
        config.hook.pytest_deselected(items=newer)
        items[:] = [item for item in items if item not in newer]


@pytest.fixture(scope="session", autouse=True)
def _clean_environment():
    """Neither the user's settings nor the machine's other drivers reach the tests."""
    prefixes = (
        "GPUTAP_",
        "OPENCL_",
        "OCL_ICD_",
        "HSA_",
        "OMPI_",
        "SLURM_",
        "PMI",
        "PALS_",
        "FLUX_",
        "JOB_COMPLETION_INDEX",
        "NO_COLOR",
        "COLUMNS",
    )
    for name in [name for name in os.environ if name.startswith(prefixes) or "INJECTION" in name]:
        del os.environ[name]
    os.environ.update(harness.BASE_ENVIRONMENT)
    harness.prepare_drivers()


@pytest.fixture(autouse=True)
def _own_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["run", "rcprof -t"])
def launcher(request):
    return [str(harness.GPUTAP), *request.param.split(), "-o", "out"]
