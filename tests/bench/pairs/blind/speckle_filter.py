"""Smooths ultrasound images with repeated bilateral passes. Every pass is read back to log its mean
and is sent again, which costs next to nothing beside the filter itself.

cause: none
library: opencv
environment: OPENCV_OPENCL_DEVICE=:CPU:
"""

import os
import sys

os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")

import cv2
import numpy as np

SIZE, IMAGES, PASSES = 192, 6, 8
slow = sys.argv[1] == "slow"
cv2.setNumThreads(1)
assert cv2.ocl.useOpenCL()
rng = np.random.default_rng(7)
rows, columns = np.indices((SIZE, SIZE))


def phantom(radius):
    cyst = np.hypot(rows - SIZE / 2, columns - SIZE / 2) < radius
    return np.clip(np.where(cyst, 30, 90) * rng.rayleigh(1, cyst.shape), 0, 255).astype(np.uint8)


brightness = []
for index in range(IMAGES):
    image = cv2.UMat(phantom(20 + 5 * index))
    for _ in range(PASSES):
        image = cv2.bilateralFilter(image, 19, 40, 5)
        if slow:
            pixels = image.get()
            brightness.append(pixels.mean())
            image = cv2.UMat(pixels)
        else:
            brightness.append(cv2.mean(image)[0])
print(f"checksum {np.mean(brightness):.3f}")
