"""AMD's hardware counters on the real runtime, over stand-ins for aqlprofile and the GPU."""

from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    execute,
    in_namespaces,
    install,
    printed,
    profile,
)
from hsa_harness import (
    DIRECTORY,
    HSA_SCENARIOS,
    Details,
    assert_agrees_with_program,
    hip_program,
    hsa_scenario,
    stand_in,
)

WITH_LIBRARY = {"LD_LIBRARY_PATH": DIRECTORY / "aqlprofile"}
UNITS, WAVES_PER_UNIT, ENGINES = 60, 40, 4

# AMD's event ids, apart from the shipped table: VMEM_WR, VMEM_RD, SALU, SMEM, FLAT, FLAT_LDS_ONLY,
# LDS, GDS, WAVE_CYCLES, WAIT_INST_LDS, ACTIVE_INST_VALU, INST_CYCLES_SALU, THREAD_CYCLES_VALU and
# LDS_BANK_CONFLICT; then HIT, MISS, WRREQ, WRREQ_64B, WRREQ_STALL, RDREQ and RDREQ_32B.
VEGA = (27, 28, 30, 31, 32, 33, 34, 35, 46, 63, 71, 84, 85, 93), (20, 22, 29, 30, 33, 41, 42)
MI200 = (53, 54, 56, 57, 58, 59, 60, 61, 74, 91, 99, 112, 113, 121), (17, 19, 26, 27, 30, 38, 39)


def expected(chip, waves):
    """rocprofiler's formulas, on the counts that tests/hsa/driver/counters.c describes."""

    def counts(event, instances=1, engines=ENGINES):
        per_instance = waves * (1000 - event) * sum(range(1, engines + 1))
        return [per_instance * (1 + instance) for instance in range(instances)]

    def l2(event):
        return counts(event, 32 if chip == "90a" else 16, 1)

    sq_ids, l2_ids = MI200 if chip == "90a" else VEGA
    sq = [counts(event)[0] for event in sq_ids]
    stores, loads, salu, smem, flat, flat_lds, lds, gds = sq[:8]
    resident, lds_wait, valu_time, salu_time, lanes, conflicts = sq[8:]
    hits, misses, writes, long_writes, _, reads, short_reads = (sum(l2(each)) for each in l2_ids)
    if chip == "906":
        writes, long_writes = writes + sum(l2(256)), long_writes + sum(l2(257))
        reads, short_reads = reads + sum(l2(267)), short_reads + sum(l2(268))
    cycles = counts(2, 1, 1)[0] * 100_000
    return {
        "Wavefronts": waves,
        "VALUInsts": counts(26)[0] / waves,
        "SALUInsts": salu / waves,
        "VFetchInsts": (loads - sum(counts(101, 16))) / waves,
        "SFetchInsts": smem / waves,
        "VWriteInsts": (stores - sum(counts(102, 16))) / waves,
        "FlatVMemInsts": (flat - flat_lds) / waves,
        "LDSInsts": (lds - flat_lds) / waves,
        "FlatLDSInsts": flat_lds / waves,
        "GDSInsts": gds / waves,
        "GPUBusy": 99.8,
        "OccupancyPercent": 400
        * resident
        / cycles
        / UNITS
        / (32 if chip == "90a" else WAVES_PER_UNIT),
        "VALUUtilization": 100 * lanes / (valu_time * 64),
        "VALUBusy": 100 * valu_time * 4 / (4 * UNITS) / cycles,
        "SALUBusy": 100 * salu_time * 4 / (4 * UNITS) / cycles,
        "FetchSize": (short_reads * 32 + (reads - short_reads) * 64) / 1024,
        "WriteSize": ((writes - long_writes) * 32 + long_writes * 64) / 1024,
        "L2CacheHit": 100 * hits / (hits + misses),
        "MemUnitBusy": 100 * max(counts(15, 16)) / cycles / ENGINES,
        "MemUnitStalled": 100 * max(counts(6, 16)) / cycles / ENGINES,
        "WriteUnitStalled": 100 * max(l2(l2_ids[4])) / cycles,
        "ALUStalledByLDS": 100 * lds_wait * 4 / waves / cycles,
        "LDSBankConflict": 100 * conflicts / cycles / UNITS,
        "TCC_MISS": misses,
    }


def counted(names, *scenario, options=(), status=0, out="out", **changes):
    report = hsa_scenario(
        *(scenario or ("sizes", 2, 9)),
        options=["--counters", names, *options],
        env=WITH_LIBRARY | changes,
        status=status,
        out=out,
    )
    report.details = Details(out)
    report.readings = [readings for _, readings in report.details.kernels]
    return report


