"""A Numba kernel moves many bodies that stay on the GPU. There is nothing to fix."""

import math

import numpy as np
from job import STEPS, timed
from numba import cuda

np.row_stack = np.vstack  # numba-cuda still needs it, and NumPy 2.5 has dropped it

BODIES = 1 << 17


@cuda.jit
def pull(places, moved):
    own = cuda.grid(1)
    force = 0.0
    for other in range(BODIES):
        distance = places[other] - places[own]
        force += distance / math.sqrt(distance * distance + 1e-3)
    moved[own] = places[own] + 1e-9 * force


places = cuda.to_device(np.random.default_rng(0).random(BODIES))
moved = cuda.device_array_like(places)
with timed():
    for _ in range(STEPS):
        pull[BODIES // 256, 256](places, moved)
        places, moved = moved, places
    print(places.copy_to_host().std())
