"""NumPy solves dense systems on CPUs. Fixed, it is CuPy."""

import numpy as np
from job import FIXED, STEPS, timed

with timed():
    if FIXED:
        import cupy as np
    matrix = np.random.random((4000, 4000))
    for _ in range(STEPS):
        print(float(np.linalg.solve(matrix @ matrix.T, matrix).mean()))
