#!/usr/bin/env python3
"""Times `sadvise report` on a large trace, beside Holistic Trace Analysis loading the same file.

Exits with 1 if the report is wrong or misses a target.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import big_trace

MOST_MEGABYTES = 256
LEAST_SPEEDUP = 5

# It times the load alone, so that HTA is not charged for importing pandas.
LOAD_WITH_HTA = """
import json, os, sys, time
from hta.trace_analysis import TraceAnalysis
wall, cpu = time.monotonic(), sum(os.times()[:4])
analysis = TraceAnalysis(trace_files={0: sys.argv[1]}, trace_dir=os.path.dirname(sys.argv[1]))
print(json.dumps({"wall": time.monotonic() - wall, "cpu": sum(os.times()[:4]) - cpu}))
"""


@dataclass
class Cost:
    wall_seconds: float
    cpu_seconds: float
    megabytes: float

    def print_row(self, name: str) -> None:
        cells = f"{self.wall_seconds:.1f} s | {self.cpu_seconds:.1f} s | {self.megabytes:,.0f} MB"
        print(f"| {name} | {cells} |", flush=True)


def measure(command: list[str]) -> tuple[Cost, str]:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed; if it ran out of memory, try fewer --megabytes")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(time.monotonic() - start, cpu_seconds, usage.ru_maxrss * 1024 / 1e6), output


def is_right(output: str, truth: big_trace.Truth) -> bool:
    report = json.loads(output)
    split_ns = {"kernel": truth.kernel_ns, "copy": truth.copy_ns, "launch": truth.launch_ns}
    return (
        report["totals"]["kernels"] == {"count": truth.kernels, "ns": truth.kernel_ns}
        and report["totals"]["copies"]["h2d"]["count"] == truth.uploads
        and all(math.isclose(report["split_seconds"][k] * 1e9, ns) for k, ns in split_ns.items())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sadvise", default=Path(__file__).parents[3] / "build/bin/sadvise")
    parser.add_argument("--hta", metavar="PYTHON", help="one that has HolisticTraceAnalysis")
    parser.add_argument("--megabytes", type=int, default=1000, help="of JSON (default: 1000)")
    parser.add_argument("--gzip", action="store_true")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / ("trace.json.gz" if arguments.gzip else "trace.json")
        truth = big_trace.write(trace, arguments.megabytes * 1_000_000)
        print(f"{trace.stat().st_size / 1e6:,.0f} MB on disk, {truth.kernels:,} kernels\n")
        print("| | wall | CPU | peak memory |\n|---|--:|--:|--:|")
        ours, output = measure([str(arguments.sadvise), "report", "--format=json", str(trace)])
        ours.print_row("sadvise report")
        if not is_right(output, truth):
            sys.exit(f"The report differs from {truth}")
        if ours.megabytes >= MOST_MEGABYTES:
            sys.exit(f"The target is under {MOST_MEGABYTES} MB")
        if arguments.hta:
            whole, output = measure(
                ["nice", "-n", "19", arguments.hta, "-c", LOAD_WITH_HTA, str(trace)]
            )
            load = json.loads(output.splitlines()[-1])
            theirs = Cost(load["wall"], load["cpu"], whole.megabytes)
            theirs.print_row("Holistic Trace Analysis")
            speedup = theirs.cpu_seconds / ours.cpu_seconds
            print(f"\n{speedup:.1f} times as fast by CPU time; the target is {LEAST_SPEEDUP}")
            sys.exit(speedup < LEAST_SPEEDUP)


if __name__ == "__main__":
    main()
