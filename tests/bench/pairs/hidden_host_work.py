"""Prices batches of options. A loop in Python prepares each batch, but it does so while the device
prices the one before, so the fix, which uses NumPy, gains nothing.

cause: none
library: pyopencl
"""

import math
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

OPTIONS, BATCHES = 16384, 100
slow = sys.argv[1] == "slow"

SOURCE = """
kernel void price(global const float *strike, global float *total) {
  size_t i = get_global_id(0);
  float value = 0;
  for (float z = -4; z < 4; z += 0.0625f)
    value += fmax(100 * exp(0.2f * z) - strike[i], 0) * exp(-z * z / 2);
  total[i] += 0.025f * value;
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
price = cl.Program(context, SOURCE).build().price
strikes = cla.empty(queue, OPTIONS, np.float32)
totals = cla.zeros(queue, OPTIONS, np.float32)


def prepare(batch):
    if slow:
        return np.float32([100 + 20 * math.sin(batch + i) for i in range(OPTIONS)])
    return np.float32(100 + 20 * np.sin(batch + np.arange(OPTIONS)))


for batch in range(BATCHES):
    strikes.set(prepare(batch))
    price(queue, (OPTIONS,), None, strikes.data, totals.data)
print(f"checksum {totals.get().sum(dtype=np.float64):.5g}")
