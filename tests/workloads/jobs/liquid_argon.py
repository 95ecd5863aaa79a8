"""OpenMM simulates liquid argon on CPUs. Fixed, it uses the CUDA platform."""

import numpy as np
import openmm
from job import FIXED, STEPS, timed

SIDE, SPACING = 40, 0.362
system, force = openmm.System(), openmm.NonbondedForce()
system.setDefaultPeriodicBoxVectors(*(np.eye(3) * SIDE * SPACING))
force.setNonbondedMethod(openmm.NonbondedForce.CutoffPeriodic)
force.setCutoffDistance(1.4)
for _ in range(SIDE**3):
    system.addParticle(39.95)
    force.addParticle(0, 0.34, 0.996)
system.addForce(force)
integrator = openmm.LangevinMiddleIntegrator(94, 1, 0.005)
with timed():
    platform = openmm.Platform.getPlatformByName("CUDA" if FIXED else "CPU")
    context = openmm.Context(system, integrator, platform)
    context.setPositions(np.indices((SIDE,) * 3).reshape(3, -1).T * SPACING)
    context.setVelocitiesToTemperature(94, 1)
    for _ in range(STEPS):
        integrator.step(50)
    print(context.getState(getEnergy=True).getPotentialEnergy())
