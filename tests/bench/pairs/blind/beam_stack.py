"""Propagates a laser beam through turbulent phase screens for several wavelengths. An FFT plan is
built for each shot, and the screen, which never changes, is also sent each time.

cause: compiling
library: pyvkfft
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyvkfft.opencl import VkFFTApp

N, SHOTS, SCREENS = 256, 24, 4
slow = sys.argv[1] == "slow"
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
axis = np.linspace(-4, 4, N)
r2 = axis[:, None] ** 2 + axis[None, :] ** 2
k2 = np.fft.fftfreq(N)[:, None] ** 2 + np.fft.fftfreq(N)[None, :] ** 2
screen = np.exp(0.2j * np.random.default_rng(8).normal(size=(N, N))).astype(np.complex64)
beam = cla.to_device(queue, np.exp(-r2).astype(np.complex64))


def make_plan():
    return VkFFTApp((N, N), np.complex64, queue=queue, ndim=2, inplace=True)  # cause


def propagate(wavelength, plan=None):
    if plan is None:
        plan = make_plan()  # cause
    phase = cla.to_device(queue, screen)
    fresnel = cla.to_device(queue, np.exp(-40j * wavelength * k2).astype(np.complex64))
    field = beam.copy()
    for _ in range(SCREENS):
        field *= phase
        plan.fft(field)
        field *= fresnel
        plan.ifft(field)
    return float((np.abs(field.get()) ** 2 * r2).sum())


shared_plan = None if slow else make_plan()
spread = [propagate(wavelength, shared_plan) for wavelength in np.linspace(0.4, 1.6, SHOTS)]
print(f"checksum {np.mean(spread):.1f}")
