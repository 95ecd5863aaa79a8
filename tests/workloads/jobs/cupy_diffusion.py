"""CuPy smooths a large volume that stays on the GPU. There is nothing to fix."""

import cupy
from cupyx.scipy import ndimage
from job import STEPS, timed

volume = cupy.random.random((640, 640, 640), dtype=cupy.float32)
with timed():
    for _ in range(STEPS):
        volume = ndimage.gaussian_filter(volume, 2)
    print(float(volume.std()))
