"""CuPy purifies large density matrices, which takes double precision. There is nothing to fix."""

import cupy
from job import STEPS, timed

ORBITALS = 12288
hamiltonian = cupy.random.standard_normal((ORBITALS, ORBITALS))
hamiltonian = (hamiltonian + hamiltonian.T) / (8 * ORBITALS) ** 0.5
identity = cupy.eye(ORBITALS)
with timed():
    energies = []
    for step in range(STEPS):
        potential = 0.5 * step / STEPS - 0.25
        density = 0.5 * identity - (hamiltonian - potential * identity) / 3
        for _ in range(28):
            square = density @ density
            density = square @ (3 * identity - 2 * density)
        energies.append((density * hamiltonian).sum())
    print(cupy.stack(energies).get().round(1))
