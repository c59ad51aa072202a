"""Merging, damaged files, and files written by earlier releases."""

import json
import random
import struct
from pathlib import Path

import pytest

from harness import (
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    by_variable,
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
        "has format version 2.0, and this gputap reads 1.x": data[:8] + b"\2\0" + data[10:],
    }
    for said, content in cases.items():
        assert f"odd.gtap {said}" in gputap("report", script("odd.gtap", content), status=1).stderr
    assert "No such file" in gputap("report", "nowhere", status=1).stderr
    script("out/stray.gtap", "")
    assert "stray.gtap is empty" in Report("out").only("file-damaged")


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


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


def contains(actual, expected):
    """Later releases may add fields, and reword diagnoses."""
    if isinstance(expected, dict):
        kept = expected.keys() - {"message", "remedy", "evidence", "findings"}
        return all(contains(actual[key], expected[key]) for key in kept)
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(contains, actual, expected))
    return actual == expected


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("*/*.gtap")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_sample_files_of_every_format_version_open_whole(sample):
    assert contains(Report(sample), json.loads(sample.with_suffix(".json").read_text()))
