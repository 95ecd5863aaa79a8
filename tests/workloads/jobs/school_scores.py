"""statsmodels fits mixed models to simulated pupils for a power study. It has no use for a GPU."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from job import STEPS, timed

rng = np.random.default_rng(0)
school = np.repeat(np.arange(120), 25)
with timed():
    found = 0
    for _ in range(STEPS):
        hours = rng.standard_normal(len(school))
        level, slope = rng.normal(0, 1, 120), rng.normal(0.15, 0.6, 120)
        score = level[school] + slope[school] * hours + rng.standard_normal(len(school))
        pupils = pd.DataFrame({"school": school, "hours": hours, "score": score})
        fit = smf.mixedlm("score ~ hours", pupils, groups="school", re_formula="~hours").fit()
        found += fit.pvalues["hours"] < 0.05
    print(found / STEPS)
