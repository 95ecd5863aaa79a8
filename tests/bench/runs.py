"""Runs a workload bare, under sadvise or under Nsight Systems."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SADVISE = str(ROOT / "build/bin/sadvise")
WORKLOADS = ROOT / "build/tests/bin"

NSYS = ["nsys", "profile", "-t", "cuda", "-s", "none", "--resolve-symbols=false", "-o", "trace"]

PREFIXES = {
    "none": [],
    "sampled": [SADVISE, "run", "-o", "profile", "--"],
    "full": [SADVISE, "run", "-o", "profile", "--trace", "full", "--"],
    "nsys": NSYS,  # records a graph as one event
    "nsys nodes": [*NSYS, "--cuda-graph-trace=node"],  # records its kernels, as sadvise does
}


@dataclass
class Run:
    output: str
    ended: float  # Unix time, once the profiler too has ended
    times: list[float] = field(default_factory=list)  # the workload's start, and each step's end
    process: dict[str, Any] = field(default_factory=dict)  # sadvise's summary
    report: dict[str, Any] = field(default_factory=dict)
    summary_bytes: int = 0


def run(mode: str, command: list[str]) -> Run:
    """A workload that times its steps writes them to the file `times`, in nanoseconds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        done = subprocess.run(PREFIXES[mode] + command, cwd=folder, capture_output=True, text=True)
        result = Run(done.stdout, time.time())
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed under {mode}:\n{done.stderr}")
        for times in folder.glob("times"):
            result.times = [int(line) / 1e9 for line in times.read_text().split()]
        for summary in folder.glob("profile/*.json"):
            result.summary_bytes = summary.stat().st_size
            result.process = json.loads(summary.read_text())["processes"][0]
            report = subprocess.check_output([SADVISE, "report", "--format", "json", summary])
            result.report = json.loads(report)
        return result
