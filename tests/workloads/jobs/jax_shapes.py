"""JAX gets a new shape at each step. The fix pads them to one."""

import jax
import jax.numpy as jnp
import numpy as np
from job import FIXED, STEPS, timed


@jax.jit
def attend(x):
    return (jax.nn.softmax(x @ x.T) @ x).sum()


with timed():
    for step in range(STEPS):
        x = np.ones((512 + (STEPS if FIXED else step), 256), np.float32)
        print(attend(jnp.asarray(x)))  # blamed
