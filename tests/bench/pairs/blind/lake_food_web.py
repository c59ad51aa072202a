"""Integrates a predator and prey model for a few hundred lakes. Written as array expressions,
every step is a dozen launches that each do almost nothing.

cause: launches
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel

LAKES, YEARS, STEPS, DT = 384, 48, 200, 0.005
slow = sys.argv[1] == "slow"
ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
rng = np.random.default_rng(2)
prey = cla.to_device(queue, rng.uniform(0.5, 2, LAKES))
pike = cla.to_device(queue, rng.uniform(0.5, 1, LAKES))
growth = cla.to_device(queue, rng.uniform(0.8, 1.4, LAKES))


def year_by_arrays(prey, pike):
    for _ in range(STEPS):  # cause
        eaten = prey * pike / (1 + prey)  # cause
        prey = prey + DT * (growth * prey * (1 - 0.25 * prey) - eaten)  # cause
        pike = pike + DT * (0.7 * eaten - 0.3 * pike)  # cause
    return prey, pike


if not slow:
    fused_year = ElementwiseKernel(
        ctx,
        "double *prey, double *pike, double *growth, double dt, int steps",
        """
        for (int s = 0; s < steps; s++) {
            double eaten = prey[i] * pike[i] / (1 + prey[i]);
            prey[i] += dt * (growth[i] * prey[i] * (1 - 0.25 * prey[i]) - eaten);
            pike[i] += dt * (0.7 * eaten - 0.3 * pike[i]);
        }
        """,
    )

census = []
for _ in range(YEARS):
    if slow:
        prey, pike = year_by_arrays(prey, pike)  # cause
    else:
        fused_year(prey, pike, growth, DT, STEPS)
    census.append(pike.get().mean())
print(f"checksum {sum(census):.6f}")
