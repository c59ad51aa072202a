"""Runs gputap's occupancy calculation, and compares it with clang's for AMD targets."""

import json
import re

from harness import BUILD, SOURCE, execute, script

CALCULATOR = BUILD / "tests/occupancy_calculator"
TABLE = (SOURCE / "config/data/devices.csv").read_text()
ROWS = [line.split(",")[0].split() for line in re.findall(r"(?m)^(?:gfx|sm_).*", TABLE)]
ARCHITECTURES = [name for row in ROWS for name in row]


def lines_of(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def calculate(launches, program=CALCULATOR):
    output = execute(program, input=lines_of(launches)).stdout
    return [json.loads(line) for line in output.splitlines()]


def kernel_source(number, group=64, shared=0, vector=1, scalar=1, accumulators=0):
    """Naming a register as overwritten makes the compiler count all up to it."""
    used = {"v": vector, "s": scalar, "a": accumulators}
    clobbers = ", ".join(f'"{kind}{count - 1}"' for kind, count in used.items() if count)
    memory = f'local char memory[{shared}]; __asm volatile("" :: "v"(memory));' if shared else ""
    return (
        f"__attribute__((reqd_work_group_size({group}, 1, 1))) kernel void k{number}() "
        f'{{ {memory} __asm volatile("" ::: {clobbers}); }}\n'
    )


def compile_kernels(clang, architecture, flags, kernels):
    """Returns what clang says of each kernel, and gputap of the descriptor that clang wrote."""
    source = "".join(kernel_source(number, **each) for number, each in enumerate(kernels))
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={architecture}", "-nogpulib", *flags]
    plain = ["-cl-no-stdinc", "-w", "-O1", "-Rpass-analysis=kernel-resource-usage"]
    remarks = execute(clang, *target, *plain, "-c", script("k.cl", source), "-o", "k.o").stderr
    said = [
        {name: int(value) for name, value in re.findall(r"remark: +(\w+)[^:\n]*: (\d+)", part)}
        for part in remarks.split("Function Name")[1:]
    ]
    dump = execute("readelf", "-x", ".rodata", "k.o").stdout
    digits = "".join(re.findall(r"(?m)^  0x\w+ (.{35})", dump)).replace(" ", "")
    launches = [
        (architecture, kernel["group"], kernel.get("shared", 0), "?", "x" + descriptor)
        for kernel, descriptor in zip(kernels, re.findall(".{128}", digits), strict=True)
    ]
    return zip(kernels, said, calculate(launches), strict=True)


def modes_of(architecture):
    """Flags, the wave size and the number of SIMDs that a group can spread over."""
    if len(architecture) == len("gfx906"):
        return [([], 64, 4)]
    wide, single = "-mwavefrontsize64", "-mcumode"
    return [([], 32, 4), ([wide], 64, 4), ([single], 32, 2), ([wide, single], 64, 2)]


def amd_grid(architecture, wave, stride):
    grid = [{"group": wave, "vector": count} for count in range(1, 257, stride)]
    if architecture not in ("gfx802", "gfx805"):  # these always take 96
        grid += [{"group": wave, "scalar": count} for count in (10, 70, 74, 89, 90, 101)]
    if architecture in ("gfx908", "gfx90a") or architecture.startswith(("gfx94", "gfx95")):
        grid += [
            {"group": wave, "vector": vector, "accumulators": accumulators}
            for vector in (3, 30, 128, 256)
            for accumulators in (16, 61, 128, 256)
        ]
    # Clang does not round shared memory up to what the hardware hands out.
    return grid + [
        {"group": group, "shared": kib * 1024, "vector": vector}
        for group in (20, 64, 100, 192, 256, 448, 1024)
        for kib, vector in ((0, 8), (5, 8), (15, 8), (40, 8), (0, 60), (10, 44))
    ]


def assert_agrees_with_clang(clang, architecture, modes, stride):
    """Clang gives the waves on the fullest SIMD, and lets registers hold part of a group."""
    for flags, wave, simds in modes:
        grid = amd_grid(architecture, wave, stride)
        for kernel, said, ours in compile_kernels(clang, architecture, flags, grid):
            case = (architecture, flags, kernel, said, ours)
            per_group = -(-kernel["group"] // wave)
            ceiling = said["Occupancy"] * simds
            scalars = said.get("SGPRs", said.get("TotalSGPRs"))
            if ours["scalar registers"] and scalars > 80:
                # Nor does it round scalar registers up to 16, as the hardware does.
                ceiling = min(ceiling, 800 // (-(-scalars // 16) * 16) * simds)
            if ours["waves"] == min(ours["group size"], ours["shared memory"]):
                assert ceiling - simds < ours["waves"] <= ceiling, case
            else:
                assert ours["waves"] == ceiling // per_group * per_group, case
            if ours["accumulators"] is not None:
                assert 0 <= ours["accumulators"] - said["AGPRs"] < 8, case
