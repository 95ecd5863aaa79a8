"""pandas turns a table into compressed text. A GPU would not help."""

import pandas as pd
from job import STEPS, timed

with timed():
    for _ in range(STEPS):
        pd.read_csv("table.csv").to_csv("table.csv.gz")
