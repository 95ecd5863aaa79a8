"""CuPy fetches each FFT into ordinary memory. The fix pins that."""

import cupy
import cupyx
import numpy as np
from job import FIXED, STEPS, timed

signal = cupy.random.default_rng(0).random((2048, 4096), cupy.float32).astype(cupy.complex64)
spectrum = (cupyx.empty_pinned if FIXED else np.empty)(signal.shape, np.complex64)
with timed():
    for step in range(STEPS):
        cupy.fft.fft2(signal + step).get(out=spectrum)
        if step % 20 == 0:
            print(abs(spectrum[1, 1]))
