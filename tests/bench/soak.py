"""The profiler's memory over millions of launches on a real GPU, nine in ten of them in graphs."""

import argparse

from figures import heading, row
from runs import WORKLOADS, Run, run


def soak(mode: str, millions: int) -> Run:
    return run(mode, [str(WORKLOADS / "scenes"), "soak", str(millions)])


def mebibytes(one: Run, column: int) -> list[int]:
    """After each million: resident host memory in column 1, used device memory in column 2."""
    return [int(line.split()[column]) for line in one.output.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, default=30)
    parser.add_argument("--modes", nargs="+", default=["sampled", "full"])
    options = parser.parse_args()
    bare = soak("none", 1)
    heading("mode", "kernels", "lost", "more host memory", "more device memory", "summary")
    for mode in options.modes:
        one = soak(mode, options.millions)
        growth = []
        for column in (1, 2):
            more = [size - mebibytes(bare, column)[0] for size in mebibytes(one, column)]
            growth.append(f"{more[0]} MiB at first, {max(more)} at most, {more[-1]} at last")
        kernels = one.report["estimated_totals"]["kernels"]["count"]
        row(mode, f"{kernels:,}", str(one.report["dropped"]), *growth, f"{one.summary_bytes:,} B")


if __name__ == "__main__":
    main()
