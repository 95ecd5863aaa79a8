"""Times the end of jobs with a long history or many steps. Run it with `scripts/cluster run`."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from figures import heading, row
from runs import ROOT

RECORDS = 50_000
STEPS = 30_000
MINE = Path(os.environ["SLURM_CONF"]).with_name("spool") / str(os.getuid())
REPLAY = f"{ROOT}/build/tests/bin/replay_profile {ROOT}/tests/fixtures/array_add.json"


def srun_ms(*options: str) -> float:
    time.sleep(0.3)
    start = time.monotonic()
    subprocess.run(["srun", *options, "true"], capture_output=True, check=True)
    return 1000 * (time.monotonic() - start)


def compare_sruns(history: str) -> None:
    """They take turns, so that a change in the machine's load meets both."""
    pairs = [(srun_ms(), srun_ms("--offload=advise")) for _ in range(41)]
    row(history, *(f"{statistics.median(times):.0f} ms" for times in zip(*pairs, strict=True)))


def time_sruns() -> None:
    heading("history", "srun true, median of 41", "with --offload=advise")
    compare_sruns("short")
    record = next((MINE / "runs").iterdir()).read_text()
    key = json.loads(record)["identity"]["key"]
    for number in range(RECORDS):
        other = record.replace(key, f"{number % 5000:016x}")
        (MINE / f"runs/{1_000_000 + number}.0.json").write_text(other)
    time.sleep(60)  # for the service to index them
    compare_sruns(f"{RECORDS:,} records")


def time_many_steps(folder: Path) -> None:
    """One real step's summary is copied, each copy starting where the one before ends."""
    script = f"srun {REPLAY}; touch ran; until [ -e go ]; do sleep 0.1; done"
    options = ["--parsable", "--offload=advise", "--gres=gpu:1", "--wrap", script]
    job = subprocess.check_output(["sbatch", *options], cwd=folder, text=True).strip()
    while not (folder / "ran").exists():
        time.sleep(0.1)
    part = json.loads(next((MINE / job).glob("node.*")).read_text())
    span = part["end_unix_ns"] - part["start_unix_ns"]
    for step in range(1, STEPS):
        part["job"]["step"] = str(step)
        for timed in part, *part["processes"]:
            timed["start_unix_ns"] += span
            timed["end_unix_ns"] += span
        (MINE / job / f"node.0.{step}.0.host.json").write_text(json.dumps(part))
    (folder / "go").touch()
    start = time.monotonic()
    while subprocess.check_output(["squeue", "-hj", job]):
        time.sleep(0.1)
    seconds = time.monotonic() - start
    record = json.loads((MINE / f"runs/{job}.0.json").read_text())
    each = part["processes"][0]["observed"]["kernels"]["count"]
    heading("steps", "bytes of each", "the job's end takes", "steps in its record")
    row(
        f"{STEPS:,}",
        f"{len(json.dumps(part)):,}",
        f"{seconds:.1f} s",
        f"{record['habits']['launches'] // each:,}",
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_many_steps(Path(folder))
    time_sruns()


if __name__ == "__main__":
    main()
