"""Looks up the cross-sections of batches of neutrons. The table never changes, but is sent again
for each batch; the fix sends it once. Each batch also gets new buffers, which costs less and stays.

cause: transfers
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

ENTRIES, NEUTRONS, BATCHES = 1 << 22, 1 << 15, 2000
slow = sys.argv[1] == "slow"

SOURCE = """
kernel void tally(global const float *table, int entries, global const float *energy,
                  global float *absorbed) {
  size_t i = get_global_id(0);
  float place = energy[i] * (entries - 2);
  int below = place;
  absorbed[i] += mix(table[below], table[below + 1], place - below);
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
tally = cl.Program(context, SOURCE).build().tally

rng = np.random.default_rng(1)
cross_sections = rng.random(ENTRIES, np.float32)
table = cla.empty(queue, ENTRIES, np.float32)
absorbed = cla.zeros(queue, NEUTRONS, np.float32)

for batch in range(BATCHES):
    if slow or batch == 0:
        table.set(cross_sections)  # cause
    energies = cla.to_device(queue, rng.random(NEUTRONS, np.float32))
    tally(queue, (NEUTRONS,), None, table.data, np.int32(ENTRIES), energies.data, absorbed.data)
print(f"checksum {absorbed.get().sum(dtype=np.float64):.6g}")
