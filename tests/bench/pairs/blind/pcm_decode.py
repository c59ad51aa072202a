"""Samples are decoded in a Python loop while the device idles, and each chunk also ends in a cheap
needless finish.

cause: host
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
N = 65536
power = (
    cl.Program(
        ctx,
        """kernel void power(global const int *x, global long *acc) {
    int i = get_global_id(0); acc[i] += (long)x[i] * x[i]; }""",
    )
    .build()
    .power
)


def decode(raw):
    if not slow:
        return np.frombuffer(raw, ">i2").astype(np.int32)
    out = []
    for i in range(0, len(raw), 2):  # cause
        v = raw[i] << 8 | raw[i + 1]  # cause
        out.append(v - 65536 if v > 32767 else v)  # cause
    return np.array(out, np.int32)  # cause


total = np.zeros(N, np.int64)
acc = cl.Buffer(ctx, mf.COPY_HOST_PTR, hostbuf=total)
x = cl.Buffer(ctx, mf.READ_ONLY, 4 * N)
rng = np.random.default_rng(1)
for _ in range(100):
    samples = decode(rng.bytes(2 * N))  # cause
    cl.enqueue_copy(queue, x, samples)
    power(queue, (N,), None, x, acc)
    queue.finish()
cl.enqueue_copy(queue, total, acc)
print("checksum", int(total.sum()))
