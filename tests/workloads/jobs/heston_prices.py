"""NumPy prices an Asian option from millions of random paths. Fixed, it is CuPy."""

import numpy as np
from job import FIXED, STEPS, timed

PATHS = 4_000_000
RATE, KAPPA, THETA, XI, RHO = 0.03, 2.0, 0.04, 0.3, -0.7
dt = 1 / STEPS
with timed():
    if FIXED:
        import cupy as np
    rng = np.random.default_rng(0)
    price, variance, total = np.full(PATHS, 100.0), np.full(PATHS, THETA), np.zeros(PATHS)
    for _ in range(STEPS):
        first = rng.standard_normal(PATHS)
        second = RHO * first + (1 - RHO**2) ** 0.5 * rng.standard_normal(PATHS)
        spread = np.sqrt(variance * dt)
        price *= np.exp((RATE - variance / 2) * dt + spread * first)
        variance = np.maximum(variance + KAPPA * (THETA - variance) * dt + XI * spread * second, 0)
        total += price
    print(float(np.maximum(total / STEPS - 100, 0).mean() * np.exp(-RATE)))
