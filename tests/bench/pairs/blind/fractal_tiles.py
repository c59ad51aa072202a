"""A healthy renderer uploads its unchanged small palette again for each expensive tile, which does
not matter.

cause: none
library: pyopencl
"""

import sys

import numpy as np
import pyopencl as cl

slow = sys.argv[1] == "slow"
ctx = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(ctx)
mf = cl.mem_flags
render = (
    cl.Program(
        ctx,
        """kernel void render(global int *out, global const int *palette, int tile) {
    int x = get_global_id(0), y = get_global_id(1), n = 0;
    float cr = -0.8f + x / 256.f + tile * 1e-3f, ci = -0.25f + y / 256.f, a = 0, b = 0;
    while (n < 1500 && a * a + b * b < 4) { float t = a * a - b * b + cr; b = 2 * a * b + ci; a = t; n++; }
    out[(tile * 128 + y) * 128 + x] = palette[n & 255]; }""",
    )
    .build()
    .render
)
TILES = 18
palette = np.arange(256, dtype=np.int32) * 37 % 255
dev_palette = cl.Buffer(ctx, mf.READ_ONLY, palette.nbytes)
out = cl.Buffer(ctx, mf.WRITE_ONLY, TILES * 128 * 128 * 4)
for tile in range(TILES):
    if slow or tile == 0:
        cl.enqueue_copy(queue, dev_palette, palette)
    render(queue, (128, 128), (16, 2), out, dev_palette, np.int32(tile)).wait()
picture, _ = cl.enqueue_map_buffer(queue, out, cl.map_flags.READ, 0, (TILES, 128, 128), np.int32)
with picture.base:
    print("checksum", int(picture.sum()))
queue.finish()
