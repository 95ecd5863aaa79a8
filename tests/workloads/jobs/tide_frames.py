"""Matplotlib draws the frames of a film about tides. It has no use for a GPU."""

import tempfile

import numpy as np
from job import STEPS, timed
from matplotlib.figure import Figure

y, x = np.mgrid[-3:3:200j, -4:4:260j]
with timed(), tempfile.TemporaryDirectory() as folder:
    for frame in range(STEPS):
        height = np.sin(2 * np.hypot(x, y) - frame / 5) + 0.5 * np.cos(x * y + frame / 9)
        north, east = np.gradient(height)
        figure = Figure(figsize=(9, 6), layout="tight")
        axes = figure.subplots()
        figure.colorbar(axes.contourf(x, y, height, 30), label="height (m)")
        axes.quiver(x[::8, ::8], y[::8, ::8], -north[::8, ::8], east[::8, ::8])
        axes.set(title=f"hour {frame}", xlabel="east (km)", ylabel="north (km)")
        figure.savefig(f"{folder}/{frame:04}.png", dpi=130)
    print(STEPS, "frames")
