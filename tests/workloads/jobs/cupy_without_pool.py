"""CuPy frees its pool at each step, as is often advised. The fix leaves it alone."""

import cupy
from job import FIXED, STEPS, timed

field = cupy.ones((1024, 1024), cupy.float32)
with timed():
    for step in range(STEPS):
        field = cupy.sin(field) * 0.5 + cupy.cos(field)
        if not FIXED:
            cupy.get_default_memory_pool().free_all_blocks()
        if step % 200 == 0:
            print(float(field.mean()))
