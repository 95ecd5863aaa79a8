"""SimGrid as the judge of `sadvise map`, against block order. Exits 1 if a target is missed."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from patterns import BYTES, Flows, mapped, shuffled, stencil

NODES = 64
PER_NODE = 2
RANKS = NODES * PER_NODE
LEAST_GAIN = 0.25

# Each of our shapes, and the same network in SimGrid's words.
NETWORKS = {
    "fattree:2x8x8": 'topology="FAT_TREE" topo_parameters="2;8,8;1,2;1,1"',
    "torus:4x4x4": 'topology="TORUS" topo_parameters="4,4,4"',
}
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="world" routing="Full">
<cluster id="c" prefix="n" suffix="" radical="0-{last}" speed="1Gf" bw="12.5GBps" lat="0.3us"
  loopback_bw="1000GBps" loopback_lat="0us" {network}/>
</zone></platform>
"""


def patterns() -> list[tuple[str, Flows, bool]]:
    """Each with its name, and whether it has locality that block order misses."""
    everyone = range(RANKS)
    dice = random.Random(3)
    return [
        ("2D stencil, shuffled", shuffled(stencil([16, 8], True)), True),
        ("3D stencil, shuffled", shuffled(stencil([8, 4, 4], True)), True),
        ("ring, shuffled", shuffled(stencil([RANKS], True)), True),
        ("all-to-all", {(a, b): BYTES for a in everyone for b in everyone if a != b}, False),
        ("master and workers", {p: BYTES for a in everyone[1:] for p in ((0, a), (a, 0))}, False),
        ("3D stencil, in order", stencil([8, 4, 4], True), False),
        (
            "four random partners",
            {(a, b): BYTES for a in everyone for b in dice.sample(everyone, 4) if a != b},
            False,
        ),
    ]


def simulated_seconds(folder: Path, node_of_rank: list[int]) -> float:
    (folder / "hosts").write_text("".join(f"n{node}\n" for node in node_of_rank))
    command = f"smpirun -np {RANKS} -platform platform.xml -hostfile hosts ./exchange flows"
    quiet = ["--cfg=smpi/simulate-computation:no", "--log=root.thres:error"]
    return float(subprocess.check_output(command.split() + quiet, cwd=folder))


def judge(folder: Path) -> bool:
    source = Path(__file__).with_name("exchange.c")
    subprocess.check_call(["smpicc", "-O1", source, "-o", folder / "exchange"])
    met = True
    print("| network | pattern | block order, ms | mapped, ms | simulated gain | predicted gain |")
    print("|---|---|--:|--:|--:|--:|")
    for shape, network in NETWORKS.items():
        (folder / "platform.xml").write_text(PLATFORM.format(last=NODES - 1, network=network))
        for name, flows, has_locality in patterns():
            (folder / "flows").write_text("".join(f"{a} {b} {n}\n" for (a, b), n in flows.items()))
            result = mapped(flows, shape, PER_NODE)[0]
            block = [rank // PER_NODE for rank in range(RANKS)]
            ours = [int(result["nodes"][index]) for index in result["node_of_rank"]]
            before = simulated_seconds(folder, block)
            after = before if ours == block else simulated_seconds(folder, ours)
            gain = 1 - after / before
            met &= gain >= (LEAST_GAIN if has_locality else 0)
            print(
                f"| {shape} | {name} | {before * 1e3:.2f} | {after * 1e3:.2f} "
                f"| {gain * 100:.0f} % | {result['predicted_gain'] * 100:.0f} % |",
                flush=True,
            )
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if judge(Path(scratch)) else 1)
