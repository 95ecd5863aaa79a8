"""A Numba kernel is handed NumPy arrays. The fix keeps them on the GPU."""

import numpy as np
from job import FIXED, STEPS, timed
from numba import cuda

np.row_stack = np.vstack  # numba-cuda still needs it, and NumPy 2.5 has dropped it


@cuda.jit
def decay(values):
    i = cuda.grid(1)
    if i < values.size:
        values[i] = 0.999 * values[i] + 0.5


values = np.ones(8_000_000, np.float32)
with timed():
    state = cuda.to_device(values) if FIXED else values
    for _ in range(STEPS):
        decay[values.size // 256, 256](state)
    print((state.copy_to_host() if FIXED else state).mean())
