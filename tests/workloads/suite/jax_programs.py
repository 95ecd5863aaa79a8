"""jax_programs.py NAME SIZE STEPS: the programs of the suite that use JAX. See suite.h."""

import os
import sys

import jax
import numpy
from jax import numpy as jnp

MODE = os.environ.get("SADVISE_MODE", "gpu")


def regression(samples: int, steps: int) -> float:
    """Python calls a small compiled step again and again. Batched, the loop is compiled too."""
    features = numpy.random.default_rng(0).standard_normal((samples, 32), dtype=numpy.float32)
    inputs, labels = jnp.asarray(features), jnp.asarray(features[:, 0] * features[:, 1] > -0.2)

    def loss(weights: jax.Array) -> jax.Array:
        scores = (inputs * weights).sum(axis=1) + weights[0]
        return jnp.mean(jnp.logaddexp(0, scores) - labels * scores)

    @jax.jit
    def step(weights: jax.Array) -> jax.Array:
        return weights - 0.01 * jax.grad(loss)(weights)

    weights = jnp.zeros(32)
    if MODE == "batch":
        weights = jax.lax.fori_loop(0, steps, lambda _, now: step(now), weights)
    else:
        for _ in range(steps):
            weights = step(weights)
    return float(jax.jit(loss)(weights))


def mean_shift(points: int, steps: int) -> float:
    """Every point climbs the density of all, in one compiled loop. There is nothing to mend."""
    x, y = jnp.asarray(numpy.random.default_rng(0).standard_normal((2, points), numpy.float32))

    def climb(_: int, at: jax.Array) -> jax.Array:
        weights = jnp.exp(-0.5 * ((at[0][:, None] - x) ** 2 + (at[1][:, None] - y) ** 2))
        pulled = jnp.stack([(weights * x).sum(axis=1), (weights * y).sum(axis=1)])
        moved: jax.Array = 0.98 * at + 0.02 * pulled / weights.sum(axis=1)
        return moved

    @jax.jit
    def spread() -> jax.Array:
        return (jax.lax.fori_loop(0, steps, climb, jnp.stack([x, y])) ** 2).mean()

    return float(spread())


def runoff(cells: int, days: int) -> float:
    """A compiled day of a river basin takes and returns NumPy arrays. Batched, it is one scan."""
    random = numpy.random.default_rng(0)
    soils = 0.1 + random.random((4, cells), dtype=numpy.float32)
    rains = random.standard_exponential(days, numpy.float32)
    stores = numpy.full((2, cells), 0.5, numpy.float32)

    @jax.jit
    def day(soil: jax.Array, water: jax.Array, rain: jax.Array) -> tuple[jax.Array, jax.Array]:
        exposure, capacity, seepage, drainage = soil
        spilt = rain * exposure * (1 - jnp.exp(-water[0] / capacity))
        sunk, drained = 0.2 * seepage * water[0], 0.05 * drainage * water[1]
        change = jnp.stack([rain * exposure - spilt - sunk, sunk - drained])
        return water + change, (spilt + drained).mean()

    @jax.jit
    def season(soil: jax.Array, water: jax.Array) -> jax.Array:
        flows: jax.Array = jax.lax.scan(lambda now, rain: day(soil, now, rain), water, rains)[1]
        return flows.sum()

    if MODE == "batch":
        return float(season(soils, stores))
    discharge = 0.0
    for rain in rains:
        water, flow = day(soils, stores, rain)
        stores = numpy.asarray(water)
        discharge += float(flow)
    return discharge


PROGRAMS = {"regression": regression, "mean_shift": mean_shift, "runoff": runoff}

if __name__ == "__main__":
    jax.config.update("jax_platforms", "cpu" if MODE == "cpu" else "cuda")
    print("result", PROGRAMS[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
