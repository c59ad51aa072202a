"""Merging, damaged files, limits, and files written by earlier releases."""

import functools
import json
import operator
import random
import struct
from pathlib import Path

import pytest

import crafted
from crafted import crc32c
from harness import (
    GPUTAP,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    by_variable,
    events,
    execute,
    gputap,
    result_files,
    scenario,
    script,
)

SAMPLES = SOURCE / "tests/samples"


def record(out, *arguments):
    execute(SCENARIOS, *arguments, env={**STUB, **by_variable(out)})
    return result_files(out)[0]


def merged(name, *inputs):
    gputap("merge", *inputs, "-o", name)
    return Path(name).read_bytes()


def chunks(data):
    """(offset, kind, committed bytes) for each, as docs/format.md lays them out."""
    offset = 4096
    while offset < len(data):
        size, kind = struct.unpack_from("<IH", data, offset + 8)
        yield offset, kind, struct.unpack_from("<I", data, offset + 64)[0]
        offset += size


def flipped(data, offset):
    return data[:offset] + bytes([data[offset] ^ 0x55]) + data[offset + 1 :]


def test_a_merged_file_reads_as_its_directory_with_its_diagnoses():
    report = scenario("stuck", "segv", status=139)
    assert len(merged("all.gtap", "out")) < result_files()[0].stat().st_size
    assert Report("all.gtap") == report
    assert gputap("events", "all.gtap").stdout == gputap("events", "out").stdout


def test_a_merge_of_merges_equals_one_merge_and_repeats_count_once():
    a, b, c = (record(out, "kernels", count) for out, count in (("a", 1), ("b", 2), ("c", 4)))
    merged("ab.gtap", b, a)
    merged("bc.gtap", "c", b)
    assert merged("nested.gtap", "bc.gtap", "ab.gtap", c, c) == merged("flat.gtap", a, b, c)
    assert Report("nested.gtap", a, "flat.gtap").kernels == {"alpha": 7}


def test_an_intact_copy_wins_over_a_cut_one():
    whole = record("out", "calls", 20000)
    script("cut.gtap", whole.read_bytes()[:90001])
    assert merged("both.gtap", "cut.gtap", whole) == merged("one.gtap", whole)


