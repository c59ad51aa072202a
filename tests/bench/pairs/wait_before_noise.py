"""Particles diffuse in a rough potential. The host waits for each step before it draws the next
step's noise; without the wait it draws while the device works.

cause: waits
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

PARTICLES, STEPS = 200_000, 400
slow = sys.argv[1] == "slow"

SOURCE = """
kernel void move(global float *position, global const float *noise) {
  size_t i = get_global_id(0);
  float x = position[i];
  position[i] = x - 0.01f * (x + sin(3 * x)) + 0.1f * noise[i];
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
move = cl.Program(context, SOURCE).build().move
positions = np.zeros(PARTICLES, np.float32)
on_device = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=positions)
kicks = cl.Buffer(context, cl.mem_flags.READ_ONLY, positions.nbytes)

rng = np.random.default_rng(1)
for _ in range(STEPS):
    noise = rng.standard_normal(PARTICLES, np.float32)
    cl.enqueue_copy(queue, kicks, noise)
    move(queue, positions.shape, None, on_device, kicks)
    if slow:
        queue.finish()  # cause

cl.enqueue_copy(queue, positions, on_device)
print(f"checksum {positions.var(dtype=np.float64):.5g}")
