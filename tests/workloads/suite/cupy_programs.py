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


def sort(size: int, steps: int) -> float:
    """The host changes some keys, and the GPU sorts them. Batched, they lie in pinned memory."""
    empty = importlib.import_module("cupyx").empty_pinned if MODE == "batch" else numpy.empty
    keys, ordered = empty(size, numpy.float32), empty(size, numpy.float32)
    random = numpy.random.default_rng(0)
    random.random(dtype=numpy.float32, out=keys)
    on_device = xp.empty(size, numpy.float32)
    total = 0.0
    for _ in range(steps):
        keys[random.integers(size, size=1000)] = random.random(1000)
        if MODE == "cpu":
            ordered = numpy.sort(keys)
        else:
            on_device.set(keys)
            on_device.sort()
            on_device.get(out=ordered)
        total += float(ordered[size // 3])
    return total


PROGRAMS = {"wave": wave, "sort": sort}

if __name__ == "__main__":
    print("result", PROGRAMS[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
