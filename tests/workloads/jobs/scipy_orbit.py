"""SciPy integrates three equations. A GPU would not help."""

from job import STEPS, timed
from scipy.integrate import solve_ivp


def lorenz(_, state):
    x, y, z = state
    return [10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z]


with timed():
    print(solve_ivp(lorenz, (0, STEPS), [1, 1, 1], rtol=1e-9).y[:, -1])
