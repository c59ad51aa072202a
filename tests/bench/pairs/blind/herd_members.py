"""Each member of an ensemble gets its own tiny launch in every time step, though one launch could
cover them all.

cause: launches
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
MEMBERS, CELLS = 300, 32
grow = (
    cl.Program(
        ctx,
        """kernel void grow(global int *pop, int first, int day) {
    int i = first + get_global_id(0); pop[i] = (pop[i] * 3 + day) % 10007; }""",
    )
    .build()
    .grow
)
grow.set_scalar_arg_dtypes([None, np.int32, np.int32])
host = np.arange(MEMBERS * CELLS, dtype=np.int32)
pop = cl.Buffer(ctx, mf.COPY_HOST_PTR, hostbuf=host)


def advance(day):
    if not slow:
        return [grow(queue, host.shape, (CELLS,), pop, 0, day)]
    return [
        grow(queue, (CELLS,), (CELLS,), pop, m * CELLS, day)  # cause
        for m in range(MEMBERS)
    ]


for day in range(450):
    advance(day)[-1].wait()
cl.enqueue_copy(queue, host, pop)
print("checksum", int(host.sum()))
