"""Writes small inputs that reach most of a fuzz target. Usage: seeds.py TARGET DIRECTORY"""

import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from python_seeds import python_memory

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS))

from crafted_host import training_sources  # noqa: E402

import crafted as c  # noqa: E402

TRACE = b"""=====ocl API Trace Output=====
7
1
CL_SUCCESS = clGetEventInfo ( 0x1 /*3 consecutive calls*/ )
=====ocl Timestamp Output=====
7
3
1 clGetEventInfo 1 2
66 clEnqueueNDRangeKernel 1 2 4592 K 1 2 3 4 0 0x1 0 0x2 %s0x3 k {1} {1}
52 clEnqueueReadBuffer 1 2 4595 R 1 2 3 4 0 0x1 0 0x2 64
=====hsa API Trace Output=====
7
1
0 = hsa_amd_memory_async_copy ( a;b;c;d;size=5;e )
=====hsa Timestamp Output=====
7
2
1 hsa_amd_memory_async_copy 1 2 3 4
2 hsa_amd_profiling_convert_tick_to_system_domain5 6
=====hsa Kernel Timestamp Output=====
1
k 0x0 1 2 gfx906 {1} 0 0 HSA_PACKET_TYPE_KERNEL_DISPATCH
""" % (b"d" * 32)

COUNTER_TABLE = b"""chips gfx900 gfx906
block SQ 6 2 1 1
event SQ_WAVES waves 4 4: Launched
event SQ_CYCLES cycles - 5: Spent
derived Busy % occupancy: In use
formula: 100 * (SQ_CYCLES - 1) / (peak(SQ_WAVES) + compute_units * waves_per_unit)
derived Read KiB read: Fetched
formula gfx906: SQ_WAVES / 16
never-zero SQ_WAVES
every-pass SQ_CYCLES
basic: Busy, Read
"""


def busy(**header):
    source = c.Source(kernels=("alpha", "_Z4axpyIfEvPT_.kd"), **header)
    source.describe(
        (c.SETTING, "counters", "basic"),
        (c.NOTE, "markers", "nvtx"),
        (c.THREAD, 100, "main"),
        (c.MODULE, 1, 1, "file", 100),
        (c.DEVICE, 1, 1, "gpu", "vendor", "1", "gpu", "uuid", "0:1", 60, 1 << 30, "sm_90"),
        (c.KERNEL, 1, "alpha", 1, 32, 16, 64, 0, 0),
        (c.LIBRARY, 1, "gone.so", "ab"),
        (c.STACK, 1, "1+10 2+20"),
        (c.CODE, 7, 0, 4, 0, "code"),
        (c.COUNTER_NAME, 1, "read", "bytes", 1, 32),
    )
    source.record(
        [
            (c.RANGE, 900, 9000, "step", c.NESTED, 100),
            *source.launch(1000, 2000, 3000, stack=1, readings={1: 2.5}),
            *source.launch(1100, 2500, 4000, kernel=2),
            *source.launch(1200, 7000, 100, kind=2, bytes=4096, queue=2),
            *source.launch(1300, 8000, 100, status=-5),
            *source.launch(1400, 9000, 100)[:2],
            c.plain_call(1500, 10, 1, 3, 1, 1 << 40, "text", 7, 1, 2, status=-1),
            (c.BUILD, 1600, 50, 1, 1, 3, "-O2", "error"),
            (c.ALLOCATION, 1700, 0, 0, 0, 1 << 40, 64, 64),
            (c.RANGE, 1800, 0, "mark", c.MARK, 100),
            (c.RANGE, 1900, 500, "free", c.FREE, 100),
        ],
        open_call=(c.FIRST_CALL + 1, 9500),
    )
    return source


def with_holes():
    """The records that format 1.1 added."""
    source = c.Source(minor=1, closed=False)
    source.describe((c.FRAME, 1, None, 0, 16), (c.FRAME, 2, 1, None, None, "f", "a.py", 3))
    source.record(
        [
            (c.PAUSE, 100, 0, 1, 3, 0),
            (c.PAUSE, 100, 400, 1, 3, 1),
            (c.RANGE_BEGIN, 450, 0, 1, "step", c.NESTED),
            *source.launch(500, 600, 100, stack=2),
            *((c.LEFTOVER, 500 + state, 50, 1 + state % 2, state) for state in range(4)),
            (c.OTHER_SIGNAL, 510, 0, 16),
            *source.launch(800, 900, 100, queue=2),
            (c.DEPENDENCY, 800, 0, 2, 16, 32),
            (c.WAIT, 850, 200, None, None, 16),
            (c.SAMPLE, 900, 10, 100, 2, 1),
            (c.PAUSE, 1100, 0, 2, 0, 0),
        ]
    )
    return source


