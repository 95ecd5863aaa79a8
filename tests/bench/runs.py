"""Runs a workload bare, under sadvise or under Nsight Systems."""

import json
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SADVISE = os.environ.get("SADVISE_PROGRAM", str(ROOT / "build/bin/sadvise"))
WORKLOADS = ROOT / "build/tests/bin"

NSYS = ["nsys", "profile", "-t", "cuda", "-s", "none", "--resolve-symbols=false", "-o", "trace"]

PREFIXES = {
    "none": [],
    "sampled": [SADVISE, "run", "-o", "profile", "--"],
    "full": [SADVISE, "run", "-o", "profile", "--trace", "full", "--"],
    "remedies": [SADVISE, "run", "-o", "profile", "--apply", "copies,allocations", "--"],
    "nsys": NSYS,  # records a graph as one event
    "nsys nodes": [*NSYS, "--cuda-graph-trace=node"],  # records its kernels, as sadvise does
}

# After the workload's end. On PyTorch, Nsight Systems was still at work after 80 s.
PATIENCE_SECONDS = 15


@dataclass
class Run:
    output: str
    ended: float  # Unix time, once the profiler too has ended
    times: list[float] = field(default_factory=list)  # the workload's start, and each step's end
    process: dict[str, Any] = field(default_factory=dict)  # sadvise's summary
    summary: str = ""  # that of the whole node
    report: dict[str, Any] = field(default_factory=dict)
    summary_bytes: int = 0
    cut_short: bool = False  # the profiler outlasted our patience


def run_patiently(words: list[str], folder: Path) -> Run:
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        process = subprocess.Popen(words, cwd=folder, stdout=out, stderr=err, process_group=0)
    times, cut_short = folder / "times", False
    while process.poll() is None:
        time.sleep(0.005)
        if times.exists() and time.time() > times.stat().st_mtime + PATIENCE_SECONDS:
            os.killpg(process.pid, signal.SIGKILL)
            cut_short = process.wait() != 0
    if process.returncode != 0 and not cut_short:
        raise SystemExit(f"{' '.join(words)} failed:\n{(folder / 'err').read_text()}")
    return Run((folder / "out").read_text(), time.time(), cut_short=cut_short)


def run(mode: str, command: list[str]) -> Run:
    """A workload that times its steps writes them to the file `times`, in nanoseconds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = run_patiently(PREFIXES[mode] + command, folder)
        for times in folder.glob("times"):
            result.times = [int(line) / 1e9 for line in times.read_text().split()]
        for summary in folder.glob("profile/*.json"):
            result.summary_bytes = summary.stat().st_size
            result.summary = summary.read_text()
            result.process = json.loads(result.summary)["processes"][0]
            report = subprocess.check_output([SADVISE, "report", "--format", "json", summary])
            result.report = json.loads(report)
        return result
