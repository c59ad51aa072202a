"""Low-pass filters the signals of many channels. Each channel is updated by a launch of its own;
the fix updates them all at once.

cause: launches
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel

CHANNELS, BINS, BLOCKS = 1024, 64, 400
slow = sys.argv[1] == "slow"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
smooth = ElementwiseKernel(
    context,
    "float *state, const float *signal, float phase",
    "state[i] += 0.05f * (signal[i] * cos(phase + signal[i]) - state[i])",
)

rng = np.random.default_rng(1)
signals = cla.to_device(queue, rng.random((CHANNELS, BINS), np.float32))
states = cla.zeros_like(signals)
channels = [(states[channel], signals[channel]) for channel in range(CHANNELS)]

for block in range(BLOCKS):
    phase = np.float32(0.01 * block)
    if slow:
        for state, signal in channels:
            smooth(state, signal, phase)  # cause
    else:
        smooth(states, signals, phase)
print(f"checksum {states.get().sum(dtype=np.float64):.5g}")
