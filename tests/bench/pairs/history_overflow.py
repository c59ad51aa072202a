"""Follows coupled oscillators, and keeps their latest phases. Once the history is full, each step
shifts all of it to make room; the fix writes over the oldest row.

cause: slow-down
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel

OSCILLATORS, PROBED, KEPT, STEPS = 1 << 14, 4096, 2000, 3000
slow = sys.argv[1] == "slow"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
advance = ElementwiseKernel(
    context,
    "float *phase, const float *rate, float drive",
    "phase[i] += 0.01f * (rate[i] + sin(drive - phase[i]))",
)

rates = cla.to_device(queue, np.random.default_rng(1).random(OSCILLATORS, np.float32))
phases = cla.zeros_like(rates)
probed = phases[:PROBED]
history = np.zeros((KEPT, PROBED), np.float32)

for step in range(STEPS):
    advance(phases, rates, np.float32(0.005 * step))
    latest = probed.get()
    if slow and step >= KEPT:
        history = np.roll(history, -1, axis=0)  # cause
        history[-1] = latest
    else:
        history[step % KEPT] = latest
print(f"checksum {history.sum(dtype=np.float64):.6g}")
