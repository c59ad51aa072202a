import json
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    STUB,
    STUB_DRIVER,
    copy_of_gputap,
    execute,
    gputap,
    in_namespaces,
    named,
    register_drivers,
)

PROBE = ["__probe", "devices", "opencl"]


def doctor(*options, area="opencl", status=0, prefix=(), **keywords):
    result = json.loads(
        execute(
            *prefix, GPUTAP, "doctor", "--format", "json", *options, status=status, **keywords
        ).stdout
    )
    assert bool(result["errors"]) == bool(status)
    return [check for check in result["checks"] if check["area"] == area]


def errors(checks):
    return "\n".join(
        f"{check['name']}: {check['detail']}" for check in checks if check["status"] == "error"
    )


def test_a_tiny_job_is_really_profiled_and_nothing_is_left_behind():
    checks = named(doctor("-o", "not/yet", env={"GPUTAP_KERNELS": "nothing"}))
    assert {
        checks[name]["status"]
        for name in ("collector", "loader", "driver", "platform", "device", "trial")
    } == {"ok"}
    assert "profiled a kernel of" in checks["trial"]["detail"]
    assert list(Path().iterdir()) == []


def test_an_absent_vendor_is_no_error():
    assert named(doctor(env=register_drivers("none")))["driver"]["status"] == "absent"
    for area in ("hsa", "cuda"):
        assert {check["name"] for check in doctor(area=area)} >= {
            "collector",
            "runtime",
            "driver",
            "device node",
            "counters",
        }


def test_the_text_holds_no_secrets():
    home = Path("home/someone").resolve()
    home.mkdir(parents=True)
    text = gputap(
        "doctor", "-o", home / "results", env={"HOME": home, "API_TOKEN": "hunter2"}
    ).stdout
    assert "~/results is writable" in text
    assert "someone" not in text
    assert "hunter2" not in text


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("crash-at-start", "listing the devices crashed with SIGSEGV"),
        ("hang-at-start", "listing the devices did not finish within 2 s"),
        ("crash-in-finish", "a tiny job on Stub GPU (unknown) failed: crashed with SIGSEGV"),
        ("no-profiling", "missing, reversed or absurd times"),
    ],
)
def test_a_driver_that_misbehaves_is_survived(fault, said):
    assert said in errors(doctor("--time-limit", 2, env={**STUB, "STUB_FAULT": fault}, status=1))


def test_a_platform_without_devices():
    assert (
        "has no device"
        in named(doctor(env={**STUB, "STUB_FAULT": "no-device"}))["platform"]["detail"]
    )


def test_each_broken_registration_is_named():
    drivers = register_drivers(
        "vendors", gone="libgone.so", crlf="libpocl.so\r", other="libm.so.6", good=STUB_DRIVER
    )
    said = errors(doctor(env=drivers, status=1))
    assert "gone.icd names libgone.so" in said
    assert "crlf.icd has Windows line endings" in said
    assert "not an OpenCL driver" in said
    assert "good.icd" not in said


def test_a_wrong_variable_setting_and_output_are_found():
    assert "/no/mount.so" in errors(doctor(env={"OPENCL_LAYERS": "/no/mount.so"}, status=1))
    assert "GPUTAP_DELAY" in errors(doctor(area="machine", env={"GPUTAP_DELAY": "x"}, status=1))
    assert "cannot be written" in errors(doctor("-o", "/proc/nowhere", area="machine", status=1))


def test_a_collector_that_does_not_load():
    command = copy_of_gputap("prefix")
    next(Path("prefix").rglob("*.so")).write_text("damaged")
    assert "libgputap_opencl.so does not load" in execute(command, "doctor", status=1).stdout


def test_a_device_node_that_may_not_be_opened():
    private_dev = "mkdir dev; touch dev/null; install -m 0 /dev/null dev/kfd; mount --bind /dev/null dev/null; mount --rbind dev /dev; "
    line = private_dev + f"setpriv --bounding-set=-all --inh-caps=-all {GPUTAP} doctor"
    said = in_namespaces(line, "--mount", env=STUB, status=1).stdout
    assert "you may not open /dev/kfd" in said
    assert "Join the group" in said


def test_a_container_is_recognised():
    assert (
        "yes: Kubernetes"
        in named(doctor(area="machine", env={"KUBERNETES_SERVICE_HOST": "set"}))["container"][
            "detail"
        ]
    )


def test_a_probe_is_gputap_again_and_is_not_advertised():
    assert "device Stub GPU" in gputap(*PROBE, "libOpenCL.so.1", env=STUB).stdout
    for wrong in (PROBE, PROBE[:1], ["__probe", "devices", "metal", "x"]):
        assert "own use" in gputap(*wrong, status=2).stderr
    assert "probe" not in gputap("--help").stdout + gputap("help", "--man").stdout
    assert "nearest is '__probe'" not in gputap("_probe", status=2).stderr


def test_probes_work_with_the_standard_streams_closed_and_sigchld_ignored():
    line = f"trap '' CHLD; exec {GPUTAP} doctor <&- 2>&-"
    assert "profiled a kernel of" in execute("bash", "-c", line, env=STUB).stdout
