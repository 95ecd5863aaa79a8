"""Whole-run estimates from windows, against a full trace of the same work on a real GPU."""

import argparse
import sys

from figures import heading, mean, row
from runs import ROOT, WORKLOADS, run


def programs(seconds: int) -> dict[str, list[str]]:
    return {
        "two phases": [str(WORKLOADS / "scenes"), "two_phases", str(seconds / 2)],
        "a host phase last": [str(WORKLOADS / "scenes"), "host_last", str(seconds)],
        "bursts": [str(WORKLOADS / "scenes"), "bursts", str(seconds)],
        "bursts of graphs": [str(WORKLOADS / "scenes"), "graph_bursts", str(seconds)],
        "array addition": [str(WORKLOADS / "array_add"), "262144", str(seconds * 2000)],
        "small copies": [str(WORKLOADS / "loops"), "copies", str(seconds * 1000)],
        "managed memory": [
            str(WORKLOADS / "kernel_programs"),
            "managed",
            "8000000",
            str(seconds * 30),
        ],
        "a short training script": [sys.executable, str(ROOT / "tests/workloads/train.py")],
    }


def totals(mode: str, command: list[str]) -> tuple[list[int], float]:
    report = run(mode, command).report
    kernels, copies = report["estimated_totals"]["kernels"], report["estimated_totals"]["copies"]
    moved = [sum(way[figure] for way in copies.values()) for figure in ("bytes", "ns")]
    return [kernels["count"], kernels["ns"], *moved], report["coverage"]


def errors(command: list[str]) -> list[float]:
    """Of one pair of runs: the coverage, and then the share by which each estimate is too high."""
    estimates, coverage = totals("sampled", command)
    truths, _ = totals("full", command)
    pairs = zip(estimates, truths, strict=True)
    return [coverage, *[estimate / truth - 1 if truth else 0 for estimate, truth in pairs]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40, help="of each run, roughly")
    parser.add_argument("--pairs", type=int, default=3, help="runs of each kind")
    parser.add_argument("--programs", nargs="+", choices=programs(0), default=list(programs(0)))
    options = parser.parse_args()
    heading("program", "coverage", "kernels", "kernel time", "bytes copied", "copy time")
    for name in options.programs:
        command = programs(options.seconds)[name]
        columns = zip(*[errors(command) for _ in range(options.pairs)], strict=True)
        coverage, *shares = [mean(list(column)) * 100 for column in columns]
        row(name, f"{coverage.value:.0f} %", *[f"{share:.1f} %" for share in shares])


if __name__ == "__main__":
    main()
