"""Times the end of jobs with a long history or many steps. Run it with `scripts/cluster run`."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from figures import heading, row
from runs import ROOT

RECORDS = 50_000
STEPS = 30_000
CONDENSING_PERIOD = 250
MINE = Path(os.environ["SLURM_CONF"]).with_name("spool") / str(os.getuid())


def srun_ms(*options: str) -> float:
    time.sleep(0.3)
    start = time.monotonic()
    subprocess.run(["srun", *options, "true"], capture_output=True, check=True)
    return 1000 * (time.monotonic() - start)


def compare_sruns(history: str) -> None:
    """They take turns, so that a change in the machine's load meets both."""
    options = [[], ["--offload=advise"], ["--offload=auto"]]
    rounds = [[srun_ms(*one) for one in options] for _ in range(41)]
    row(history, *(f"{statistics.median(times):.0f} ms" for times in zip(*rounds, strict=True)))


def time_sruns() -> None:
    heading("history", "srun true, median of 41", "with --offload=advise", "with --offload=auto")
    compare_sruns("short")
    record = next((MINE / "runs").iterdir()).read_text()
    key = json.loads(record)["identity"]["key"]
    for number in range(RECORDS):
        other = record.replace(key, f"{number % 5000:016x}")
        (MINE / f"runs/{1_000_000 + number}.0.json").write_text(other)
    time.sleep(60)  # for the service to index them
    compare_sruns(f"{RECORDS:,} records")


def finish_step(job: str, step: int, folder: Path) -> float:
    """Runs what the plugin does at the end of a step, and returns its seconds."""
    (folder / "stage").mkdir()
    now = time.time_ns()
    words = [f"--job={job}", f"--step={step}", f"--start-ns={now}", f"--end-ns={now}"]
    subprocess.run(["sadvise", "finish", "--stage=stage", *words], cwd=folder, check=True)
    return (time.time_ns() - now) / 1e9


def time_many_steps(folder: Path, recording: str) -> None:
    """One real step's summary is copied, each copy starting where the one before ends."""
    script = "srun true; touch ran; until [ -e go ]; do sleep 0.1; done"
    options = ["--parsable", "--offload=advise", "--gres=gpu:1", "--wrap", script]
    job = subprocess.check_output(["sbatch", *options], cwd=folder, text=True).strip()
    while not (folder / "ran").exists():
        time.sleep(0.1)
    part = json.loads((ROOT / f"tests/fixtures/jobs/{recording}.json").read_text())
    part["job"] = json.loads(next((MINE / job).glob("node.*")).read_text())["job"]
    span = part["end_unix_ns"] - part["start_unix_ns"]
    condensing = []
    for step in range(1, STEPS + 1):
        part["job"]["step"] = str(step)
        for timed in part, *part["processes"]:
            timed["start_unix_ns"] += span
            timed["end_unix_ns"] += span
        (MINE / job / f"node.0.{step}.0.recorded.json").write_text(json.dumps(part))
        if step % CONDENSING_PERIOD == 0:
            condensing.append(finish_step(job, step, folder))
    (folder / "go").touch()
    start = time.monotonic()
    while subprocess.check_output(["squeue", "-hj", job]):
        time.sleep(0.1)
    seconds = time.monotonic() - start
    record = json.loads((MINE / f"runs/{job}.0.json").read_text())
    process = part["processes"][0]
    each = (process["estimated"] or process["observed"])["kernels"]["count"]
    row(
        f"`{recording}`, {len(json.dumps(part, separators=(',', ':'))) / 1000:.0f} kB",
        f"{statistics.median(condensing):.2f} s, at most {max(condensing):.2f} s",
        f"{seconds:.1f} s",
        f"{record['habits']['launches'] // each:,}",
    )
    shutil.rmtree(MINE / job)


def main() -> None:
    heading("each step", "every 250th step's end", "the job's end", "steps in its record")
    for recording in "cupy_solver", "crowded_workers":
        with tempfile.TemporaryDirectory() as folder:
            time_many_steps(Path(folder), recording)
    time_sruns()


if __name__ == "__main__":
    main()
