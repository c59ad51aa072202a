"""Tracks the deposit from a smoking chimney. Particles that have landed are never removed, so every
step carries all of those that were ever released.

cause: slow-down
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

SOURCE = """
kernel void drift(global float2 *p, int first) {
    int i = first + get_global_id(0);
    float2 r = p[i];
    for (int k = 0; k < 8; k++) {
        float2 wind = (float2)(1 + 0.3f * sin(9 * r.y), 0.2f * cos(r.x) - 1);
        r += (r.y > 0 ? 0.01f : 0.0f) * wind;
    }
    p[i] = r;
}
"""
STEPS, PUFF, LIFETIME = 360, 128, 20  # every particle lands within LIFETIME steps
slow = sys.argv[1] == "slow"
ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
drift = cl.Kernel(cl.Program(ctx, SOURCE).build(), "drift")
rng = np.random.default_rng(4)
particles = cla.zeros(queue, (STEPS * PUFF, 2), np.float32)

deposit = []
for step in range(STEPS):
    released = (step + 1) * PUFF
    particles[released - PUFF : released].set(rng.uniform(0.5, 1, (PUFF, 2)).astype(np.float32))
    if slow:
        first = 0  # cause
    else:
        first = max(0, released - LIFETIME * PUFF)
    drift(queue, (released - first,), (64,), particles.data, np.int32(first))  # cause
    if step % 60 == 59:
        position = particles[:released].get()
        deposit.append(position[position[:, 1] <= 0, 0].mean(dtype=np.float64))
print(f"checksum {sum(deposit):.5f}")
