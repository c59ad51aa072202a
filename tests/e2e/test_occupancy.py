import csv
import itertools
import json
import re
import shutil
from pathlib import Path

import pytest
from occupancy.oracles import (
    ARCHITECTURES,
    CALCULATOR,
    ROWS,
    TABLE,
    assert_agrees_with_clang,
    calculate,
    lines_of,
    modes_of,
)

import crafted
from cuda_harness import found_by_cmake, needs_toolkit
from harness import SOURCE, Report, compile_c, execute, gputap

# Older ones have no gfx94x or gfx12, and do not share a unit's memory among its SIMDs.
CLANG = "clang-19"
NEWER_THAN_CLANG = {f"gfx{name}" for name in (950, 1153, 1154, 1170, 1171, 1172, 1250, 1251)}

# The toolkit's calculator must be told a multiprocessor's threads and KiB of shared memory.
NVIDIA = {
    (2048, 64): [50, 53, 60, 62],
    (2048, 96): [52, 61, 70, 72],
    (1024, 64): [75],
    (2048, 164): [80],
    (1536, 164): [87],
    (1536, 100): [86, 88, 89, 120, 121],
    (2048, 228): [90, 100, 103],
    (1536, 228): [101, 110],
}


@pytest.mark.uninstrumented
@pytest.mark.parametrize(
    "row",
    [row for row in ROWS if row[0].startswith("gfx") and row[0] not in NEWER_THAN_CLANG],
    ids=lambda row: row[0],
)
def test_amd_agrees_with_clang(row):
    first, *others = (name for name in row if name not in NEWER_THAN_CLANG)
    assert_agrees_with_clang(CLANG, first, modes_of(first), stride=4)
    for name in others:
        assert_agrees_with_clang(CLANG, name, modes_of(name)[:1], stride=32)


