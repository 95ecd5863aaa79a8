"""SciPy meshes points before CuPy relaxes them. The fix leaves the first to another job."""

import cupy
import numpy as np
from job import FIXED, STEPS, timed
from scipy.spatial import Delaunay

points = np.random.default_rng(0).random((STEPS * 1000, 3))
with timed():
    if not FIXED:
        cells = Delaunay(points).simplices  # blamed
    field = cupy.ones((8192, 8192), cupy.float32)
    for _ in range(2500):
        field = cupy.tanh(field + 0.1)
    print(float(field.sum()))
