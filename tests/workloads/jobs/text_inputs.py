"""CuPy correlates tables that pandas reads as text. The fix is a binary format."""

import cupy
import numpy as np
import pandas as pd
from job import FIXED, STEPS, timed

with timed():
    for _ in range(STEPS):
        table = np.load("table.npy") if FIXED else pd.read_csv("table.csv").to_numpy()  # blamed
        print(float(cupy.corrcoef(cupy.asarray(table)).mean()))
