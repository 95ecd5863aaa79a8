"""SciPy expands a spin chain's spectrum with sparse products. Fixed, it is CuPy."""

import numpy as np
from job import FIXED, STEPS, timed
from scipy import sparse

SPINS = 20
states = np.arange(2**SPINS, dtype=np.int32)
flips = [states ^ (1 << site) for site in range(SPINS)]
walls = np.bitwise_count((states ^ (states >> 1)) % 2 ** (SPINS - 1))
columns = np.stack([states, *flips], axis=1)
values = np.full(columns.shape, -0.8 / (2 * SPINS))
values[:, 0] = (2.0 * walls - (SPINS - 1)) / (2 * SPINS)
starts = np.arange(0, columns.size + 1, SPINS + 1, dtype=np.int32)
hamiltonian = sparse.csr_matrix((values.ravel(), columns.ravel(), starts))
start = np.random.default_rng(0).choice([-1.0, 1.0], len(states)) / len(states) ** 0.5
with timed():
    if FIXED:
        import cupy
        from cupyx.scipy.sparse import csr_matrix

        hamiltonian, start = csr_matrix(hamiltonian), cupy.asarray(start)
    before, now, moments = start, hamiltonian @ start, []
    for _ in range(STEPS):
        before, now = now, 2 * (hamiltonian @ now) - before
        moments.append(float((start * now).sum()))
    print(moments[:4])
