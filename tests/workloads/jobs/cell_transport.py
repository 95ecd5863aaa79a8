"""JAX matches two sets of cells by optimal transport. Fixed, JAX finds a GPU by itself."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import logsumexp
from job import STEPS, timed

CELLS, BLUR = 12000, 0.5


@jax.jit
def sinkhorn(cost, g):
    f = -BLUR * logsumexp((g[None, :] - cost) / BLUR, axis=1) + BLUR * np.log(CELLS)
    g = -BLUR * logsumexp((f[:, None] - cost) / BLUR, axis=0) + BLUR * np.log(CELLS)
    return g, f.mean() + g.mean()


cells = np.random.default_rng(0).standard_normal((2, CELLS, 30), dtype=np.float32)
with timed():
    early, late = jnp.asarray(cells[0]), jnp.asarray(cells[1] + 0.3)
    cost = (early**2).sum(1)[:, None] + (late**2).sum(1) - 2 * early @ late.T
    potential = jnp.zeros(CELLS)
    for step in range(STEPS):
        potential, distance = sinkhorn(cost, potential)
        if step % 10 == 0:
            print(float(distance))
    print(float(distance))