def with_symbols():
    """In a source's own records, and in a merged file's chunk."""
    source = c.Source(minor=1)
    symbols = [
        (c.SYMBOL, 1, 16, 0, 2, 7, "ab gone.so", None, "_Z1fv", None, "a.c"),
        (c.SYMBOL, 2, 16, 1, 2, 9, None, 1, "g", None, None, 1),
        (c.SYMBOL, 3, 32, 0, 1, None, None, 1, None, 2),
    ]
    frames = [(c.FRAME, 1, None, 1, 32), (c.FRAME, 2, 1, 1, 16)]
    source.describe((c.LIBRARY, 1, "gone.so", "ab"), *frames, *symbols[:2])
    source.record(source.launch(500, 600, 100, stack=2))
    source.add_chunk(c.SYMBOL_CHUNK, c.encode((kind, 0, 0, *rest) for kind, *rest in symbols))
    return source


def totals_only():
    source = c.Source(reduced=True, closed=False, rank=0, ranks=2)
    source.describe(
        *((c.ROW, table, "alpha", 1, 1, 2, 30, 10, 20, 0, 0, 0, *[8] * 14) for table in (1, 2, 0)),
        (c.BUCKET, 10, 1),
        (c.BUCKET, 20, 1),
        *((c.EXAMPLE, role, 1, 1, 100, 50, 1, 5, "text", "log", 1, 1, 8) for role in range(6)),
        (c.BUSY, 1, 2, 30),
        (c.COUNTS, *[2] * 19),
    )
    return source


def long_run():
    """Enough for a digest, and for columns when it is merged."""
    source = c.Source()
    calls = [c.plain_call(100 * at, 20, at) for at in range(300)]
    source.record([*calls[:99], *source.launch(9950, 9960, 10), *calls[99:]])
    return source


def launcher():
    source = c.Source(pid=99, collector="launcher")
    source.describe((c.EXIT, 100, 1, 11, 0), (c.DIAGNOSIS, "no-device", "said", "do", "one\ntwo"))
    return source


def ordinary_results():
    return {
        "closed": bytes(busy()),
        "crashed": c.merged_file(launcher(), busy(closed=False)),
        "twins": c.merged_file(busy(), busy(collector="hsa")),
        "hosts": c.merged_file(busy(rank=0, ranks=3), busy(host="other", rank=1, ranks=3)),
        "idle": c.merged_file(launcher(), c.Source()),
        "totals": c.merged_file(totals_only()),
        "records": busy().chunks[-1][128:].rstrip(b"\0"),
        "long": bytes(long_run()),
        "symbols": c.merged_file(with_symbols()),
        "samples": c.merged_file(*training_sources()),
        "holes": bytes(with_holes()),
    }


def results(rounds=10):
    """Changing bytes seldom turns a short number into a long one, so some seeds have extremes."""
    seeds, chance, encode = ordinary_results(), random.Random(0), c.encode
    extremes = [0, 1, 1 << 31, 1 << 32, (1 << 60) - 1, (1 << 63) - 1, 1 << 63, 2**64 - 1, c.UNKNOWN]

    def disturbed(record):
        kind, start, *rest = record
        start = chance.choice([-(1 << 61), -1, 1 << 61]) if chance.random() < 0.03 else start
        return (
            kind,
            start,
            *(chance.choice(extremes) if chance.random() < 0.05 else v for v in rest),
        )

    with mock.patch.object(c, "encode", lambda records: encode(map(disturbed, records))):
        for number in range(rounds):
            seeds |= {f"{name}-{number}": seed for name, seed in ordinary_results().items()}
    return seeds


def compiled(*flags):
    small = ["-nostartfiles", "-Wl,-z,noseparate-code,-z,norelro", "-fPIC"]
    with tempfile.TemporaryDirectory() as directory:
        output = Path(directory, "output")
        program = b'int puts(const char *); void _start(void) { puts(""); }'
        subprocess.run(["cc", "-xc", "-", "-o", output, *small, *flags], input=program, check=True)
        return output.read_bytes()


