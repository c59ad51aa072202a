"""Smooths a profile where there is no kernel cache, as in a fresh container. The filters of every
width are built at the start, and one is used; the fix builds only that one.

cause: compiling
library: pyopencl
environment: POCL_KERNEL_CACHE=0 PYOPENCL_NO_CACHE=1
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

POINTS, STEPS, RADIUS = 1 << 20, 400, 4
slow = sys.argv[1] == "slow"

SOURCE = """
kernel void smooth(global const float *in, global float *out) {
  size_t i = get_global_id(0) + RADIUS;
  float sum = 0;
  for (int k = -RADIUS; k <= RADIUS; k++)
    sum += in[i + k];
  out[i] = sum / (2 * RADIUS + 1);
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)


def build(radius):
    return cl.Program(context, SOURCE).build([f"-DRADIUS={radius}"])  # cause


if slow:
    programs = {radius: build(radius) for radius in range(1, 17)}  # cause
    smooth = programs[RADIUS].smooth
else:
    smooth = build(RADIUS).smooth

old = cla.to_device(queue, np.random.default_rng(1).random(POINTS + 2 * RADIUS, np.float32))
new = old.copy()
for _ in range(STEPS):
    smooth(queue, (POINTS,), None, old.data, new.data)
    old, new = new, old
print(f"checksum {old.get().sum(dtype=np.float64):.6g}")
