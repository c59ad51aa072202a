"""Fits a wide network with a jitted step. The loss is read in every step, but the steps are so long
that reading it only at the end gains nothing.

cause: none
library: tinygrad
"""

import sys

import numpy as np
from tinygrad import Tensor, TinyJit

STEPS = 30
slow = sys.argv[1] == "slow"

rng = np.random.default_rng(1)


def random_tensor(*shape):
    return Tensor(rng.normal(0, 0.05, shape).astype(np.float32)).realize()


inputs, targets = random_tensor(1024, 512), random_tensor(1024, 512)
weights = random_tensor(512, 512)


@TinyJit
def train():
    loss = ((inputs @ weights).relu() - targets).square().mean()
    (slope,) = loss.gradient(weights)
    weights.assign(weights - 10 * slope)
    return loss.realize(weights)


losses = []
for step in range(STEPS):
    loss = train()
    if slow or step == STEPS - 1:
        losses.append(loss.item())
print(f"checksum {losses[-1]:.4g}")
