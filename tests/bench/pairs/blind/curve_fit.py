"""Fits a small network to a response surface by gradient descent. The training step is traced and
scheduled again in Python every time, because it is not under TinyJit.

cause: host
library: tinygrad
environment: DEV=CL
"""

import os
import sys

os.environ.setdefault("DEV", "CL")

import numpy as np
from tinygrad import Tensor, TinyJit

STEPS = 130
rng = np.random.default_rng(3)
points = rng.uniform(-1, 1, (2048, 8)).astype(np.float32)
x = Tensor(points).realize()
y = Tensor(np.sin(points[:, :1] * 2) + points[:, 1:2] * points[:, 2:3]).realize()
w1 = Tensor(rng.normal(0, 0.4, (8, 64)).astype(np.float32)).realize()
w2 = Tensor(rng.normal(0, 0.1, (64, 1)).astype(np.float32)).realize()


def loss():
    return ((x @ w1).tanh() @ w2 - y).square().mean()  # cause


def train_step():
    g1, g2 = loss().gradient(w1, w2)  # cause
    new1, new2 = (w1 - 0.05 * g1).contiguous(), (w2 - 0.05 * g2).contiguous()  # cause
    Tensor.realize(new1, new2)  # cause
    Tensor.realize(w1.assign(new1), w2.assign(new2))  # cause


step = train_step if sys.argv[1] == "slow" else TinyJit(train_step)
for _ in range(STEPS):
    step()  # cause
print(f"checksum {loss().item():.4f}")
