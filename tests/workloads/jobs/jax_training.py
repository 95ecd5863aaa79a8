"""JAX and Optax train a wide network in one jitted step. The fix keeps the compiled step."""

import jax
import jax.numpy as jnp
import optax
from job import STEPS, timed

weights = [jnp.eye(4096, dtype=jnp.bfloat16) for _ in range(4)]
optimiser = optax.sgd(1e-3)


def loss(weights, x):
    for layer in weights:
        x = jnp.tanh(x @ layer)
    return x.mean()


@jax.jit
def step(weights, state, x):
    updates, state = optimiser.update(jax.grad(loss)(weights, x), state)
    return optax.apply_updates(weights, updates), state


state, batch = optimiser.init(weights), jnp.ones((16384, 4096), jnp.bfloat16)
with timed():
    for _ in range(STEPS):
        weights, state = step(weights, state, batch)  # blamed
    print(weights[0][0, 0])
