"""JAX takes gradients of a wide network on CPUs. Fixed, it finds a GPU."""

import jax
import jax.numpy as jnp
from job import STEPS, timed


@jax.jit
@jax.grad
def gradient(weights, x):
    for _ in range(4):
        x = jnp.tanh(x @ weights)
    return x.mean()


with timed():
    weights, batch = jnp.eye(2048), jnp.ones((8192, 2048))
    for _ in range(STEPS):
        weights -= gradient(weights, batch)
    print(weights[0, 0])