@needs_toolkit
@pytest.mark.uninstrumented
def test_nvidia_agrees_with_the_toolkit():
    include = found_by_cmake("CUDA_INCLUDE_DIR")
    oracle = compile_c("oracle", SOURCE / "tests/occupancy/cuda_oracle.c", f"-isystem{include}")
    cases = [
        (capability, threads, kib, block, shared, carveout, registers)
        for (threads, kib), capabilities in NVIDIA.items()
        for capability in capabilities
        for block in (1, 33, 96, 128, 256, 416, 768, 1024)
        for shared in (0, 1, 2100, 7168, 7169, 20000, 49152, (kib - 1) * 1024)
        for carveout in (-1, 0, 30, 100)
        for registers in (16, 32, 33, 41, 64, 73, 128, 255)
        if shared <= 49152 or capability >= 70
    ]
    assert {f"sm_{case[0]}" for case in cases} == {
        name for name in ARCHITECTURES if name.startswith("sm_")
    }
    theirs = execute(oracle, input=lines_of(cases)).stdout.splitlines()
    results = calculate(
        (f"sm_{capability}", block, shared, "?" if carveout < 0 else carveout, registers, "? ? ?")
        for capability, _, _, block, shared, carveout, registers in cases
    )
    for case, line, ours in zip(cases, theirs, results, strict=True):
        blocks, *alone = map(int, line.split())
        warps = -(-case[3] // 32)
        if not blocks:
            # sm_60 also refuses what its siblings could not hold. No such launch is ever recorded.
            assert case[0] == 60 or "not even one group" in ours["unknown"], case
            continue
        assert (ours["waves"], ours["most"]) == (blocks * warps, case[1] // 32), case
        assert [ours["group size"], ours["registers"], ours["shared memory"]] == [
            min(each, ours["most"] // warps) * warps for each in alone
        ], case
        assert ours["scalar registers"] is None


CHANGES = {
    1: r"group size of (\d+)",
    2: r"(\d+) bytes",
    3: r"carveout of (\d+)",
    4: r"(\d+) registers",
    5: r"(\d+) scalar",
}


def test_advice_reaches_the_next_step_and_asks_no_more_than_it_must():
    devices = [("gfx906", "?", 64), ("gfx942", "?", 64), ("gfx1100", "?", 32), ("sm_61", "?", 32)]
    devices += [("sm_86", "?", 32), ("sm_90", "?", 32), ("sm_90", 10, 32)]
    launches = [
        [name, group, shared, carveout, registers, scalars, wave, 1]
        for name, carveout, wave in devices
        for group, shared, registers, scalars in itertools.product(
            (16, 64, 128, 200, 512, 1024), (0, 3000, 20000, 40000), (16, 32, 48, 64), (32, 112)
        )
    ]
    followed, steps, halfway, before = [], [], [], []
    for launch, result in zip(launches, calculate(launches), strict=True):
        assert (result["waves"] == result["most"]) == (not result["limited_by"])
        if not result["limited_by"]:
            continue
        assert result[result["limited_by"]] == result["waves"] < result["next"], launch
        found = {at: re.search(pattern, result["advice"]) for at, pattern in CHANGES.items()}
        changes = {at: int(match[1]) for at, match in found.items() if match}
        changed = [changes.get(at, value) for at, value in enumerate(launch)]
        followed.append(changed)
        steps.append(result["next"])
        for at in changes.keys() - {1, 3}:
            halfway.append([*changed[:at], changed[at] + 1, *changed[at + 1 :]])
            before.append(result["waves"])
    assert [result["waves"] for result in calculate(followed)] == steps
    assert all(now["waves"] <= was for now, was in zip(calculate(halfway), before, strict=True))


@pytest.mark.parametrize(
    ("launch", "unit", "limiter", "advice"),
    [
        ("sm_90 256 0 ? 32 ? ? ?", "multiprocessor", "", ""),
        ("sm_90 256 0 ? 33 ? ? ?", "multiprocessor", "registers",
         "With at most 32 registers (now 33), 64 of 64 waves would fit instead of 48."),
        ("sm_90 32 0 ? 32 ? ? ?", "multiprocessor", "group size", "a group size of 64 (now 32)"),
        ("sm_90 128 49152 0 32 ? ? ?", "multiprocessor", "shared memory", "a carveout of 100%"),
        ("gfx906:xnack- 256 0 ? 24 96 ? ?", "compute unit", "scalar registers", "at most 80 "),
        ("gfx906 256 16384 ? 64 32 ? ?", "compute unit", "registers",
         "48 registers (now 64) and at most 12800 bytes of shared memory (now 16384), 20 of 40"),
        ("gfx1030 256 32768 ? 8 ? 32 1", "workgroup processor", "shared memory", "25600 bytes"),
    ],
)  # fmt: skip
def test_the_limiter_and_the_advice(launch, unit, limiter, advice):
    [result] = calculate([[launch]])
    assert (result["unit"], result["limited_by"]) == (unit, limiter)
    assert advice in result["advice"] if advice else not result["advice"]


@pytest.mark.parametrize(
    ("launch", "reason"),
    [
        ("? 64 0 ? 8 16 ? ?", "architecture is not known"),
        ("gfx90 64 0 ? 8 16 ? ?", "gfx90 has no row"),
        ("gfx906 ? 0 ? 8 16 ? ?", "group size"),
        ("gfx906 64 ? ? 8 16 ? ?", "shared memory"),
        ("gfx906 64 0 ? ? 16 ? ?", "kernel's registers"),
        ("gfx906 64 0 ? 8 ? ? ?", "scalar registers"),
        ("gfx1030 64 0 ? 8 ? ? 1", "wave size"),
        ("gfx1030 64 0 ? 8 ? 32 ?", "workgroup-processor mode"),
        ("gfx1030 64 99999 ? 8 ? 32 1", "not even one group"),
        (f"sm_90 {2**64 - 1} 0 ? 8 ? ? ?", "not even one group"),
    ],
)
def test_what_is_missing_is_named(launch, reason):
    assert reason in calculate([[launch]])[0]["unknown"]


def with_table(text, *architectures):
    Path("bin").mkdir()
    Path("share/gputap").mkdir(parents=True)
    if text is not None:
        Path("share/gputap/devices.csv").write_text(text)
    launches = [(name, "64 0 ? 8 16 ? ?") for name in architectures]
    return calculate(launches, shutil.copy(CALCULATOR, "bin"))


def test_a_new_gpu_needs_only_a_row():
    [result] = with_table(TABLE + "sm_990, 32, 4, 20, 16384,256,,,30,,64,128,,\r\n", "sm_990")
    assert (result["waves"], result["most"]) == (60, 80)


def test_a_missing_table_is_named():
    assert "devices.csv cannot be read" in with_table(None, "sm_90")[0]["unknown"]


@pytest.mark.parametrize(
    ("row", "wrong"),
    [
        ("new", "wave_sizes"),
        ("new,0 32,4,16,16384,256,,,32,,64,128,,", "wave_sizes"),
        ("new,32,four,16,16384,256,,,32,,64,128,,", "simds"),
        ("new,32,4,-1,16384,256,,,32,,64,128,,", "waves_per_simd"),
        ("new,32,4,16,16384,0,,,32,,64,128,,", "register_step"),
        ("new,32,4,16,16384,256,800,,32,,64,128,,", "scalar_step"),
        ("new,32,4,16,16384,256,,,32,,64 32,128,,", "shared_kib"),
        ("new,32,4,16,16384,256,,,32,,64,128,,,", "number of cells"),
    ],
)
def test_a_bad_row_is_named_and_spoils_no_other(row, wrong):
    bad, good = with_table(f"{row}\n{TABLE}", "new", "sm_90")
    assert re.fullmatch(rf"line 1 of .*devices.csv has a bad {wrong}", bad["unknown"])
    assert good["waves"] == 64


def launches_with(shared_and_ns, architecture="sm_90", units=132):
    """One kernel of 32 registers in groups of 256, with this much shared memory for each launch."""
    source = crafted.Source(kernels=())
    source.describe(
        (crafted.DEVICE, 1, 1, "gpu", "vendor", "1", "gpu", "id", "0:1", units, 1, architecture),
        (crafted.KERNEL, 1, "softmax", 1, 32, 16),
    )
    records, now = [], 1000
    for shared, ns in shared_and_ns:
        for record in map(list, source.launch(now, now + 10, ns)):
            if record[0] != crafted.FIRST_CALL:
                record[9:15] = [25600, 1, 1, 256, 1, 1]
                record[17] = shared
            records.append(record)
        now += ns + 100
    source.record(records)
    source.save()


def percent_in(*inputs):
    row, *_ = csv.DictReader(gputap("report", *inputs, "--format=csv").stdout.splitlines())
    return next(float(value) for title, value in row.items() if "occupancy" in title)


@pytest.mark.parametrize("sizes", [1, 500], ids=["one size", "many sizes"])
def test_occupancy_is_that_at_which_most_time_was_spent(sizes):
    warm_up = [(16 * step, 2000) for step in range(1, 201)]
    launches_with(warm_up + [(120_000 + step % sizes, 1000) for step in range(500)] + [(0, 9000)])
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    for name in ("out", "totals.gtap"):
        report = Report(name)
        listed = report["kernels"][0]["occupancy"]
        assert (len(listed), sum(each["count"] for each in listed)) == (201 + sizes, 701)
        assert percent_in(name) == 0.125
        assert "softmax: 12.5%, limited by shared memory" in json.dumps(report["findings"])
    assert gputap("kernel", "out", "softmax").stdout.count("waves fit") == 2


@pytest.mark.parametrize(("units", "waves"), [(36, 32), (64, 40)], ids=["Polaris", "Fiji"])
def test_chips_that_share_a_name(units, waves):
    launches_with([(0, 1000)], "gfx803", units)
    assert Report("out")["kernels"][0]["occupancy"][0]["most_waves"] == waves


def test_the_newest_amd_chips():
    names = ["gfx1153", "gfx1154", "gfx1170", "gfx1171", "gfx1172"]
    results = calculate((name, "256 0 ? 96 ? 32 1") for name in names)
    assert {(each["waves"], each["most"]) for each in results} == {(40, 64)}
    # What clang 22 prints, times four SIMDs.
    launches = {"32 0 ? 80": 48, "32 0 ? 256": 16, "256 81920 ? 16": 32, "64 0 ? 16": 32}
    for name in ("gfx1250", "gfx1251"):
        results = calculate((name, launch, "? 32 0") for launch in launches)
        assert [each["waves"] for each in results] == list(launches.values())


@pytest.mark.parametrize("order", [1, -1])
def test_compute_units_are_not_counted_in_pairs(order):
    """On RDNA, AMD's OpenCL reports workgroup processors as its compute units."""
    views = [("opencl", 30, None), ("hsa", 60, "gfx1101")][::order]
    for pid, (collector, units, architecture) in enumerate(views, 100):
        source = crafted.Source(pid, collector=collector)
        source.describe(
            (crafted.PLATFORM, 1, collector),
            (crafted.DEVICE, 1, 1, "gpu", "", "", "gpu", collector, "0:1", units, 1, architecture),
            (crafted.QUEUE, 1, 1, 1),
        )
        source.record(source.launch(1000, 2000, 100))
        source.save(f"out{pid}")
    devices = Report("out100", "out101")["devices"]
    assert [each["compute_units"] for each in devices if each["name"] == "gpu"] == [60]
