"""JAX evolves a quantum gas on a large grid by Fourier steps. There is nothing to fix."""

import jax
import jax.numpy as jnp
from job import STEPS, timed

SIDE, LENGTH, DT = 512, 24.0, 5e-4


def squares(axis):
    return axis[:, None, None] ** 2 + axis[None, :, None] ** 2 + axis[None, None, :] ** 2


@jax.jit
def prepare():
    radius = squares(jnp.linspace(-LENGTH / 2, LENGTH / 2, SIDE, endpoint=False))
    waves = squares(2 * jnp.pi * jnp.fft.fftfreq(SIDE, LENGTH / SIDE))
    return jnp.exp(-radius / 4).astype(jnp.complex64), radius / 2, jnp.exp(-0.5j * DT * waves)


@jax.jit(donate_argnums=0)
def advance(psi, trap, kinetic):
    def split(_, psi):
        psi *= jnp.exp(-1j * DT * (trap + 10 * (psi.real**2 + psi.imag**2)))
        return jnp.fft.ifftn(kinetic * jnp.fft.fftn(psi))

    return jax.lax.fori_loop(0, 20, split, psi)


psi, trap, kinetic = prepare()
with timed():
    for _ in range(STEPS):
        psi = advance(psi, trap, kinetic)
    print(round(float(jnp.abs(psi).max()), 2))
