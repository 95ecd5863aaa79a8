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


def bootstrap(rows: int, replicates: int) -> float:
    """Each replicate uploads the survey and empties the pool. Batched, only pinned draws go up."""
    random = numpy.random.default_rng(0)
    survey = random.random((2, rows), dtype=numpy.float32)
    empty = importlib.import_module("cupyx").empty_pinned if MODE == "batch" else numpy.empty
    draws = empty(rows, numpy.float64)
    if MODE == "batch":
        survey, on_device = xp.asarray(survey), xp.empty(rows, numpy.float64)

    def ratio() -> float:
        spent, earned = xp.asarray(survey)
        if MODE == "batch":
            on_device.set(draws)
        picks = ((on_device if MODE == "batch" else xp.asarray(draws)) * rows).astype(numpy.int64)
        return float(spent.take(picks).sum() / earned.take(picks).sum())

    total = 0.0
    for _ in range(replicates):
        random.random(out=draws)
        total += ratio()
        if MODE == "gpu":
            xp.get_default_memory_pool().free_all_blocks()
    return total


def denoise(width: int, steps: int) -> float:
    """Chambolle's total variation method, on an image that stays. There is nothing to mend."""
    noisy = xp.asarray(numpy.random.default_rng(0).random((width, width), dtype=numpy.float32))
    down, right = xp.zeros_like(noisy), xp.zeros_like(noisy)
    for _ in range(steps):
        clean = noisy - 0.1 * (down - xp.roll(down, 1, 0) + right - xp.roll(right, 1, 1))
        fall, rise = xp.roll(clean, -1, 0) - clean, xp.roll(clean, -1, 1) - clean
        norm = 1 + xp.sqrt(fall * fall + rise * rise)
        down, right = (down - fall) / norm, (right - rise) / norm
    return float((clean * clean).mean())


def sky_level(pixels: int, rounds: int) -> float:
    """Sigma clipping of one exposure: a short job, mostly start-up. There is nothing to mend."""
    counts = xp.asarray(numpy.random.default_rng(0).standard_exponential(pixels, numpy.float32))
    level, spread = counts.mean(), counts.std()
    for _ in range(rounds):
        kept = (xp.abs(counts - level) < 3 * spread).astype(numpy.float32)
        level = (kept * counts).sum() / kept.sum()
        spread = xp.sqrt((kept * xp.square(counts - level)).sum() / kept.sum())
    return float(level)


PROGRAMS = {
    "wave": wave,
    "sort": sort,
    "dam_break": dam_break,
    "sinkhorn": sinkhorn,
    "bootstrap": bootstrap,
    "denoise": denoise,
    "sky_level": sky_level,
}

if __name__ == "__main__":
    print("result", PROGRAMS[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
