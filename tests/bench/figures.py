"""Means with their 90 % intervals, and tables of them."""

import math
import statistics
from dataclasses import dataclass

STUDENT_T = [6.31, 2.92, 2.35, 2.13, 2.02, 1.94, 1.89, 1.86, 1.83]  # by degrees of freedom, from 1


@dataclass
class Figure:
    value: float
    margin: float

    def __add__(self, other: "Figure") -> "Figure":
        return Figure(self.value + other.value, math.hypot(self.margin, other.margin))

    def __mul__(self, factor: float) -> "Figure":
        return Figure(self.value * factor, self.margin * abs(factor))

    def __format__(self, form: str) -> str:
        margin = "" if math.isnan(self.margin) else f" ± {self.margin:{form}}"
        return f"{self.value:{form}}{margin}"


def mean(samples: list[float]) -> Figure:
    if len(samples) < 2:
        return Figure(sum(samples), math.nan if samples else 0)
    factor = STUDENT_T[min(len(samples) - 1, len(STUDENT_T)) - 1]
    error = statistics.stdev(samples) / math.sqrt(len(samples))
    return Figure(statistics.fmean(samples), factor * error)


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