def test_a_cut_file_is_named_and_its_whole_records_are_used():
    data = record("out", "calls", 20000).read_bytes()
    other = record("other", "kernels", 3)
    counts = []
    for length in range(60001, len(data), len(data) // 12):
        report = Report(script("cut.gtap", data[:length]), other)
        assert "cut.gtap is cut short" in report.only("file-damaged")
        assert report.kernels == {"alpha": 3, "beta": 1}
        counts.append(report.calls["clSetKernelArg"])
    assert counts == sorted(counts)
    assert len(set(counts)) >= 8


def test_a_file_cut_at_any_byte_yields_every_whole_record_before_the_cut():
    calls = [crafted.plain_call(at, at, at << at, None, 1, None, "text") for at in range(12)]
    wanted = {}
    for lost in range(1, 450):
        source = crafted.Source(pid=lost)
        ends = []
        for part in (calls[:6], calls[6:]):
            start = len(bytes(source)) + 128
            source.add_chunk(crafted.EVENT_CHUNK, crafted.encode(part))
            ends += [start + len(crafted.encode(part[: at + 1])) for at in range(6)]
        data = bytes(source)[:-lost]
        source.save().write_bytes(data)
        wanted[lost] = [at for at, end in enumerate(ends) if end <= len(data)]
    assert {len(each) for each in wanted.values()} >= set(range(12))
    found = {pid: [] for pid in wanted}
    for call in events("call"):
        found[call["pid"]].append(call["start_ns"])
    assert found == wanted
    assert f"{len(wanted) - 20} more files are damaged" in str(Report("out")["diagnoses"])


def test_damage_is_still_told_after_a_merge():
    cut = script("cut.gtap", record("out", "calls", 20000).read_bytes()[:90001])
    assert "[file-damaged]" in gputap("merge", cut, "-o", "all.gtap").stderr
    assert Report("all.gtap").calls == Report(cut).calls
    Report("all.gtap").only("file-damaged")


@pytest.mark.parametrize("into_chunk", [20, 300])
def test_a_corrupt_chunk_costs_only_itself(into_chunk):
    data = record("out", "calls", 20000).read_bytes()
    offset, _, committed = list(chunks(data))[4]
    report = Report(script("bad.gtap", flipped(data, offset + into_chunk)))
    assert 0 < 20004 - report.calls["clSetKernelArg"] <= committed / 4
    assert "1 of the" in report.only("file-damaged")


def test_damaged_metadata_costs_names_and_not_counts():
    whole = record("out", "kernels", 5)
    report = Report(script("bad.gtap", flipped(whole.read_bytes(), 4096 + 500)))
    assert report.kernels == {"(unknown kernel)": 5}
    assert report.calls == {"(unknown function)": sum(Report(whole).calls.values())}
    report.only("file-damaged")


def test_any_changed_byte_of_a_merged_file_is_noticed_or_harmless():
    data = merged("all.gtap", record("out", "bursts"))
    reference = Report("all.gtap")
    after_headers = range(64 + 512, len(data))
    for offset in random.Random(1).sample(after_headers, 25):
        report = Report(script("bad.gtap", flipped(data, offset)))
        assert "file-damaged" in report.codes or report == reference


def test_noise_in_an_unsealed_file_never_crashes_the_reader():
    execute(SCENARIOS, "kernels", 50, "finish", "_exit", env={**STUB, **by_variable()})
    data = result_files()[0].read_bytes()
    live = [range(320, 400)] + [
        range(offset + 64, offset + 128 + used) for offset, _, used in chunks(data)
    ]
    chance = random.Random(2)
    for _ in range(40):
        noisy = bytearray(data)
        for _ in range(8):
            noisy[chance.choice(chance.choice(live))] = chance.randrange(256)
        Report(script("noisy.gtap", bytes(noisy)))
        gputap("events", "noisy.gtap")


def test_files_that_cannot_be_read_get_a_clear_message():
    data = record("out", "kernels", 1).read_bytes()
    cases = {
        "is empty": b"",
        "is not a gputap result file": b"name,count\n",
        "has a cut or damaged header": data[:100],
        "has format version 2.0, and this gputap reads 1.x": data[:8] + b"\2\0\0\0" + data[12:],
    }
    for said, content in cases.items():
        assert f"odd.gtap {said}" in gputap("report", script("odd.gtap", content), status=1).stderr
    assert "No such file" in gputap("report", "nowhere", status=1).stderr
    script("out/stray.gtap", "")
    assert "stray.gtap is empty" in Report("out").only("file-damaged")


def test_a_newer_minor_version_with_unknown_records_is_read():
    whole = record("out", "kernels", 5)
    data = bytearray(whole.read_bytes())
    struct.pack_into("<H", data, 10, 9)
    struct.pack_into("<I", data, 12, crc32c(data[:12] + data[16:320]))
    for offset, kind, committed in list(chunks(data)):
        unknown = bytes([31 if kind == 1 else 47, 0, 0, 0b11, 5, 0xD0, 2]) + b"hi"
        data[offset + 128 + committed : offset + 128 + committed + len(unknown)] = unknown
        struct.pack_into("<I", data, offset + 64, committed + len(unknown))
    assert Report(script("newer.gtap", bytes(data))) == Report(whole)


def repeated(kind, record, count, **header):
    source = crafted.Source(**header)
    for done in range(0, count, 250_000):
        again = crafted.encode([record, record])[len(crafted.encode([record])) :]
        payload = crafted.encode([record]) + again * (min(count - done, 250_000) - 1)
        source.add_chunk(kind, payload)
    return source


def described_in_runs(kind, **header):
    """A zstd frame of run-length blocks, in which every byte is the record's type."""
    source = crafted.Source(**header)
    block = (100_000 << 3 | 2 | 1).to_bytes(3, "little") + bytes([kind])
    chunk = crafted.REDUCED_CHUNK if header else crafted.METADATA_CHUNK
    for _ in range(400):
        frame = b"\x28\xb5\x2f\xfd\0\x38" + block
        padding = b"\x50\x2a\x4d\x18" + struct.pack("<I", 1000) + bytes(1000)
        source.add_chunk(chunk, frame + padding, expands_to=100_000)
    return source


def runs_compressed(blocks, chunks):
    """A zstd frame of run-length blocks. Six bytes of 33 are a command's record."""
    size = 100_000
    run = [
        (size << 3 | 2 | (at == blocks - 1)).to_bytes(3, "little") + b"!" for at in range(blocks)
    ]
    source = crafted.Source()
    for _ in range(chunks):
        source.add_chunk(
            crafted.EVENT_CHUNK, b"\x28\xb5\x2f\xfd\0\x38" + b"".join(run), expands_to=size * blocks
        )
    return source


def crowded_chunk():
    source = crafted.Source()
    source.add_chunk(crafted.EVENT_CHUNK, bytes([crafted.FIRST_CALL, 0, 0, 0]) * 300_001)
    return source


def large_tables():
    sources = [crafted.Source(pid) for pid in range(1, 500)]
    for source in sources:
        source.describe((crafted.FUNCTION, 16_383, f"function {source.pid}"))
    return crafted.merged_file(*sources)


PAST_LIMITS = {
    "expansion": ("100 times its size", lambda: runs_compressed(160, 1000)),
    "records": ("300,000 records in one chunk", crowded_chunk),
    "functions": ("MiB of memory", large_tables),
    "kernels": ("MiB of memory", lambda: described_in_runs(crafted.KERNEL)),
    "threads": ("MiB of memory", lambda: described_in_runs(crafted.THREAD)),
    "arguments": ("MiB of memory", lambda: described_in_runs(crafted.ARGUMENT)),
    "devices": ("MiB of memory", lambda: described_in_runs(crafted.DEVICE)),
    "rows": ("MiB of memory", lambda: described_in_runs(crafted.ROW, reduced=True)),
}


def capped(*arguments, **options):
    return execute("prlimit", f"--data={256 << 20}", GPUTAP, *arguments, **options)


@pytest.mark.uninstrumented
@pytest.mark.parametrize("case", PAST_LIMITS)
def test_input_past_a_limit_is_refused_in_little_memory(case):
    limit, make = PAST_LIMITS[case]
    script("big.gtap", bytes(make()))
    for command in (["report"], ["merge", "--totals", "-o", "merged.gtap"], ["diff", "big.gtap"]):
        done = capped(*command, "big.gtap", status=2 if "diff" in command else 1)
        assert "big.gtap is past gputap's limit of" in done.stderr
        assert limit in done.stderr
        assert not done.stdout
    assert [path.name for path in Path().iterdir()] == ["big.gtap"]


def test_merge_never_packs_a_file_past_the_limit():
    source = repeated(crafted.EVENT_CHUNK, (crafted.FIRST_CALL, 0, 0, 0), 2_000_000)
    assert len(merged("all.gtap", source.save())) < len(bytes(source)) / 90
    assert Report("all.gtap").calls == {"launch": 2_000_000}


def test_input_at_a_limit_is_read():
    assert Report(runs_compressed(3, 1).save())["commands"]["submitted"]


@pytest.mark.uninstrumented
def test_a_trace_may_have_any_number_of_threads():
    source = crafted.Source()
    call, switch = bytes([crafted.FIRST_CALL, 0, 0, 0]), bytes([crafted.THREAD, 0, 0, 1])
    named = (switch + crafted.encode_value(thread) for thread in range(1, 250_001))
    for _ in range(2):
        source.add_chunk(crafted.EVENT_CHUNK, b"".join(next(named) + call for _ in range(125_000)))
    capped("export", source.save(), "--format", "chrome", "-o", "trace")
    assert Path("trace").read_bytes().count(b'"thread_name"') == 250_000
    assert Report("out").calls == {"launch": 250_000}


def test_names_that_would_overwhelm_the_demangler_stay_mangled():
    def doubling(times):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        return "_Z1f1aIiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits[:times])

    too_long = [doubling(36), doubling(14)]
    too_deep = ["_Z1f" + "P" * 65_000 + "1aIiE" * 50, "_Z1fIiEv" + "1aIRT_E" * 1100]
    silently_endless = ["_ZN1acv" + "T_I" * 40 + "i" + "E" * 41, "_RNvMINvC1a1bFGZZZZZZZZZ_EuEu1f"]
    hopeless = [*too_long, *too_deep, *silently_endless]
    source = crafted.Source(kernels=[*hopeless, doubling(1), "_Z3000" + "x" * 3000 + "i"])
    source.record([each for at in range(1, 9) for each in source.launch(0, 10, 10, kernel=at)])
    small_stack = ["prlimit", f"--stack={1 << 20}", GPUTAP]
    report = json.loads(execute(*small_stack, "report", "--format", "json", source.save()).stdout)
    assert {kernel["name"] for kernel in report["kernels"]} == {
        *hopeless,
        "f(a<int>, a<a<int>, a<int> >)",
        "x" * 3000 + "(int)",
    }


def test_a_text_past_the_format_s_limit_is_damage():
    for length, codes in ((65_536, []), (65_537, ["file-damaged"])):
        source = crafted.Source(kernels=["x" * length])
        source.record(source.launch(0, 10, 10))
        report = Report(source.save())
        assert list(report.kernels) == ["(unknown kernel)" if codes else "x" * length]
        assert report.codes == codes


def contains(actual, expected):
    """Later releases may add fields, reword diagnoses, and improve the model."""
    if isinstance(expected, dict):
        kept = expected.keys() - {"message", "remedy", "evidence", "findings", "critical_path"}
        return all(contains(actual[key], expected[key]) for key in kept)
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(contains, actual, expected))
    return actual == expected


