"""Each step scores all events logged so far instead of only the new ones, so steps grow ever
slower.

cause: slow-down
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
STEPS, NEW = 140, 1024
score = (
    cl.Program(
        ctx,
        """kernel void score(global const uint *log, global uint *out, int first) {
    int i = first + get_global_id(0); uint x = log[i];
    for (int j = 0; j < 70; j++) x = (x ^ (x >> 11)) * 22695477u + j;
    out[i] = x >> 20; }""",
    )
    .build()
    .score
)
log = cl.Buffer(ctx, mf.READ_ONLY, 4 * STEPS * NEW)
out = cl.Buffer(ctx, mf.WRITE_ONLY, 4 * STEPS * NEW)
count = 0
while count < STEPS * NEW:
    fresh = np.arange(count, count + NEW, dtype=np.uint32)
    cl.enqueue_copy(queue, log, fresh, dst_offset=4 * count)
    count += NEW
    first = 0 if slow else count - NEW  # cause
    score(queue, (count - first,), (64,), log, out, np.int32(first))  # cause
result = np.empty(count, np.uint32)
cl.enqueue_copy(queue, result, out)
print("checksum", int(result.sum()))
