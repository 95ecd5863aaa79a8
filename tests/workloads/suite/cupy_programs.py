"""cupy_programs.py NAME SIZE STEPS: the programs of the suite that use CuPy, or on CPUs NumPy."""

import importlib
import os
import sys

import numpy

MODE = os.environ.get("SADVISE_MODE", "gpu")
xp = numpy if MODE == "cpu" else importlib.import_module("cupy")


def wave(width: int, steps: int) -> float:
    """Each step takes and returns NumPy arrays, as a drop-in port does. Batched, they stay."""
    now = numpy.random.default_rng(0).random((width, width), dtype=numpy.float32)
    before = now.copy()
    for _ in range(steps):
        now, before = xp.asarray(now), xp.asarray(before)
        around = sum(xp.roll(now, shift, axis) for shift in (1, -1) for axis in (0, 1))
        now, before = 2 * now - before + 0.1 * (around - 4 * now), now
        if MODE == "gpu":
            now, before = xp.asnumpy(now), xp.asnumpy(before)
    return float((now * now).mean())


PROGRAMS = {"wave": wave}

if __name__ == "__main__":
    print("result", PROGRAMS[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
