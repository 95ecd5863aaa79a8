"""Unmodified jobs, three times each through `sbatch --offload=auto` on a real GPU with 16 cores."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figures import heading, row
from job_runs import FOLDER, prepare
from runs import ROOT, WORKLOADS

CLUSTER = str(ROOT / "scripts/cluster")
# The private cluster's nodes claim cores that they may not have, so Slurm binds no job there.
BINDING = (
    '[ -n "$SLURM_ARRAY_TASK_ID" ] || taskset -pc 0-$((SLURM_CPUS_ON_NODE - 1)) $SLURM_TASK_PID'
)
SHARDS = "shared: [{from: gpu, to: shards, shards: 8, memory_gb: 64}]"
TIMES = re.compile(r"loop \S+( from \S+)?|(?s:sadvise: job.*)")


@dataclass
class Script:
    cores: int
    command: str
    copies: int = 1  # that run at once
    repeatable: bool = True  # it prints the same at each run
    on_shards: bool = False  # it is light enough for an eighth of a GPU

    def text(self, copies: int) -> str:
        line = f"for i in $(seq {copies}); do {self.command} & done; wait"
        cores = self.cores * copies // self.copies
        options = f"--gres=gpu:1 --cpus-per-task={cores} --mem=7G"
        return f"#!/bin/bash\n#SBATCH {options}\n{line if copies > 1 else self.command}\n"


SCRIPTS = {
    "torch_fetches": Script(8, "python3 torch_fetches.py 350"),
    "fetched_spectra": Script(8, "python3 fetched_spectra.py 1000"),
    "cupy_without_pool": Script(1, "python3 cupy_without_pool.py 10000"),
    "numba_host_arrays": Script(8, "python3 numba_host_arrays.py 700"),
    "lammps": Script(1, "srun lmp -sf gpu -pk gpu 1 -var steps 1500 -in melt.lammps", 1, False),
    "memory_loops": Script(1, f"srun {WORKLOADS}/memory_loops uploads 350"),
    "water_box": Script(8, "python3 water_box.py 20000", 8, False),
    "small_network": Script(8, "python3 small_network.py 2500", 8, False, True),
}


@dataclass
class Run:
    told: str
    output: str
    report: dict[str, Any]

    def loops_seconds(self) -> float:
        """From the start of the first main loop to the end of the last."""
        loops = [
            tuple(map(float, one))
            for one in re.findall(r"loop ([\d.]+) from ([\d.]+)", self.output)
        ]
        return max(sum(loop) for loop in loops) - min(start for _, start in loops)


def in_cluster(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([CLUSTER, "run", *words], cwd=FOLDER, capture_output=True, text=True)


def submit(name: str, text: str, options: str = "--offload=auto") -> Run:
    (FOLDER / f"{name}.sh").write_text(text)
    submitted = in_cluster("sbatch", *options.split(), f"{name}.sh")
    job = submitted.stdout.split()[-1]
    while in_cluster("squeue", "--noheader").stdout:
        time.sleep(0.1)
    report = json.loads(in_cluster("sadvise", "report", "--format=json", job).stdout)
    output = "".join(file.read_text() for file in FOLDER.glob(f"slurm-{job}[._]*"))
    run = Run(submitted.stderr.strip(), output, report)
    (FOLDER / f"{name}.{job}.log").write_text(f"{run.told}\n{run.output}")
    return run


def measure(name: str, script: Script) -> None:
    runs = [submit(name, script.text(script.copies)) for _ in range(3)]
    seconds = [run.report["wall_seconds"] for run in runs]
    same = len({TIMES.sub("", run.output) for run in runs}) == 1
    packing = ""
    if script.copies > 1:
        alone = submit(f"{name}_alone", script.text(1))
        loops = [runs[0], runs[2]]
        if script.on_shards:
            array = f"--offload=shared --array=1-{script.copies}"
            loops.append(submit(f"{name}_alone", script.text(1), array))
        gains = [
            f"{script.copies * alone.loops_seconds() / one.loops_seconds():.2f}" for one in loops
        ]
        predicted = (alone.report["packing"] or {}).get("throughput", 1)
        packing = f"{', '.join(gains)}; predicted {predicted:.1f}"
    row(
        name,
        ", ".join(f"{one:.1f} s" for one in seconds),
        f"{seconds[0] / seconds[2]:.2f}",
        ("yes" if same else "NO") if script.repeatable else "",
        "; ".join(run.told.removeprefix("sbatch: sadvise: ") for run in runs[1:]),
        packing,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="JOB", help="all by default")
    names = parser.parse_args().names or list(SCRIPTS)
    prepare(names)
    for old in FOLDER.glob("slurm-*"):
        old.unlink()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SADVISE_CLUSTER"] = str(Path(home, "cluster"))
        setup = f"echo '{BINDING} >/dev/null' >>hide-gpu; echo '{SHARDS}' >>policy.yaml"
        extra = {"SADVISE_CLUSTER_KIND": "shards", "SADVISE_CLUSTER_EXTRA": setup}
        subprocess.run([CLUSTER, "start"], env=os.environ | extra, check=True)
        try:
            heading("job", "runs", "gain", "same output", "choices", "throughput: 1, 3, array")
            for name in names:
                measure(name, SCRIPTS[name])
        finally:
            subprocess.run([CLUSTER, "stop"])


if __name__ == "__main__":
    main()
