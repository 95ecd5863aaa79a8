"""Writes the inputs that the jobs read into the current folder."""

import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

random = np.random.default_rng(0)
for number in range(128):
    folder = Path(f"images/{number % 4}")
    folder.mkdir(parents=True, exist_ok=True)
    pixels = random.integers(0, 256, (60, 80, 3), np.uint8)
    Image.fromarray(pixels).resize((800, 600)).save(folder / f"{number}.jpg")

table = random.random((2000, 400))
np.save("table.npy", table)
np.savetxt("table.csv", table, delimiter=",", header=",".join(map(str, range(400))))

Path("topol.top").write_text(
    '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n'
    "[ system ]\nwater\n[ molecules ]\n"
)
Path("grompp.mdp").write_text("dt = 0.0005\ncoulombtype = PME\nnstcalcenergy = 500\n")
subprocess.run("gmx solvate -cs spc216 -box 11.1724 -p -o conf && gmx grompp", shell=True)
