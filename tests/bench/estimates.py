"""Whole-run estimates from windows, against a full trace of the same work on a real GPU."""

import argparse
import sys
from pathlib import Path

from figures import heading, row
from runs import ROOT, WORKLOADS, Run, run


def programs(seconds: float) -> dict[str, list[str]]:
    script = [sys.executable, str(ROOT / "tests/workloads/whole_runs.py")]
    names = ("ddp", "phases", "graphs", "streams", "managed", "thrashing", "molecules")
    return {name: [*script, name, str(seconds)] for name in names} | {
        "two_phases": [str(WORKLOADS / "scenes"), "two_phases", str(seconds / 2)],
        "host_last": [str(WORKLOADS / "scenes"), "host_last", str(seconds)],
        "bursts": [str(WORKLOADS / "scenes"), "bursts", str(seconds)],
        "graph_bursts": [str(WORKLOADS / "scenes"), "graph_bursts", str(seconds)],
        "array_add": [str(WORKLOADS / "array_add"), "262144", str(round(seconds * 2000))],
        "train": [sys.executable, str(ROOT / "tests/workloads/train.py")],
    }


def totals(one: Run) -> list[int]:
    estimated = one.report["estimated_totals"]
    copied = sum(way["bytes"] for way in estimated["copies"].values())
    return [estimated["kernels"]["count"], estimated["kernels"]["ns"], copied]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="of each run, roughly")
    parser.add_argument("--pairs", type=int, default=1, help="runs of each kind")
    parser.add_argument("--programs", nargs="+", choices=programs(0), default=list(programs(0)))
    parser.add_argument("--keep", type=Path, help="a folder for the summaries")
    options = parser.parse_args()
    heading("program", "run", "coverage", "kernels", "kernel time", "bytes copied", "verdicts")
    for name in options.programs:
        for pair in range(options.pairs):
            runs = {
                mode: run(mode, programs(options.seconds)[name]) for mode in ("sampled", "full")
            }
            sampled, full = runs.values()
            row(
                name,
                f"{sampled.report['wall_seconds']:.0f} s",
                f"{sampled.report['coverage'] * 100:.0f} %",
                *[
                    f"{(estimate / truth - 1) * 100:+.1f} %" if truth else ""
                    for estimate, truth in zip(totals(sampled), totals(full), strict=True)
                ],
                f"{sampled.report['verdict']}, {full.report['verdict']}",
            )
            for mode, one in runs.items() if options.keep else ():
                (options.keep / f"{name}.{pair}.{mode}.json").write_text(one.summary)
                (options.keep / f"{name}.{pair}.{mode}.out").write_text(one.output)


if __name__ == "__main__":
    main()
