"""Fits a decay rate by damped Newton steps. Each makes a new array and reads two sums back, but
the kernels are so long that keeping the array gains nothing.

cause: none
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel

SAMPLES, ROUNDS = 1 << 20, 80
slow = sys.argv[1] == "slow"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
predict = ElementwiseKernel(
    context,
    "float *out, const float *t, float rate",
    "out[i] = exp(-rate * t[i]) * cos(3 * t[i]) * cos(3 * t[i])",
)

rng = np.random.default_rng(1)
instants = np.linspace(0, 5, SAMPLES, dtype=np.float32)
readings = np.exp(-0.7 * instants) * np.cos(3 * instants) ** 2 + rng.normal(0, 0.01, SAMPLES)
area = readings.sum()
times = cla.to_device(queue, instants)

rate = 2.0
model = cla.empty_like(times)
for _ in range(ROUNDS):
    if slow:
        model = cla.empty_like(times)
    predict(model, times, np.float32(rate))
    excess = cla.sum(model).get() - area
    slope = cla.dot(model, times).get()
    rate += 0.2 * excess / slope
print(f"checksum {rate:.4g}")
