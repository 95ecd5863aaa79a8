"""OpenMM simulates its own box of 2,685 atoms of water. There is nothing to fix."""

import sys
from pathlib import Path

import openmm
from job import STEPS, timed
from openmm import app, unit

box = app.PDBFile(str(Path(app.__file__).parent / "data/tip3p.pdb"))
field = app.ForceField("tip3p.xml")
system = field.createSystem(box.topology, nonbondedMethod=app.PME, constraints=app.HBonds)
integrator = openmm.LangevinMiddleIntegrator(300, 1, 2 * unit.femtoseconds)
simulation = app.Simulation(box.topology, system, integrator)
simulation.context.setPositions(box.positions)
simulation.minimizeEnergy(maxIterations=50)
report = app.StateDataReporter(sys.stdout, STEPS // 10 + 1, step=True, elapsedTime=True, speed=True)
simulation.reporters.append(report)
with timed():
    simulation.step(STEPS)
