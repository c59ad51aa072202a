"""Counts the close neighbours of the stars in each field of a survey. The catalogue text is parsed
row by row in Python, and the small counting program is also built again for every tenth field.

cause: host
library: pyopencl
"""

import csv
import io
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

SOURCE = """
kernel void count(global const float2 *star, global int *close, int n) {
    int i = get_global_id(0), found = 0;
    for (int j = max(0, i - 200); j < min(n, i + 200); j++) {
        float2 d = star[i] - star[j];
        found += d.x * d.x + d.y * d.y < 1e-3f;
    }
    close[i] = found - 1;
}
"""
STARS, FIELDS = 20480, 70
slow = sys.argv[1] == "slow"
ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
rng = np.random.default_rng(6)


def synthetic_field():
    ra, dec, mag = np.sort(rng.random(STARS)), rng.random(STARS), rng.uniform(8, 20, STARS)
    return "ra,dec,mag\n" + "".join(
        f"{a:.5f},{d:.5f},{m:.2f}\n" for a, d, m in zip(ra, dec, mag, strict=True)
    )


def read_rows(text):
    stars = []  # cause
    for row in csv.DictReader(io.StringIO(text)):  # cause
        stars.append(np.array([float(row["ra"]), float(row["dec"])]))  # cause
    return np.array(stars, np.float32)  # cause


def read_table(text):
    return np.loadtxt(io.StringIO(text), np.float32, delimiter=",", skiprows=1, usecols=(0, 1))


texts = [synthetic_field() for _ in range(2)]
close = cla.empty(queue, STARS, np.int32)
pairs = 0
for field in range(FIELDS):
    if field % 10 == 0:
        count = cl.Kernel(cl.Program(ctx, SOURCE).build(), "count")
    if slow:
        stars = read_rows(texts[field % 2])  # cause
    else:
        stars = read_table(texts[field % 2])
    on_device = cla.to_device(queue, stars)
    count(queue, (STARS,), (64,), on_device.data, close.data, np.int32(STARS))
    pairs += int(close.get().sum()) // 2
print(f"checksum {pairs}")
