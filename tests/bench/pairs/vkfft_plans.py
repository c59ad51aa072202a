"""Sums the power spectra of images. The function that transforms one makes a new plan, which
builds its kernels again; the fix makes the plan once.

cause: compiling
library: pyvkfft
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyvkfft.opencl import VkFFTApp

SHAPE, IMAGES = (256, 256), 20
slow = sys.argv[1] == "slow"

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
rng = np.random.default_rng(1)


def make_plan():
    return VkFFTApp(SHAPE, np.complex64, queue=queue, ndim=2)  # cause


def spectrum(image, plan=None):
    plan = plan or make_plan()  # cause
    return abs(plan.fft(cla.to_device(queue, image)))


shared_plan = None if slow else make_plan()
total = cla.zeros(queue, SHAPE, np.float32)
for _ in range(IMAGES):
    image = rng.random(SHAPE, np.float32).astype(np.complex64)
    total += spectrum(image, shared_plan)
print(f"checksum {total.get().sum(dtype=np.float64):.5g}")
