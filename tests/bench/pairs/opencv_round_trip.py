"""Rain fills a map of leaking ponds. A helper that takes and returns arrays moves the map to the
device and back for each operation; the fix keeps it in a UMat.

cause: round-trips
library: opencv
"""

import sys

import cv2
import numpy as np

SIZE, STEPS = 1024, 1000
slow = sys.argv[1] == "slow"
assert cv2.ocl.useOpenCL()

rng = np.random.default_rng(1)
depth = cv2.UMat(rng.random((SIZE, SIZE), np.float32))
decay = cv2.UMat(rng.uniform(0.99, 1, (SIZE, SIZE)).astype(np.float32))
rain = cv2.UMat(rng.uniform(0, 0.002, (SIZE, SIZE)).astype(np.float32))
level = np.zeros((SIZE, SIZE), np.float32)


def on_device(operation, image, other):
    uploaded = cv2.UMat(image)  # cause
    return operation(uploaded, other).get()  # cause


if slow:
    for _ in range(STEPS):
        level = on_device(cv2.multiply, level, decay)  # cause
        level = on_device(cv2.add, level, rain)  # cause
        level = on_device(cv2.min, level, depth)  # cause
else:
    level = cv2.UMat(level)
    for _ in range(STEPS):
        cv2.multiply(level, decay, level)
        cv2.add(level, rain, level)
        cv2.min(level, depth, level)
    level = level.get()
print(f"checksum {level.sum(dtype=np.float64):.6g}")
