"""Computes diffraction patterns of a crystal that is strained a little more each time. The host
works for much of the run and reads every pattern back, but the two already overlap.

cause: none
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

SOURCE = """
kernel void scatter(global const float2 *atom, global float *image, int atoms, float strain) {
    int i = get_global_id(0);
    float2 q = (float2)((i % 64 - 32) * (1 + strain), i / 64 - 32) * 0.25f;
    float re = 0, im = 0;
    for (int a = 0; a < atoms; a++) {
        re += cos(dot(q, atom[a]));
        im += sin(dot(q, atom[a]));
    }
    image[i] = (re * re + im * im) / atoms;
}
"""
PIXELS, ATOMS, PATTERNS, RESAMPLES = 4096, 256, 55, 350
slow = sys.argv[1] == "slow"
ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
scatter = cl.Kernel(cl.Program(ctx, SOURCE).build(), "scatter")
rng = np.random.default_rng(9)
lattice = np.indices((16, 16)).reshape(2, -1).T + rng.normal(0, 0.05, (ATOMS, 2))
lattice = np.ascontiguousarray(lattice, np.float32)
atoms = cla.to_device(queue, lattice)
image = cla.empty(queue, PIXELS, np.float32)


def contrast_error(pattern):
    """Bootstrap error of the speckle contrast."""
    draws = (pattern[rng.integers(0, PIXELS, PIXELS)] for _ in range(RESAMPLES))
    return float(np.std([draw.std() / draw.mean() for draw in draws]))


total, previous = 0.0, None
for index in range(PATTERNS):
    if slow:
        atoms.set(lattice)
    strain = np.float32(index / 500)
    scatter(queue, (PIXELS,), (64,), atoms.data, image.data, np.int32(ATOMS), strain)
    queue.flush()
    if previous is not None:
        total += contrast_error(previous)
    previous = image.get()
print(f"checksum {total + contrast_error(previous):.4f}")