def unwind_tables():
    """Each is an index and its entries, followed by the code that they describe."""
    functions = {
        "plain": "void _start(void) { f(0); f(0); }",
        "array": "void _start(int n) { char a[n]; f(a); }",
        "early": "int _start(int n) { if (f(0)) return f(0) + n; return f(0) * n; }",
        "realigned": "void _start(int n) { _Alignas(64) char a[8], b[n]; f(a); f(b); }",
    }
    layout = "SECTIONS { .eh_frame_hdr : { *(.eh_frame_hdr) } .eh_frame : { *(.eh_frame) } }"
    seeds = {}
    with tempfile.TemporaryDirectory() as directory:
        script, linked, image = (Path(directory, name) for name in ("script", "linked", "image"))
        script.write_text(layout)
        flags = ["-nostdlib", "-static", "-Wl,--eh-frame-hdr,--build-id=none", f"-T{script}"]
        for name, function in functions.items():
            source = f"__attribute__((weak)) int f(char *a) {{ return !a; }} {function}".encode()
            for level in ("-O0", "-O2"):
                command = ["cc", "-xc", "-", "-w", level, "-o", linked, *flags]
                subprocess.run(command, input=source, check=True)
                subprocess.run(["objcopy", "-Obinary", linked, image], check=True)
                seeds[name + level] = image.read_bytes()
    return seeds


def windows_program():
    """With one section, which holds a table of one import."""
    header = b"PE\0\0" + struct.pack("<HH12xHHH118xI", 0x8664, 1, 124, 0, 0x20B, 0x1000)
    section = struct.pack("<8xIIII16x", 64, 0x1000, 64, 64 + len(header) + 40)
    imports = struct.pack("<12xI24x", 0x1000 + 40) + b"OpenCL.dll\0"
    return struct.pack("<2s58xI", b"MZ", 64) + header + section + imports


def user_files():
    settings = (TESTS.parent / "config/gputap.conf").read_bytes()
    return {
        "settings": b"\n".join(re.findall(rb"(?m)^#? *([a-z-]+ =.*)", settings)),
        "system": (TESTS.parent / "config/system.conf").read_bytes(),
        "list": "\ufeff# comment\r\n gemm*\xa0\r\na\\,b\n".encode(),
        "rules": b"Step + 10 %, run+1.5s launches+0;bytes+1 MiB,waits+.5%,",
        "what-if": b" gemm<a=b> = 2.5 X",
        "devices": b"# comment\ngfx900 gfx906,32 64,4,10,16384,256,800,16,8,16,0 64,512,1024,1\n",
        "sheet": b'"Pairs";simds;architectures\r;4.0;"gfx906"\r',
        "repeats": b'kernels = ["a<b,c>", d] # e\nkernels = f;g\noutput = ~/$A\nlog=1\nlog=no',
        "variables": b'export A = "x\\"y" # z\r\nset B=1\nC\n',
        "occupancy": b"# ListSeparator=;\nThread ID,Kernel Name,Kernel occupancy\n"
        b"1;a&comma;b;5\n1;c;-1\n",
        "keyed": b"KernelName='k'\nOccupancy = 80\n",
        "trace": TRACE,
        "counters": COUNTER_TABLE,
        "syscall": b"202 0x1000 0x80 0x0 0x0 0x0 0x0 0x7ffd1000 0x7f001000\n",
        "status": b"Name:\ta\nTgid:\t7\nPid:\t8\nPPid:\t6\nNStgid:\t7\t1\nNSpid:\t8\t2\n",
        "maps": b"1000-2000 r-xp 00001000 fe:00 12   /lib/a b.so (deleted)",
        "windows-program": windows_program(),
        "windows-line": rb""""C:\a b\p" a\\\"b "c ""d" [!a-c[:digit:]]*?""",
        "unwind-codes": bytes([0x21, 5, 2, 0, 5, 0x54, 6, 0]) + bytes(12),
        "script": b"#!/bin/sh\r\n",
        "descriptor": b"gfx90a" + bytes(70),
        "object": compiled("-c"),
        "library": compiled("-shared"),
        "program": compiled("-s", "-Wl,-rpath,lib,--disable-new-dtags"),
    }


if __name__ == "__main__":
    for name, content in {
        "python_memory": python_memory,
        "results": results,
        "unwind_tables": unwind_tables,
        "user_files": user_files,
    }[sys.argv[1]]().items():
        Path(sys.argv[2], name).write_bytes(content)
