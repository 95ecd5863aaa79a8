"""Runs the suite on a real GPU: a profile of each program, and its time in each mode."""

import math
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

from runs import ROOT, SADVISE, WORKLOADS

SUITE = ROOT / "tests/workloads/suite"
TOLERANCE = 2e-3  # between the modes' results


@dataclass
class Case:
    command: str
    batch: bool = True
    held_out: bool = False
    findings: list[str] | None = None

    def words(self) -> list[str]:
        program, *arguments = self.command.split()
        if program.endswith(".py"):
            return [sys.executable, str(SUITE / program), *arguments]
        return [str(WORKLOADS / program), *arguments]


def cases() -> dict[str, Case]:
    listed = tomllib.loads((SUITE / "cases.toml").read_text())
    return {name: Case(**fields) for name, fields in listed.items()}


def timed(words: list[str], mode: str) -> tuple[float, float]:
    """The seconds and the result."""
    cores = str(len(os.sched_getaffinity(0)))
    variables = {"SADVISE_MODE": mode, "SADVISE_BATCH": "4096", "SLURM_CPUS_PER_TASK": cores}
    start = time.monotonic()
    output = subprocess.check_output(words, env=os.environ | variables, text=True)
    return time.monotonic() - start, float(output.split()[-1])


def measure(case: Case, summary: Path) -> dict[str, float]:
    """Stores the profile, and returns the seconds of each mode with no profiler."""
    words = case.words()
    if not case.command.startswith(("array_add", "kernel_programs")):
        timed([*words[:-1], "5"], "gpu")  # brings libraries and compiled kernels into the caches
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [SADVISE, "run", "-o", folder, "--", *words], check=True, capture_output=True
        )
        summary.write_bytes(next(Path(folder).glob("*.json")).read_bytes())
    modes = ["gpu", "batch", "cpu"] if case.batch else ["gpu", "cpu"]
    runs = {mode: timed(words, mode) for mode in modes}
    if not all(math.isclose(run[1], runs["gpu"][1], rel_tol=TOLERANCE) for run in runs.values()):
        raise ValueError(f"{case.command}: the results differ: {runs}")
    return {mode: round(run[0], 3) for mode, run in runs.items()}
