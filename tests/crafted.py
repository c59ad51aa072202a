"""Writes result files from docs/format.md alone, so tests can say exactly what is in one.

A tick is a nanosecond, and the timeline starts at tick 0. A record is (type, start, duration,
*fields), where a field is a number, a text or None."""

import struct
from pathlib import Path

PROCESS, ARGUMENT, SETTING, FUNCTION, CONSTANT = 1, 2, 3, 4, 5
PLATFORM, DEVICE, QUEUE, MODULE, KERNEL, STACK, CODE, NOTE, EXIT = 7, 8, 10, 11, 12, 13, 14, 15, 16
DIAGNOSIS, LIBRARY, COUNTER_NAME, FRAME, RANGE_BEGIN = 17, 18, 19, 20, 21
THREAD, COMMAND, COMPLETION, BUILD, ALLOCATION, RANGE, READING = 32, 33, 34, 35, 36, 39, 40
ROW, BUCKET, EXAMPLE, BUSY, COUNTS, FIRST_CALL = 41, 42, 43, 44, 45, 48
DEPENDENCY, WAIT, SAMPLE, PAUSE, LEFTOVER, OTHER_SIGNAL = range(22, 28)
SYMBOL, DEVICE_STATE = 30, 47
METADATA_CHUNK, EVENT_CHUNK, REDUCED_CHUNK, SYMBOL_CHUNK = 1, 2, 3, 4
WAITS = 16
BLOCKING_FIELD = 13
MARK, NESTED, FREE = 0, 1, 2
MAP, BARRIER, COMMAND_BUFFER = 8, 12, 13
UNKNOWN = 0xFFF4677461703F3F
WALL_NS = 1_700_000_000 * 10**9
DEVICE_CLOCK = 10**12


def _crc_of_byte(crc):
    for _ in range(8):
        crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc


_CRC_TABLE = [_crc_of_byte(byte) for byte in range(256)]


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = crc >> 8 ^ _CRC_TABLE[(crc ^ byte) & 255]
    return crc ^ 0xFFFFFFFF


def varint(number):
    digits = bytearray()
    while number >= 128:
        digits.append(number & 127 | 128)
        number >>= 7
    return bytes([*digits, number])


def signed(number):
    return 2 * number if number >= 0 else -2 * number - 1


def encode_value(value):
    if isinstance(value, str | bytes):
        text = value.encode(errors="surrogateescape") if isinstance(value, str) else value
        return b"\xd0" + varint(len(text)) + text
    if value < 64:
        return bytes([value])
    length = (value.bit_length() + 7) // 8
    return bytes([0xC0 + length - 1]) + value.to_bytes(length, "little")


def encode(records):
    parts, time, rows = [], 0, {}
    for kind, start, duration, *fields in records:
        row = rows.setdefault(kind, [UNKNOWN] * 32)
        mask, values = 0, []
        for place, given in enumerate(fields + [None] * (32 - len(fields))):
            value = UNKNOWN if given is None else given
            if value != row[place]:
                mask |= 1 << place
                values.append(encode_value(value))
                row[place] = value if isinstance(value, int) else UNKNOWN
        parts += [
            varint(kind),
            varint(signed(start - time)),
            varint(duration),
            varint(mask),
            *values,
        ]
        time = start
    return b"".join(parts)


