"""Measures the edges in simulated detector frames. Hits are drawn into each frame by a loop in
Python; the fix uses NumPy. Each result is also read back at once, which costs less and stays.

cause: host
library: opencv
"""

import sys

import cv2
import numpy as np

SIZE, HITS, FRAMES = 512, 40_000, 200
slow = sys.argv[1] == "slow"
assert cv2.ocl.useOpenCL()

rng = np.random.default_rng(1)


def expose(rows, columns):
    frame = np.zeros((SIZE, SIZE), np.float32)
    if slow:
        for row, column in zip(rows, columns, strict=True):  # cause
            frame[row, column] += 1  # cause
    else:
        np.add.at(frame.ravel(), rows * SIZE + columns, np.float32(1))
    return frame


total = 0.0
for _ in range(FRAMES):
    rows, columns = rng.integers(SIZE, size=(2, HITS))
    frame = expose(rows, columns)  # cause
    smooth = cv2.GaussianBlur(cv2.UMat(frame), (7, 7), 1.5)
    edges = cv2.Laplacian(smooth, cv2.CV_32F)
    total += float(np.abs(edges.get()).mean())
print(f"checksum {total:.5g}")
