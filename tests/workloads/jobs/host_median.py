"""CuPy simulates, and NumPy takes a percentile at each step. The fix is CuPy's."""

import cupy
import numpy as np
from job import FIXED, STEPS, timed

prices = cupy.ones(1_000_000)
with timed():
    for _ in range(STEPS):
        prices *= cupy.exp(0.01 * cupy.random.standard_normal(prices.size))
        values = prices if FIXED else prices.get()
        risk = (cupy if FIXED else np).percentile(values, [1, 5, 50, 95, 99])  # blamed
    print(risk)
