"""NumPy finds weather anomalies and h5py compresses them. Fixed, CuPy gains little."""

import tempfile

import h5py
import numpy as np
import xarray as xr
from job import FIXED, STEPS, timed

rng = np.random.default_rng(0)
weather = 280 + 5 * rng.standard_normal((120, 181, 360), dtype=np.float32)
with timed(), tempfile.TemporaryDirectory() as folder:
    if FIXED:
        import cupy
    for member in range(STEPS):
        values = cupy.asarray(weather) if FIXED else weather
        values = values + 0.01 * member
        anomaly = (values - values.mean(axis=0)) / values.std(axis=0)
        field = xr.DataArray(anomaly.get() if FIXED else anomaly, dims=("month", "lat", "lon"))
        series = field.transpose("lat", "lon", "month").round(2)
        with h5py.File(f"{folder}/member.h5", "w") as archive:
            archive.create_dataset("tas", data=series.values, compression="gzip", shuffle=True)
    print(float(series.max()))
