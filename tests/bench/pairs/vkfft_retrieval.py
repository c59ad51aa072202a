"""Retrieves an object's phase from its diffraction pattern. Everything stays on the device, and the
plan is made once, so the variants are the same.

cause: none
library: pyvkfft
"""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel
from pyvkfft.opencl import VkFFTApp

SHAPE, ROUNDS = (512, 512), 150

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
plan = VkFFTApp(SHAPE, np.complex64, queue=queue, ndim=2)
impose = ElementwiseKernel(
    context, "float2 *z, const float *size", "z[i] *= size[i] / (length(z[i]) + 1e-6f)"
)
confine = ElementwiseKernel(context, "float2 *z, const float *inside", "z[i] *= inside[i]")

rng = np.random.default_rng(1)
inside = np.zeros(SHAPE, np.float32)
inside[200:300, 180:330] = 1
pattern = np.abs(np.fft.fft2(inside * rng.random(SHAPE))).astype(np.float32)
amplitudes, support = cla.to_device(queue, pattern), cla.to_device(queue, inside)
guess = cla.to_device(queue, (inside * rng.random(SHAPE)).astype(np.complex64))

for _ in range(ROUNDS):
    plan.fft(guess)
    impose(guess, amplitudes)
    plan.ifft(guess)
    confine(guess, support)
print(f"checksum {np.abs(guess.get()).sum():.4g}")