# Figures that were wrong in the report which was released with the sample.
CORRECTED = {
    # Calls in close succession count as one, also across threads and chunks.
    "1.0/columns-code-stacks": {("time", "idle_without_calls_ns"): 223163},
    # A step begins with the first command of its turn, even if that comes several times in it.
    "1.0/counters": {
        ("steps",): {"source": "4 commands from alpha on", "count": 10, "median_ns": 3858432}
    },
    "1.1/lines": {
        ("steps",): {"source": "202 commands from diffuse on", "count": 5, "median_ns": 42860544}
    },
    # One kernel and a wait make a step.
    "1.1/leftovers": {("steps",): {"commands": 1, "count": 5}},
    # A launch was filtered out at an unknown time.
    "1.0/cuda": {("devices", 0, "busy_share"): None},
    # Commands that were overwritten ran during its first calls.
    "1.0/flight-recorder": {
        ("time", "idle_ns"): 9920234,
        ("time", "idle_without_calls_ns"): 4453886,
        ("steps",): {"commands": 100, "count": 46},  # it waits after every 100 launches
    },
    # The time between runs is no part of any.
    "1.0/merged": {("active_ns",): 27371675, ("devices", 0, "busy_share"): 0.179171},
    # Its HSA file knows the compute units that its OpenCL file does not.
    "1.0/totals": {("active_ns",): 87200079, ("devices", 0, "compute_units"): 60},
    # Its process was killed before the run ended.
    "1.1/merged": {
        ("ranges", 0, f"{figure}_ns"): 7963334
        for figure in ("total", "min", "median", "p99", "max")
    },
}


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("*/*.gtap")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_sample_files_of_every_format_version_open_whole(sample):
    expected = json.loads(sample.with_suffix(".json").read_text())
    for (*way, last), value in CORRECTED.get(f"{sample.parent.name}/{sample.stem}", {}).items():
        functools.reduce(operator.getitem, way, expected)[last] = value
    assert contains(Report(sample), expected)
