"""A Numba kernel sums the X-ray scattering of all pairs of atoms. There is nothing to fix."""

import numpy as np
from job import STEPS, timed
from numba import cuda, float32
from numba.cuda import libdevice

np.row_stack = np.vstack  # numba-cuda still looks for this name, which NumPy 2.5 dropped
TILE, BLOCKS = 256, 2112


@cuda.jit(fastmath=True)
def debye(atoms, q, intensity):
    tile = cuda.shared.array((TILE, 4), float32)
    i, lane = cuda.grid(1), cuda.threadIdx.x
    x, y, z, total = atoms[0, i], atoms[1, i], atoms[2, i], float32(0)
    for block in range(BLOCKS):
        for axis in range(3):
            tile[lane, axis] = atoms[axis, block * TILE + lane]
        cuda.syncthreads()
        for j in range(TILE):
            dx, dy, dz = x - tile[j, 0], y - tile[j, 1], z - tile[j, 2]
            square = dx * dx + dy * dy + dz * dz + float32(1e-3)
            inverse = libdevice.rsqrtf(square)
            total += libdevice.fast_sinf(q * square * inverse) * inverse
        cuda.syncthreads()
    intensity[i] = total / q


atoms = cuda.to_device(200 * np.random.default_rng(0).random((3, TILE * BLOCKS), np.float32))
pattern = cuda.device_array((STEPS, TILE * BLOCKS), np.float32)
with timed():
    for step, q in enumerate(np.linspace(0.5, 6, STEPS, dtype=np.float32)):
        debye[BLOCKS, TILE](atoms, q, pattern[step])
    print(round(float(pattern.copy_to_host().mean()), 1))
