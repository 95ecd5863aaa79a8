"""NumPy finds the eigenvectors of covariance matrices on CPUs. Fixed, it is CuPy."""

import numpy as np
from job import FIXED, STEPS, timed

with timed():
    if FIXED:
        import cupy as np
    samples = np.random.random((12000, 3000))
    for shift in range(STEPS):
        values, vectors = np.linalg.eigh(samples.T @ (samples + shift))
        print(float(values[-1]))
