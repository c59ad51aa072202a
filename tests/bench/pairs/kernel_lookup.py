"""Swings many pendulums. In PyOpenCL each `program.name` makes a new kernel object; the fix looks
the kernel up once.

cause: objects
library: pyopencl
"""

import sys
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

PENDULUMS, STEPS = 2048, 20000
slow = sys.argv[1] == "slow"
warnings.simplefilter("ignore")

SOURCE = """
kernel void swing(global float *angle, global float *speed, float dt) {
  size_t i = get_global_id(0);
  speed[i] -= dt * sin(angle[i]);
  angle[i] += dt * speed[i];
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build()
angles = cla.to_device(queue, np.linspace(0, 3, PENDULUMS, dtype=np.float32))
speeds = cla.zeros_like(angles)
dt = np.float32(0.001)

swing = program.swing
for _ in range(STEPS):
    if slow:
        program.swing(queue, angles.shape, None, angles.data, speeds.data, dt)  # cause
    else:
        swing(queue, angles.shape, None, angles.data, speeds.data, dt)
print(f"checksum {angles.get().sum(dtype=np.float64):.6g}")
