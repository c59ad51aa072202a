"""Keeps a denoised running background for a fixed camera. Each frame is fetched to the host to be
blended and thresholded with NumPy, and then sent back for the clean-up of the mask.

cause: round-trips
library: opencv
environment: OPENCV_OPENCL_DEVICE=:CPU:
"""

import os
import sys

os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")

import cv2
import numpy as np

H, W, FRAMES = 1080, 1920, 480
slow = sys.argv[1] == "slow"
cv2.setNumThreads(1)
assert cv2.ocl.useOpenCL()
rng = np.random.default_rng(5)
clip = [cv2.UMat(rng.integers(0, 256, (H, W), np.uint8).astype(np.float32)) for _ in range(4)]
background = cv2.UMat(np.full((H, W), 128, np.float32))
activity = cv2.UMat(np.zeros((H, W), np.float32))
change = cv2.UMat(H, W, cv2.CV_32F)
moving = cv2.UMat(H, W, cv2.CV_32F)

for i in range(FRAMES):
    frame = clip[i % len(clip)]
    cv2.addWeighted(background, 0.875, frame, 0.125, 0, dst=background)
    cv2.absdiff(frame, background, dst=change)
    if slow:
        values = change.get()  # cause
        moving = cv2.UMat((values > 60).astype(np.float32))  # cause
    else:
        cv2.threshold(change, 60, 1, cv2.THRESH_BINARY, dst=moving)
    cv2.add(activity, moving, dst=activity)

print(f"checksum {activity.get().mean(dtype=np.float64):.4f}")
