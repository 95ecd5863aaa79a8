"""Runs the jobs of tests/workloads/jobs on a real GPU, as written and with their fixes."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from runs import ROOT, SADVISE

JOBS = ROOT / "tests/workloads/jobs"
FOLDER = Path("/tmp/jobs")  # recordings name it
PATIENCE_SECONDS = 75
SIDE_BY_SIDE = 4


@dataclass
class Job:
    name: str
    steps: int
    findings: list[str] | None = None
    verdict: str | None = None
    held_out: bool = False
    cores: int = 8
    command: str = ""
    fixed: str = ""

    def has_fix(self) -> bool:
        """Some jobs that belong on CPUs have a port too, to show that it does not pay."""
        if self.verdict == "cpu":
            return "FIXED" in (JOBS / f"{self.name}.py").read_text()
        return bool(self.findings) or self.verdict == "gpu"

    def line(self, fixed: bool = False) -> str:
        usual = f"python3 {self.name}.py $STEPS{' fixed' if fixed else ''}"
        return ((self.fixed if fixed else self.command) or usual).replace("$STEPS", str(self.steps))


def jobs() -> dict[str, Job]:
    table = tomllib.loads((JOBS / "cases.toml").read_text())
    return {name: Job(name, **entry) for name, entry in table.items()}


def prepare(names: list[str]) -> None:
    fresh = not FOLDER.exists()
    shutil.copytree(JOBS, FOLDER, dirs_exist_ok=True)
    if not fresh:
        return
    subprocess.run([sys.executable, "make_inputs.py"], cwd=FOLDER, capture_output=True)
    # CuPy and OpenMM keep the kernels that they compile, and their users seldom see a first run.
    short_runs = [
        subprocess.Popen([sys.executable, script, "1", form], cwd=FOLDER, stdout=subprocess.DEVNULL)
        for script in JOBS.glob("*.py")
        if script.stem in names and re.search("import (cupy|openmm)", script.read_text())
        for form in ("as written", "fixed")
    ]
    for run in short_runs:
        run.wait()


def loop_seconds(output: str) -> list[float]:
    return [float(one) for one in re.findall(r"(?m)^(?:loop|Loop time of) ([\d.]+)", output)]


def run_timed(words: list[str], variables: dict[str, str], turns: int = 1) -> float | None:
    """The seconds of its main loop, or else of all of it."""
    start = time.monotonic()
    ran = subprocess.run(
        ["timeout", str(turns * PATIENCE_SECONDS), *words],
        cwd=FOLDER,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    wall = time.monotonic() - start
    loop = max(loop_seconds(ran.stdout), default=wall)
    print(f"{words[-1]}: {loop:.1f} s of {wall:.1f}", flush=True)
    if ran.returncode != 0:
        print(ran.stderr[-1500:], flush=True)
        return None
    return loop


def record(job: Job, first_core: int, to: Path) -> float | None:
    profile = FOLDER / f"profile.{job.name}"
    shutil.rmtree(profile, ignore_errors=True)
    cores = f"{first_core}-{first_core + job.cores - 1}"
    seconds = run_timed(
        ["taskset", "-c", cores, SADVISE, "run", "-o", str(profile), "--", "sh", "-c", job.line()],
        {"CUDA_VISIBLE_DEVICES": "" if job.verdict else "0"},
    )
    for part in profile.glob("*.json"):
        text = part.read_text().replace(sys.prefix, "/opt/venv").replace(str(ROOT), "/opt/sadvise")
        summary = json.loads(re.sub(r"GPU-[0-9a-f-]{36}", "GPU-0", text)) | {"host": "node"}
        (to / f"{job.name}.json").write_text(json.dumps(summary, separators=(",", ":")) + "\n")
    return seconds


def measure(chosen: list[Job], to: Path) -> dict[str, dict[str, float | None]]:
    """It takes 16 cores. NVML sees a whole GPU, so only jobs without one run beside a recording."""
    prepare([job.name for job in chosen])
    shutil.rmtree(FOLDER / "inductor", ignore_errors=True)
    times: dict[str, dict[str, float | None]] = {job.name: {} for job in chosen}

    on_gpu = [job for job in chosen if not job.verdict]
    on_cpus = iter([job for job in chosen if job.verdict])  # for whichever cores are free

    def record_all(first_core: int) -> None:
        for job in itertools.chain(on_gpu if first_core == 0 else [], on_cpus):
            times[job.name]["loop"] = record(job, first_core, to)

    def run_fixed(job: Job, cores: str = "0-7") -> None:
        words = ["taskset", "-c", cores, "sh", "-c", job.line(fixed=True)]
        variables = {"JOB_TURNS": str(FOLDER / "job.py")}
        times[job.name]["fixed_loop"] = run_timed(words, variables, SIDE_BY_SIDE)

    # Fixed jobs start side by side, and take turns for their loops.
    scripts = [job for job in chosen if job.has_fix() and not job.command]
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        list(pool.map(record_all, (0, 8)))
        list(pool.map(run_fixed, scripts, ["0-7", "8-15"] * len(scripts)))
    for job in chosen:
        if job.has_fix() and job.command:
            run_fixed(job)
    return times
