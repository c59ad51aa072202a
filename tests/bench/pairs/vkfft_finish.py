"""Propagates a light pulse along a fibre by split steps. The host waits after every operation,
though the queue keeps their order.

cause: waits
library: pyvkfft
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel
from pyvkfft.opencl import VkFFTApp

POINTS, STEPS = 1024, 8000
slow = sys.argv[1] == "slow"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
plan = VkFFTApp((POINTS,), np.complex64, queue=queue)
multiply = ElementwiseKernel(
    context,
    "float2 *a, const float2 *b",
    "a[i] = (float2)(a[i].x * b[i].x - a[i].y * b[i].y, a[i].x * b[i].y + a[i].y * b[i].x)",
)

times = np.linspace(-20, 20, POINTS)
pulse = cla.to_device(queue, (1 / np.cosh(times)).astype(np.complex64))
dispersion = cla.to_device(queue, np.exp(-1j * np.fft.fftfreq(POINTS) ** 2).astype(np.complex64))
modulation = cla.to_device(queue, np.exp(-1e-4j * times**2).astype(np.complex64))

operations = [
    plan.fft,
    lambda field: multiply(field, dispersion),
    plan.ifft,
    lambda field: multiply(field, modulation),
]
for _ in range(STEPS):
    for operation in operations:
        operation(pulse)
        if slow:
            queue.finish()  # cause
print(f"checksum {np.abs(pulse.get()).sum():.4g}")
