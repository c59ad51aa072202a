"""Sensor records are uploaded one at a time, and the small input buffer is also made again for
each sweep.

cause: transfers
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
SENSORS = 500
fuse = (
    cl.Program(
        ctx,
        """kernel void fuse(global const int4 *r, global int *state) {
    int i = get_global_id(0); int4 v = r[i]; state[i] = state[i] / 2 + v.x * v.y + v.z - v.w; }""",
    )
    .build()
    .fuse
)


class Station:
    def __init__(self):
        self.host = np.zeros(SENSORS, np.int32)
        self.state = cl.Buffer(ctx, mf.COPY_HOST_PTR, hostbuf=self.host)

    def sweep(self, records):
        buf = cl.Buffer(ctx, mf.READ_ONLY, records.nbytes)
        if slow:
            for i, record in enumerate(records):  # cause
                cl.enqueue_copy(queue, buf, record, dst_offset=16 * i)  # cause
        else:
            cl.enqueue_copy(queue, buf, records)
        fuse(queue, (SENSORS,), None, buf, self.state)


station = Station()
for records in np.random.default_rng(2).integers(0, 100, (100, SENSORS, 4), np.int32):
    station.sweep(records)
cl.enqueue_copy(queue, station.host, station.state)
print("checksum", int(station.host.sum()))