class Source:
    """One result file. It has one device, queues 1 and 2, and functions `launch` and `plain`."""

    def __init__(self, pid=100, host="node", kernels=("alpha",), **header):
        self.pid, self.host = pid, host
        self.collector = header.get("collector", "opencl")
        self.closed = header.get("closed", True)
        self.reduced = header.get("reduced", False)
        self.id = struct.pack("<QII", pid, crc32c(host.encode()), crc32c(self.collector.encode()))
        self.minor = header.get("minor", 0)
        self.run = header.get("run", "")
        self.began = header.get("began", 0)
        self.threads = header.get("threads", 0)
        self.rank_start = header.get("rank") or 0, header.get("rank_key", 0)
        self.losses = {"dropped": 0, "overwritten": 0}
        self.chunks = []
        self.commands = 0
        self.describe(
            (PROCESS, "/bin/solver", "/", header.get("rank"), header.get("ranks")),
            (ARGUMENT, header.get("program", "solver")),
            (FUNCTION, 0, "launch", "", 8 | 128),
            (FUNCTION, 1, "plain", "n:uint i:int b:bool p:pointer t:text f:flags.F l:uint*3", 0),
            (CONSTANT, "status", 0, "OK"),
            (CONSTANT, "F", 1, "READ"),
            (CONSTANT, "F", 2, "WRITE"),
            (PLATFORM, 1, "platform"),
            (DEVICE, 1, 1, "device", *header.get("device", ())),
            (QUEUE, 1, 1, 1),
            (QUEUE, 2, 2, 1),
            *((KERNEL, number, name) for number, name in enumerate(kernels, 1)),
        )

    def add_chunk(
        self, kind, payload, span=(0, 0), call=(0, 0), thread=0, expands_to=None, at=0, behind_ns=0
    ):
        """With `expands_to`, the payload is a zstd frame of that many bytes. Its times count
        from `at`. `behind_ns` is how far the counter has fallen behind the clock."""
        padding = bytes(-len(payload) % 8)
        codec = int(expands_to is not None)
        size = 128 + len(payload) + (0 if codec else len(padding))
        fixed = struct.pack("<IHHQQQ24x", size, kind, codec, len(self.chunks), at, at + behind_ns)
        committed = expands_to if codec else len(payload)
        live = struct.pack("<IIQqq8xI20x", committed, *call, *(at + time for time in span), thread)
        check = crc32c(self.id + fixed + (live if codec else b""))
        self.chunks.append(b"\x89GTC" + struct.pack("<I", check) + fixed + live + payload + padding)

    def describe(self, *records):
        """These records have no times."""
        payload = encode((kind, 0, 0, *fields) for kind, *fields in records)
        self.add_chunk(REDUCED_CHUNK if self.reduced else METADATA_CHUNK, payload)

    def record(self, records, thread=None, open_call=(0, 0)):
        thread = thread or self.pid
        span = min(each[1] for each in records), max(each[1] + each[2] for each in records)
        payload = encode([(THREAD, span[0], 0, thread), *records])
        self.add_chunk(EVENT_CHUNK, payload, span, open_call, thread)

    def launch(self, enqueued, start, duration, kernel=1, queue=1, thread=None, **more):
        """The call, submission and completion of a command that is placed exactly at `start`."""
        self.commands += 1
        shape = [64, 2, None, more.get("group", 8), 1, None]
        fields = [self.commands, kernel, more.get("kind", 1), 0, more.get("bytes"), queue, *shape]
        fields += [thread or self.pid, 0, None, None, None, more.get("stack"), *[None] * 4]
        times = [signed(more.get("status", 0)), DEVICE_CLOCK + start, duration, start - enqueued]
        readings = [
            (READING, enqueued, 0, number, struct.unpack("<Q", struct.pack("<d", value))[0])
            for number, value in more.get("readings", {}).items()
        ]
        return [
            (FIRST_CALL, enqueued, 5, 0),
            (COMMAND, enqueued, 5, *fields),
            *readings,
            (COMPLETION, enqueued, start + duration - enqueued, *fields, *times),
        ]

    def __bytes__(self):
        body = b"".join(self.chunks)
        signature = b"\x89GTAP\r\n\x1a" + struct.pack("<HH", 1, self.minor)
        key = struct.pack("<16sQQII", self.host.encode(), 1, 1, self.pid, 1)
        clock = struct.pack("<IIQQQ", 8 * self.reduced, 0, 0, self.began, WALL_NS + self.began)
        names = struct.pack(
            "<16s80s72s8x", self.collector.encode(), self.run.encode(), self.host.encode()
        )
        fixed = self.id + key + clock + names + struct.pack("<QQ24x", *self.rank_start)
        counts = (1 << 32, 512 + len(body), len(self.chunks), self.closed)
        live = struct.pack(
            "<4Q8xQ16xQ16x", *counts, self.losses["dropped"], self.losses["overwritten"]
        )
        live += struct.pack("<I20xI76x", len(self.chunks) * self.reduced, self.threads)
        return signature + struct.pack("<I", crc32c(signature + fixed)) + fixed + live + body

    def save(self, directory="out"):
        Path(directory).mkdir(exist_ok=True)
        path = Path(directory, f"{self.collector}-{self.id.hex()}.gtap")
        path.write_bytes(bytes(self))
        return path


def variant(number, name, program, options):
    """The description of a kernel, with what it was built from."""
    return (KERNEL, number, name, *[None] * 6, program, options)


def plain_call(start, duration, *arguments, status=0):
    return (FIRST_CALL + 1, start, duration, signed(status), *arguments)


def merged_file(*sources):
    """With its chunks left uncompressed."""
    body = b"".join(map(bytes, sources))
    signature, rest = b"\x89GTAM\r\n\x1a\1\0\0\0", struct.pack("<Q40x", 64 + len(body))
    return signature + struct.pack("<I", crc32c(signature + rest)) + rest + body
