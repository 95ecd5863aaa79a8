"""Numba follows one gene switch, reaction by reaction. It has no use for a GPU."""

import numba
import numpy as np
from job import STEPS, timed

CHANGES = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])


@numba.njit
def advance(counts, reactions, rng):
    rates, clock = np.empty(4), 0.0
    for _ in range(reactions):
        rates[0], rates[1] = 40 / (1 + (counts[1] / 12) ** 2), 40 / (1 + (counts[0] / 12) ** 2)
        rates[2], rates[3] = counts[0], counts[1]
        total = rates.sum()
        clock += rng.exponential() / total
        pick, which = rng.random() * total, 0
        while which < 3 and pick >= rates[which]:
            pick -= rates[which]
            which += 1
        counts[0] += CHANGES[which, 0]
        counts[1] += CHANGES[which, 1]
    return clock


proteins, generator = np.array([30, 5]), np.random.default_rng(0)
with timed():
    print(sum(advance(proteins, 5_000_000, generator) for _ in range(STEPS)), proteins)
