"""The steps of a random walk get longer by design in a second phase, and a small array is fetched
in each for a log.

cause: none
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
walk = (
    cl.Program(
        ctx,
        """kernel void walk(global uint *s, int moves) {
    int i = get_global_id(0); uint x = s[i];
    for (int j = 0; j < moves; j++) { x ^= x << 13; x ^= x >> 17; x ^= x << 5; }
    s[i] = x; }""",
    )
    .build()
    .walk
)
state = cla.to_device(queue, np.arange(1, 4097, dtype=np.uint32))
trace = []
for phase, steps, moves in (("burn-in", 12, 5000), ("sampling", 18, 7500)):
    for _ in range(steps):
        walk(queue, state.shape, (32,), state.data, np.int32(moves))
        if slow:
            trace.append((phase, int(state.get()[0])))
print("checksum", int(state.get().sum()))
