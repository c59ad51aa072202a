"""Trains a small network. tinygrad schedules every step anew in Python; the fix is TinyJit.

cause: host
library: tinygrad
"""

import sys

import numpy as np
from tinygrad import Context, Tensor, TinyJit

STEPS = 140
slow = sys.argv[1] == "slow"

rng = np.random.default_rng(1)


def random_tensor(*shape):
    return Tensor(rng.normal(0, 0.1, shape).astype(np.float32)).realize()


inputs, targets = random_tensor(256, 128), random_tensor(256, 16)
first, second = random_tensor(128, 128), random_tensor(128, 16)


def train():
    loss = ((inputs @ first).relu() @ second - targets).square().mean()  # cause
    slopes = loss.gradient(first, second)  # cause
    first.assign(first - 0.5 * slopes[0])  # cause
    second.assign(second - 0.5 * slopes[1])  # cause
    return loss.realize(first, second)  # cause


step = train if slow else TinyJit(train)
with Context(TRAINING=1):
    for _ in range(STEPS):
        loss = step()  # cause
print(f"checksum {loss.item():.4g}")