def assert_own_wavefronts(details, launches):
    assert len(details.kernels) == launches
    assert [readings for _, readings in details.kernels] == [
        {"Wavefronts": waves} for waves, _ in details.kernels
    ]


def test_formulas_tables_and_plans():
    execute(DIRECTORY / "test_amd_tables")


@pytest.mark.parametrize("chip", ["900", "906", "90a"])
def test_the_passes_together_give_every_counter_once(chip):
    names = ",".join(expected(chip, 1))
    found, passes = {2: {}, 9: {}}, [0]
    for number in passes:
        options = ["--counter-pass", number]
        report = counted(names, options=options, out=f"pass{number}", STUB_GFX=chip)
        report.only()
        ((needed,),) = printed(report.details.output, "counter-passes")
        passes += range(len(passes), int(needed))
        for waves, readings in report.details.kernels:
            assert readings
            assert not found[waves].keys() & readings.keys()
            found[waves] |= readings
    assert found == {waves: pytest.approx(expected(chip, waves), rel=1e-12) for waves in found}


@pytest.mark.parametrize("fault", ["", "no-read"])
def test_basic_is_one_pass_and_says_what_its_counters_mean(fault):
    report = counted("basic", STUB_GFX=900, STUB_FAULT=fault)
    report.only()
    assert len(report.readings[1]) == 12
    assert report.readings[1] == pytest.approx(
        {name: expected("900", 9)[name] for name in report.readings[1]}
    )
    described = printed(report.details.output, "counter")
    assert {" ".join(words) for words in described if words[2] != "0"} == {
        "FetchSize KiB 1 1024",
        "WriteSize KiB 2 1024",
        "OccupancyPercent % 3 0",
        "MemUnitBusy % 4 0",
        "VALUBusy % 5 0",
        "SALUBusy % 5 0",
    }


def test_replay_runs_the_program_once_for_each_pass():
    names = ["FetchSize", "L2CacheHit", "Wavefronts", "WriteSize"]
    report = counted(",".join(names), "sizes", 9, options=["--replay"])
    report.only()
    assert len(report["launches"]) == 3
    means = {each["name"]: each["mean"] for each in report["kernels"][0]["counters"]["values"]}
    assert means == pytest.approx({name: expected("906", 9)[name] for name in names})
    assert report["kernels"][0]["counters"]["bytes_per_second"] > 0
    assert len(counted("FetchSize", options=["--replay"], out="once")["launches"]) == 1


def test_what_does_not_fit_one_pass_is_named():
    report = counted("FetchSize,WriteSize,Wavefronts,L2CacheHit")
    said = (
        "3 passes on gfx906, so these were left out: WriteSize, L2CacheHit (`gputap run --replay`"
    )
    assert said in report.only("counter-unavailable")
    assert report.readings[0].keys() == {"FetchSize", "Wavefronts"}


def test_misspelt_and_missing_counters_are_told_apart_and_the_rest_are_read():
    report = counted("Wavefront,SQ_INSTS_MFMA,Wavefronts,valubusy,L1CacheHit")
    said = report.only("counter-unknown", "counter-unavailable")
    assert "Wavefront (the nearest is Wavefronts), valubusy (the nearest is VALUBusy)" in said
    assert "gfx906 lacks SQ_INSTS_MFMA, L1CacheHit" in said
    assert_own_wavefronts(report.details, 2)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"LD_LIBRARY_PATH": None}, "could not load libhsa-amd-aqlprofile64.so"),
        ({"STUB_GFX": 803}, "no table of the counters of gfx803"),
        ({"STUB_FAULT": "no-start"}, "on gfx906 (status 0x1000: this GPU is not supported)"),
        ({"STUB_FAULT": "no-data"}, "could not read a kernel's counters"),
        ({"options": ["--counter-pass", 1]}, "the last pass of these counters on gfx906 is 0"),
    ],
)
def test_without_counters_the_timings_are_kept(changes, said):
    report = counted("basic", **changes)
    assert said in report.only("counter-unavailable")
    assert (report.kernels, report.readings) == ({"alpha": 2}, [{}, {}])


def test_an_event_that_the_library_refuses_costs_only_its_counters():
    report = counted("MemUnitStalled,Wavefronts", STUB_FAULT="no-tcp")
    assert "does not offer MemUnitStalled on gfx906" in report.only("counter-unavailable")
    assert_own_wavefronts(report.details, 2)


def test_a_damaged_table_is_named():
    command = install("prefix")
    Path("prefix/share/gputap/amd-counters.txt").write_text("chips gfx906\nblock SQ\n")
    run = ["run", "-o", "out", "--counters", "basic", HSA_SCENARIOS, "sizes", 1]
    execute(command, *run, env=stand_in(**WITH_LIBRARY))
    assert "line 2 of " in Report("out").only("counter-unavailable")
    assert Report("out").kernels == {"alpha": 1}


