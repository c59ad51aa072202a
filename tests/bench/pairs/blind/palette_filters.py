"""Start-up builds every filter of a catalogue although the job uses only one.

cause: compiling
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
TEMPLATE = """kernel void apply(global uint *p) {
    int i = get_global_id(0); p[i] = (p[i] * %du + (p[i] >> %d)) & 0xffffff; }"""
CATALOGUE = {f"look{i}": TEMPLATE % (2 * i + 3, i % 7 + 1) for i in range(28)}


def build(name):
    return cl.Program(ctx, CATALOGUE[name]).build()  # cause


if slow:
    programs = {name: build(name) for name in CATALOGUE}  # cause
else:
    programs = {"look5": build("look5")}
apply = programs["look5"].apply
pixels = np.arange(1 << 20, dtype=np.uint32)
buf = cl.Buffer(ctx, mf.COPY_HOST_PTR, hostbuf=pixels)
for _ in range(300):
    apply(queue, pixels.shape, None, buf)
cl.enqueue_copy(queue, pixels, buf)
print("checksum", int(pixels.sum()))
