"""Traffic for the benchmarks, and the call of `sadvise map` that they share."""

import itertools
import json
import os
import random
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Flows = dict[tuple[int, int], int]  # bytes, by sender and receiver

SADVISE = os.environ.get("SADVISE", str(Path(__file__).parents[4] / "build/bin/sadvise"))
BYTES = 1 << 20


def stencil(sizes: list[int], periodic: bool, corners: bool = False) -> Flows:
    """Each rank sends to its neighbours across faces, and with `corners` across those too."""
    rank_of = {cell: i for i, cell in enumerate(itertools.product(*map(range, sizes)))}
    steps = itertools.product((-1, 0, 1), repeat=len(sizes))
    chosen = [step for step in steps if sum(map(abs, step)) == 1 or (corners and any(step))]
    flows: Flows = {}
    for cell, rank in rank_of.items():
        for step in chosen:
            there = (at + by for at, by in zip(cell, step, strict=True))
            other = tuple(at % n if periodic else at for at, n in zip(there, sizes, strict=True))
            if other in rank_of:
                flows[rank, rank_of[other]] = BYTES
    return flows


def ranks_of(flows: Flows) -> int:
    return 1 + max(map(max, flows))


def shuffled(flows: Flows) -> Flows:
    order = list(range(ranks_of(flows)))
    random.Random(1).shuffle(order)
    return {(order[a], order[b]): size for (a, b), size in flows.items()}


def timed(*arguments: str) -> tuple[dict[str, Any], float]:
    """What a command prints, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output([SADVISE, *arguments, "--format", "json"], timeout=60)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(printed), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def mapped(flows: Flows, topology: str, ranks_per_node: int) -> tuple[dict[str, Any], float]:
    with tempfile.NamedTemporaryFile("w") as file:
        print("%%MatrixMarket matrix coordinate integer general", file=file)
        print(ranks_of(flows), ranks_of(flows), len(flows), file=file)
        file.writelines(f"{a + 1} {b + 1} {size}\n" for (a, b), size in flows.items())
        file.flush()
        return timed(
            "map",
            f"--topology={topology}",
            f"--traffic={file.name}",
            f"--ranks-per-node={ranks_per_node}",
        )
