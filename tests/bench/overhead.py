"""What the profiler costs five loops on a real GPU. docs/measurements.md gives the method."""

import argparse
import bisect
import itertools
import json
import shutil
import statistics
import sys
import time

from figures import Figure, heading, mean, row
from runs import ROOT, WORKLOADS, Run, run

TORCH = [sys.executable, str(ROOT / "tests/workloads/torch_loops.py")]

# Each with the steps that take about a second.
LOOPS = {
    "launch": ([str(WORKLOADS / "loops")], 1000),
    "copies": ([str(WORKLOADS / "loops")], 1000),
    "graph": ([str(WORKLOADS / "loops")], 600),
    "mlp": (TORCH, 750),
    "resnet50": (TORCH, 28),
}

# Seconds. A window's cost starts as CUPTI attaches, and ends when the device's queue is full again.
BEFORE, AFTER, FLANK = 0.1, 0.3, 1.0


def run_loop(name: str, mode: str, steps: float) -> Run:
    start = time.monotonic()
    one = run(mode, [*LOOPS[name][0], name, str(round(steps)), "times"])
    print(f"{name}, {mode}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    return one


def elapsed(one: Run) -> float:
    """From the first use of CUDA: the time that an import of PyTorch takes is only noise."""
    return one.ended - one.times[0]


def after_the_command(one: Run) -> float:
    """What sadvise takes then. Only a short run waits for py-spy."""
    return float(one.ended - json.loads(one.summary)["end_unix_ns"] / 1e9)


def step_seconds(one: Run) -> float:
    """The median over ten stretches of the run, which leaves out its warm-up."""
    stride = (len(one.times) - 1) // 10
    return statistics.median(b - a for a, b in itertools.pairwise(one.times[::stride])) / stride


def events_in_a_step(one: Run) -> float:
    totals = one.report["estimated_totals"]
    events = totals["kernels"]["count"] + sum(way["count"] for way in totals["copies"].values())
    return float(events / (len(one.times) - 1))


def steps_between(times: list[float], start: float, end: float) -> float:
    def done_by(moment: float) -> float:
        step = bisect.bisect(times, moment)
        return step + (moment - times[step - 1]) / (times[step] - times[step - 1])

    return done_by(end) - done_by(start)


def cost_of_later_windows(one: Run) -> Figure:
    """Seconds lost in each window but the first, against the untraced steps on either side."""
    windows = one.process["last_windows"][1:]
    losses = []
    for window in windows:
        start, end = window["start_unix_ns"] / 1e9 - BEFORE, window["end_unix_ns"] / 1e9 + AFTER
        if start - FLANK > one.times[1] and end + FLANK < one.times[-2]:
            around = steps_between(one.times, start - FLANK, end + FLANK)
            inside = steps_between(one.times, start, end)
            losses.append(end - start - inside * 2 * FLANK / (around - inside))
    return mean(losses) * int(one.process["windows"] - 1)


def measure(name: str, options: argparse.Namespace) -> None:
    modes = ["sampled", "none", "full"]
    if shutil.which("nsys"):
        modes += ["nsys", "nsys nodes"] if name == "graph" else ["nsys"]
    runs: dict[str, list[Run]] = {mode: [] for mode in modes}
    for pair in range(options.pairs):
        for mode in modes if pair % 2 == 0 else reversed(modes):
            if mode in ("none", "sampled") or pair < options.full_pairs:
                runs[mode].append(run_loop(name, mode, options.short * LOOPS[name][1]))

    def paired(mode: str) -> list[tuple[Run, Run]]:
        return list(zip(runs.get(mode, []), runs["none"], strict=False))

    def lengthening(mode: str) -> Figure:
        return mean([elapsed(traced) - elapsed(bare) for traced, bare in paired(mode)])

    def slowdown(mode: str) -> str:
        shares = [step_seconds(traced) / step_seconds(bare) - 1 for traced, bare in paired(mode)]
        if not shares:
            return "not run"
        over = "over " if any(one.cut_short for one in runs[mode]) else ""
        return f"{mean(shares) * 100:.0f} %, {over}{lengthening(mode):.1f} s"

    fixed = lengthening("sampled")
    step = statistics.fmean(map(step_seconds, runs["none"]))
    long = run_loop(name, "sampled", options.long / step)
    start = mean(
        [elapsed(one) - after_the_command(one) - elapsed(bare) for one, bare in paired("sampled")]
    )
    end = Figure(after_the_command(long), 0)
    share = (start + cost_of_later_windows(long) + end) * (100 / elapsed(long))
    row(
        name,
        f"{step * 1000:.2f} ms, {events_in_a_step(long):.0f} events",
        f"{fixed:.2f} s",
        f"{share:.2f} % of {elapsed(long):.0f} s",
        f"{long.process['windows']}, {long.report['coverage'] * 100:.1f} %",
        f"{(events_in_a_step(long) / events_in_a_step(runs['full'][0]) - 1) * 100:+.1f} %",
        slowdown("full"),
        slowdown("nsys") + (f"; by node {slowdown('nsys nodes')}" if name == "graph" else ""),
        str(sum(one.report["dropped"] for one in runs["full"])),
    )
    for note in long.report["notes"]:
        print(f"{name}: {note}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loops", nargs="+", choices=LOOPS, default=list(LOOPS))
    parser.add_argument("--pairs", type=int, default=5, help="short runs of each kind")
    parser.add_argument("--full-pairs", type=int, default=5, help="of those, with full tracing")
    parser.add_argument("--short", type=float, default=4, help="seconds")
    parser.add_argument("--long", type=float, default=62, help="seconds")
    options = parser.parse_args()
    heading(
        "loop",
        "bare step",
        "sampled, short run",
        "sampled, long run",
        "its windows, coverage",
        "its estimated counts",
        "full: a step, a short run",
        "Nsight Systems: the same",
        "records lost",
    )
    for name in options.loops:
        measure(name, options)


if __name__ == "__main__":
    main()
