"""Reads a result file's records from docs/format.md alone, for what no output of gputap shows."""

import io
import struct
from collections import namedtuple

from crafted import UNKNOWN

Chunk = namedtuple("Chunk", "kind moment earliest latest payload")
Record = namedtuple("Record", "type start duration fields")


def chunks_of(path):
    data, offset = path.read_bytes(), 4096
    while offset < len(data):
        size, kind, moment, committed, *times = struct.unpack_from(
            "<8xIH10xQ32xI12xQQ", data, offset
        )
        yield Chunk(kind, moment, *times, data[offset + 128 :][:committed])
        offset += size


def read_varint(stream):
    (byte,) = stream.read(1)
    return byte if byte < 128 else byte - 128 + 128 * read_varint(stream)


def read_value(stream, previous, recent):
    (code,) = stream.read(1)
    if code < 0xC0:
        return code if code < 0x40 else recent[code - 0x40]
    if code == 0xD0:
        return stream.read(read_varint(stream)).decode()
    value = int.from_bytes(stream.read((code & 7) + 1), "little") ^ (previous if code & 8 else 0)
    if value >= 1 << 16:
        recent[value * 0x9E3779B97F4A7C15 % 2**64 >> 57] = value
    return value


def records_in(chunk):
    """An unknown field is None."""
    stream, time, rows, recent = io.BytesIO(chunk.payload), chunk.moment, {}, [0] * 128
    while stream.tell() < len(chunk.payload):
        kind, step, duration, mask = (read_varint(stream) for _ in range(4))
        time += step >> 1 ^ -(step & 1)
        number = kind if kind < 256 else 48 + (kind - 48) % 208
        values = [
            read_value(stream, previous, recent) if mask >> place & 1 else previous
            for place, previous in enumerate(rows.get(number, [UNKNOWN] * 32))
        ]
        rows[number] = [UNKNOWN if isinstance(value, str) else value for value in values]
        yield Record(kind, time, duration, [None if each == UNKNOWN else each for each in values])


def records_of(path, kind):
    return [each for chunk in chunks_of(path) for each in records_in(chunk) if each.type == kind]
