"""An iterated image filter downloads the picture for a NumPy threshold in each pass and uploads it
again.

cause: round-trips
library: opencv
"""

import sys

import cv2
import numpy as np

slow = sys.argv[1] == "slow"
cv2.ocl.setUseOpenCL(True)
assert cv2.ocl.useOpenCL()
rng = np.random.default_rng(4)
image = cv2.UMat(rng.random((1536, 2048), np.float32))
gain = cv2.UMat(rng.random((1536, 2048), np.float32) / 16)


def clip(u):
    if slow:
        pixels = u.get()  # cause
        return cv2.UMat(np.minimum(pixels, 3))  # cause
    return cv2.threshold(u, 3, 0, cv2.THRESH_TRUNC, dst=u)[1]


for _ in range(150):
    cv2.add(image, gain, dst=image)
    image = clip(image)  # cause
print("checksum", round(float(image.get().sum(dtype=np.float64))))
