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


def dam_break(cells: int, steps: int) -> float:
    """Shallow water in a short channel, by many tiny operations. Batched, a step is one graph."""
    depth = xp.asarray(numpy.where(numpy.arange(cells) < cells // 2, 2.0, 1.0))
    flow = xp.asarray(numpy.zeros(cells))

    def step() -> None:
        thrust = flow * flow / depth + 0.5 * depth * depth
        new_depth = 0.5 * (depth[2:] + depth[:-2]) - 0.05 * (flow[2:] - flow[:-2])
        flow[1:-1] = 0.5 * (flow[2:] + flow[:-2]) - 0.05 * (thrust[2:] - thrust[:-2])
        depth[1:-1] = new_depth

    if MODE == "batch":
        xp.cuda.Device().synchronize()
        with xp.cuda.Stream(non_blocking=True) as stream:
            step()  # leaves its temporaries in the stream's pool, where the capture finds them
            stream.begin_capture()
            step()
            graph = stream.end_capture()
            for _ in range(steps - 1):
                graph.launch(stream)
            stream.synchronize()
    else:
        for _ in range(steps):
            step()
    return float((flow * flow).sum())


def sinkhorn(points: int, steps: int) -> float:
    """Optimal transport, whose helper converts the matrix at every call. Batched, it stays."""
    places = numpy.random.default_rng(0).random((2, points), dtype=numpy.float32)
    affinity = numpy.exp(-10 * (places[0][:, None] - places[1] ** 2) ** 2)
    if MODE == "batch":
        affinity = xp.asarray(affinity)

    def balance(scales: numpy.ndarray, axis: int) -> numpy.ndarray:
        sums: numpy.ndarray = (xp.asarray(affinity) * scales).sum(axis=axis, keepdims=True)
        return 1 / sums

    columns = xp.ones((1, points), numpy.float32)
    for _ in range(steps):
        rows = balance(columns, 1)
        columns = balance(rows, 0)
    return float(rows.sum()) * float(columns.sum())


PROGRAMS = {"wave": wave, "sort": sort, "dam_break": dam_break, "sinkhorn": sinkhorn}

if __name__ == "__main__":
    print("result", PROGRAMS[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
