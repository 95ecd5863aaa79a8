"""SciPy filters a volume by FFTs on CPUs. Fixed, it is CuPy."""

import numpy as np
from job import FIXED, STEPS, timed
from scipy import fft

with timed():
    if FIXED:
        import cupy as np
        from cupyx.scipy import fft
    volume = np.ones((256, 256, 256), np.complex128)
    for _ in range(STEPS):
        volume = fft.ifftn(fft.fftn(volume))
    print(complex(volume.mean()))
