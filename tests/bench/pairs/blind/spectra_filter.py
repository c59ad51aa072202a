"""Large FFT round trips on the device are each followed by a needless finish, which costs next to
nothing.

cause: none
library: pyvkfft
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyvkfft.opencl import VkFFTApp

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
SHAPE = (8192, 256)
traces = np.random.default_rng(3).random(SHAPE, np.float32).astype(np.complex64)
work = cla.to_device(queue, traces)
plan = VkFFTApp(SHAPE, np.complex64, queue, ndim=1, inplace=True)
for _ in range(36):
    for transform in (plan.fft, plan.ifft):
        transform(work)
        if slow:
            queue.finish()
print("checksum", round(float(work.get().real.sum(dtype=np.float64))))