@pytest.mark.parametrize(
    ("level", "code", "said"),
    [
        ("auto", "counter-permission", "echo profile_standard | sudo tee {}`, and write auto"),
        ("profile_peak", "counter-unavailable", "GRBM_COUNT stayed at zero"),
    ],
)
def test_counters_that_stand_still_are_not_shown_as_zeros(level, code, said):
    file = Path("/sys/bus/pci/devices/0000:3b:00.1/power_dpm_force_performance_level")
    private = f"mount -t tmpfs none /sys/bus; mkdir -p {file.parent}; echo {level} >{file}"
    run = f"{GPUTAP} run -o out --counters FetchSize {HSA_SCENARIOS} sizes 2"
    env = stand_in(**WITH_LIBRARY, STUB_FAULT="gated-counters")
    assert in_namespaces(f"{private}; {run}; cat {file}", "--mount", env=env).stdout.endswith(
        f"\n{level}\n"
    )
    assert said.format(file) in Report("out").only(code)
    assert (Report("out").kernels, Details().kernels) == ({"alpha": 1}, [(2, {})])


def test_counts_that_never_arrive_are_not_the_previous_kernel_s():
    report = counted("Wavefronts", "sizes", 2, 9, 5, STUB_FAULT="lost-counts")
    assert report.readings == [{"Wavefronts": 2}, {}, {"Wavefronts": 5}]


def test_a_true_zero_is_kept_and_zero_over_zero_is_left_out():
    report = counted("L2CacheHit,TCC_HIT", "sizes", 2, 0, STUB_FAULT="idle-cache")
    assert report.readings == [{"TCC_HIT": 0}, {}]  # an empty grid has nothing to count
    report.only()


@pytest.mark.threaded
@pytest.mark.parametrize(
    ("scenario", "launches"),
    [
        (["crossed_queues"], 2),
        (["rival_queues"], 100),
        (["gated", 63, 64], 63),
        (["dispatches", 300, 64], 300),
        (["restarts"], 3),
    ],
)
def test_each_kernel_gets_its_own_counts_and_nothing_deadlocks(scenario, launches):
    report = counted("Wavefronts", *scenario)
    assert_own_wavefronts(report.details, launches)
    report.only()


@pytest.mark.threaded
def test_two_gpus_count_apart():
    report = counted("Wavefronts", "threads", STUB_GPUS=2, STUB_KERNEL_US=0)
    assert_own_wavefronts(report.details, 2000)


@pytest.mark.threaded
def test_kernels_that_are_filtered_out_do_not_leak_into_the_counts():
    report = counted("Wavefronts", "rival_queues", options=["--kernels", "alpha"])
    assert_own_wavefronts(report.details, 50)


def test_kernels_that_need_each_other_run_together_uncounted():
    report = counted("Wavefronts", "cooperating_kernels")
    assert report.readings == [{}, {}, {"Wavefronts": 7}]
    assert "they ran together, and were not counted" in report.only("counter-unavailable")


def test_a_destroyed_queue_gives_up_its_turn():
    kernels = sorted(counted("Wavefronts", "abandoned_kernel").details.kernels)
    assert kernels == [(1, {}), (2, {"Wavefronts": 2}), (3, {"Wavefronts": 3})]


def test_a_kill_keeps_the_counts_of_what_had_finished():
    report = counted("Wavefronts", "dispatches", 50, 1024, "kill", "poll", status=137)
    assert_own_wavefronts(report.details, 50)


def test_the_program_s_own_times_are_the_kernel_s_alone():
    report = counted("basic", "every_command")
    assert_agrees_with_program(report, report.done.stdout)
    report.only()


def test_opencl_kernels_on_hsa_are_counted():
    env = stand_in(**STUB, **WITH_LIBRARY, STUB_ON_HSA=DIRECTORY / "libunder_opencl.so")
    report = profile(SCENARIOS, "bursts", options=["--counters", "Wavefronts"], env=env)
    assert report["commands"]["matched"] == 100
    assert [readings for _, readings in Details().kernels] == [{"Wavefronts": 1}] * 100
    report.only()


@pytest.mark.uninstrumented
def test_a_hip_program_is_counted_and_its_code_is_kept():
    options = ["--counters", "Wavefronts", "--code"]
    profile(hip_program(), options=options, env=stand_in(**WITH_LIBRARY)).only()
    details = Details()
    assert_own_wavefronts(details, 5)
    (own,) = [code for code in details.code if b"saxpy" in code]
    assert own.startswith(b"\x7fELF")
    assert own in hip_program().read_bytes()
