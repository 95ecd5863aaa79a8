"""SymPy expands series, on one core. A GPU would be of no use."""

import sympy
from job import STEPS, timed

x = sympy.symbols("x")
with timed():
    for scale in range(1, STEPS + 1):
        print(sympy.series(sympy.exp(sympy.sin(scale * x)) / sympy.cos(x), x, 0, 10).coeff(x, 9))
