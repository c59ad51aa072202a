"""Has Holistic Trace Analysis read exports, and writes jobs for it."""

import json

from crafted_cuda import MS, NCCL_KERNEL, US, Process

import crafted
from harness import SOURCE, VENV_PYTHON, execute

KERNELS = ("tiny", "roadmap_Sync", NCCL_KERNEL, "cross_device_reduce_1stage", "gemm")
TINY, MISNAMED, NCCL, ALL_REDUCE, GEMM = range(1, 6)
STEPS, STEP_NS = 6, 1000 * US


def read_with_hta(*directories, flags=(), env=None):
    done = execute(VENV_PYTHON, SOURCE / "tests/read_with_hta.py", *flags, *directories, env=env)
    return json.loads(done.stdout.splitlines()[-1])


def write_rank(rank):
    """Each step has 200 tiny kernels with no gap, half of which are one graph; then a copy; then
    two communication kernels, of which a gemm hides 50 µs; and then the host waits."""
    source = crafted.Source(100 + rank, kernels=KERNELS, minor=1, rank=rank, ranks=2)
    source.describe((crafted.FUNCTION, 2, "finish", "", crafted.WAITS))
    for step in range(STEPS):
        now = (step + 1) * STEP_NS + 333
        records = [
            (crafted.RANGE, now - 2 * US, STEP_NS - 9 * US, "step", crafted.NESTED, source.pid),
            (crafted.RANGE, now - US, 12 * US, "ProfilerStep", crafted.NESTED, source.pid),
        ]
        for at in range(200):
            start = now + 30 * US + at // 2 * 1730 + at % 2 * 330
            launch = source.launch(
                now + min(at, 100) * 100, start, (330, 1400)[at % 2], (TINY, MISNAMED)[at % 2]
            )
            records += launch[at > 100 :]
        records += source.launch(now + 20 * US, now + 300 * US, 10 * US, kind=2, bytes=50_000)
        records += source.launch(now + 22 * US, now + 400 * US, 150 * US, NCCL, queue=2)
        records += source.launch(now + 24 * US, now + 550 * US, 50 * US, ALL_REDUCE, queue=2)
        records += source.launch(now + 26 * US, now + 550 * US, (rank + 1) * 100 * US, GEMM)
        records.append((crafted.FIRST_CALL + 2, now + 28 * US, 800 * US, 0))
        source.record(records)
    source.record(source.launch(9 * STEP_NS, 9 * STEP_NS + US, 7 * US, GEMM))
    return source.save()


def write_job():
    for rank in range(2):
        write_rank(rank)


def write_late_rank():
    """Three ranks with PyTorch's and NCCL's ranges, of which rank 1 computes for longer."""
    for rank in range(3):
        process, extra = Process(100 + rank, rank=rank, ranks=3), MS * (rank == 1)
        for step in range(5):
            with process.range("step"):
                with process.range("forward"), process.range(f"aten::linear, op_id = {step}"):
                    for name, ns in (("a", 3000), ("b", 4000), ("c", 5000 + extra)):
                        process.launch(name, ns)
                process.call("AllReduce", 2 * MS - extra, comm=1, size=4)
            process.end_chunk()
        process.save()
