"""The CPU time that the sampler and its helpers take beside jobs of three kinds. No GPU is used."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from figures import heading, row
from runs import SADVISE

ARRAYS = """import numpy, time
end = time.time() + {0}
while time.time() < end: numpy.sin(numpy.ones(99999))"""


def children_of(process: int) -> list[int]:
    return [
        int(pid) for pid in Path(f"/proc/{process}/task/{process}/children").read_text().split()
    ]


def sampler_seconds(run: int) -> float:
    """Of the sampler under `sadvise run`, and of the helpers that it waited for."""
    for supervisor in children_of(run):
        for child in children_of(supervisor):
            name, _, rest = Path(f"/proc/{child}/stat").read_text().rpartition(") ")
            if name.endswith("(sadvise-node"):
                return sum(map(int, rest.split()[11:15])) / os.sysconf("SC_CLK_TCK")
    raise SystemExit("the sampler is not running")


def measure(name: str, command: list[str], seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with subprocess.Popen(
            [SADVISE, "run", "-o", folder, "--", *command], stderr=subprocess.DEVNULL
        ) as run:
            time.sleep(seconds - 1)
            cost = sampler_seconds(run.pid)
        summary = next(Path(folder).iterdir()).read_text()
    samples = json.loads(summary)["host_profile"]["samples"]
    row(
        name,
        f"{cost:.2f} s",
        f"{100 * cost / (seconds - 1):.2f} %",
        str(samples),
        f"{len(summary) / 1000:.0f} kB",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("command", nargs="*", help="a job of your own that runs at least that long")
    options = parser.parse_args()
    seconds = options.seconds
    heading("job", "the sampler's CPU time", "share of a core", "samples", "summary")
    if options.command:
        measure(" ".join(options.command), options.command, seconds)
        return
    measure("a NumPy loop", ["/usr/bin/python3", "-c", ARRAYS.format(seconds)], seconds)
    measure("a native loop", ["timeout", str(seconds), "sha256sum", "/dev/zero"], seconds)
    many = f"for i in $(seq 3000); do sleep {seconds} & done; wait"
    measure("3,000 sleeping processes", ["bash", "-c", many], seconds)


if __name__ == "__main__":
    main()
