"""Waves on a pond, driven by a paddle along one bank. docs/tutorial.md finds out why it is slow."""

import math

import numpy as np
import numpy.typing as npt
import pyopencl as cl

SIZE, STEPS, MODES = 512, 300, 40
SOURCE = """
kernel void advance(global const float *now, global float *other, global const float *paddle) {
  int x = get_global_id(0), y = get_global_id(1), size = get_global_size(0), at = y * size + x;
  float left = now[at - (x > 0)], right = now[at + (x < size - 1)];
  float up = y > 0 ? now[at - size] : paddle[x], down = now[at + size * (y < size - 1)];
  other[at] = 0.999f * (2 * now[at] - other[at] + 0.2f * (left + right + up + down - 4 * now[at]));
}
"""


def paddle(step: int) -> npt.NDArray[np.float32]:
    heights = np.zeros(SIZE, np.float32)
    for mode in range(1, MODES):
        heights += [math.sin(mode * (x / SIZE + step / 50)) / mode for x in range(SIZE)]
    return heights


context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
advance = cl.Program(context, SOURCE).build().advance
pond = np.zeros((SIZE, SIZE), np.float32)
now, other = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=pond) for _ in range(2))
bank = cl.Buffer(context, cl.mem_flags.READ_ONLY, pond[0].nbytes)

for step in range(STEPS):
    heights = paddle(step)
    cl.enqueue_copy(queue, bank, heights)
    advance(queue, pond.shape, None, now, other, bank)
    now, other = other, now

cl.enqueue_copy(queue, pond, now)
print(f"checksum {np.abs(pond).mean():.3f}")
