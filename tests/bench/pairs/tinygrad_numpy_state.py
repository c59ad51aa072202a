"""Advects smoke with a jitted step. The field goes through NumPy in every step, only to be clipped;
the fix clips it on the device.

cause: round-trips
library: tinygrad
"""

import sys

import numpy as np
from tinygrad import Tensor, TinyJit

SIZE, STEPS = 1024, 700
slow = sys.argv[1] == "slow"

rng = np.random.default_rng(1)
emission = Tensor(rng.normal(0, 0.01, (SIZE, SIZE)).astype(np.float32)).realize()
smoke = Tensor(rng.random((SIZE, SIZE), np.float32)).realize()


def advect(field):
    upwind = field[:-1].pad(((1, 0), (0, 0)))
    return 0.7 * field + 0.3 * upwind + emission


if slow:
    step = TinyJit(lambda field: advect(field).realize())
    for _ in range(STEPS):
        values = step(smoke).numpy()  # cause
        smoke = Tensor(values.clip(0, 1)).realize()  # cause
else:
    step = TinyJit(lambda field: field.assign(advect(field).clip(0, 1).contiguous()).realize())
    for _ in range(STEPS):
        step(smoke)
print(f"checksum {smoke.numpy().sum(dtype=np.float64):.5g}")
