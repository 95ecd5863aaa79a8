"""CuPy solves large dense systems. There is nothing to fix."""

import cupy
from job import STEPS, timed

with timed():
    for _ in range(STEPS):
        matrix = cupy.random.random((8192, 8192))
        print(float(cupy.linalg.solve(matrix @ matrix.T, matrix).mean()))
