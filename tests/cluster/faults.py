#!/usr/bin/env python3
"""Runs jobs under --offload=auto on a private cluster while things go wrong, and counts the lost.

    tests/cluster/faults.py [JOBS [SEED]]

On CPUs a job does its work, fails, is killed, skips its work, does a part or never ends, as the
seed has it. Meanwhile the service is killed, and the spool is filled or hangs. The GPU is replayed.
A job is lost unless it ends as COMPLETED with its whole result, before its dependant starts.
It needs root. It prints the counts as JSON, and exits with 1 if a job was lost.
"""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RESULT_LINES = 20000
FATES = ["works"] * 4 + ["fails", "killed", "skips", "partial", "step_fails", "slow"]
RUNS_OF_A_FAMILY = 4
FAMILIES_AT_ONCE = 16

SCRIPT = f"""#!/bin/bash
#SBATCH --gres=gpu:1 --time=2 --offload=auto --offload-paths=cpu
lines={RESULT_LINES}
if [ -z "$SADVISE_MODE" ]; then
  {ROOT}/build/tests/bin/replay_profile {ROOT}/tests/fixtures/array_add.json
else
  case $(<.fate) in
    fails) exit 1 ;;
    killed) kill -9 $$ ;;
    skips) exit 0 ;;
    partial) lines=1000 ;;
    step_fails) srun false; exit 0 ;;
    slow) sleep 500 ;;
  esac
fi
seq $lines >result-$SLURM_JOB_ID
"""

# Four jobs fit on a node, and Slurm remembers them all.
LARGER_NODES = """
for i in null zero full random; do
  ln -s /dev/$i gpu-$i
  echo "NodeName=gpu[1-4] Name=gpu File=$PWD/gpu-$i"
done >gres.conf
sed -i 's/CPUs=16/CPUs=64/; s/Gres=gpu:1/Gres=gpu:4/' slurm.conf
echo MinJobAge=120 >>slurm.conf
mount -t tmpfs -o size=256m,mode=3773 spool spool
"""


class Cluster:
    def __init__(self, work: Path) -> None:
        self.link = work / "cluster"
        os.environ.update(SADVISE_CLUSTER=str(self.link), SADVISE_CLUSTER_EXTRA=LARGER_NODES)
        self.control("start")
        self.spool = self.link.resolve() / "spool"
        self.states: dict[str, list[str]] = {}
        self.news = threading.Condition()

    def control(self, *words: str, folder: Path | None = None) -> str:
        command = [str(ROOT / "scripts/cluster"), *words]
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=True
        ).stdout

    def watch(self, done: threading.Event) -> None:
        columns = "--Format=JobID:|,ArrayJobID:|,State:|,Partition:|,RestartCnt:"
        while not done.wait(0.7):
            lines = self.control("run", "squeue", "-h", "-r", "-t", "all", columns).split()
            jobs: dict[str, list[str]] = {}
            for line in lines:
                jobs.setdefault(line.split("|")[1], []).append(line)
            with self.news:
                self.states = jobs
                self.news.notify_all()

    def submit(self, folder: Path, *arguments: str) -> str:
        return self.control("run", "sbatch", "--parsable", *arguments, folder=folder).strip()

    def await_end(self, job: str) -> list[list[str]]:
        """The columns of each of its tasks. One that never ends is given up after five minutes."""

        def tasks() -> list[list[str]]:
            return [line.split("|") for line in self.states.get(job, [])]

        def ended() -> bool:
            live = ("PENDING", "RUNNING", "COMPLETING", "REQUEUED")
            return bool(tasks()) and not any(task[2] in live for task in tasks())

        with self.news:
            self.news.wait_for(ended, timeout=300)
            return tasks()

    def stop(self) -> None:
        subprocess.run(["umount", "--lazy", self.spool], check=False)
        self.control("stop")


def disturb(cluster: Cluster, rng: random.Random, done: threading.Event) -> Counter[str]:
    faults: Counter[str] = Counter()
    kinds = ["service_killed", "spool_full", "spool_hung"]
    rng.shuffle(kinds)
    while not done.wait(rng.uniform(5, 15)):
        kind = kinds[faults.total() % len(kinds)]
        faults[kind] += 1
        if kind == "service_killed":
            os.kill(int((cluster.link / "pids/sadvise").read_text().split()[0]), signal.SIGKILL)
            done.wait(rng.uniform(1, 5))
            cluster.control("service", "start")
        elif kind == "spool_full":
            filler = cluster.spool / "filler"
            subprocess.run(["cp", "/dev/zero", filler], stderr=subprocess.DEVNULL, check=False)
            done.wait(rng.uniform(2, 6))
            filler.unlink()
        else:  # a FUSE file system whose server never answers
            with open("/dev/fuse", "r+b", buffering=0) as server:
                options = f"fd={server.fileno()},rootmode=40000,user_id=0,group_id=0"
                mount = ["mount", "-i", "--no-canonicalize", "-t", "fuse", "-o", options, "hung"]
                subprocess.run([*mount, cluster.spool], pass_fds=[server.fileno()], check=True)
                done.wait(rng.uniform(4, 9))
            subprocess.run(["umount", "--lazy", "-c", cluster.spool], check=True)
    return faults


def run_family(cluster: Cluster, folder: Path, rng: random.Random) -> Counter[str]:
    """Submits one job several times, so that it is profiled, tried and may settle."""
    folder.mkdir()
    (folder / "job.sh").write_text(SCRIPT)
    counts: Counter[str] = Counter()
    for _ in range(RUNS_OF_A_FAMILY):
        fate = rng.choice(FATES)
        (folder / ".fate").write_text(fate)
        array = ["--array=1-2"] if rng.random() < 0.1 else []
        job = cluster.submit(folder, *array, "job.sh")
        if not array and rng.random() < 0.1:
            check = f"test $(wc -l <result-{job}) = {RESULT_LINES}"
            dependant = cluster.submit(
                folder,
                "-p",
                "cpu",
                "-d",
                f"afterok:{job}",
                "--kill-on-invalid-dep=yes",
                "--wrap",
                check,
            )
            counts["dependants"] += 1
            counts["lost"] += [task[2] for task in cluster.await_end(dependant)] != ["COMPLETED"]
        tasks = cluster.await_end(job)
        counts["jobs"] += 1
        counts["lost"] += not tasks
        for task, _, state, partition, restarts in tasks:
            result = folder / f"result-{task}"
            whole = result.exists() and result.read_text().count("\n") == RESULT_LINES
            if state != "COMPLETED" or not whole or int(restarts) > 1:
                print(f"lost: job {task} ({fate}) is {state} on {partition}", file=sys.stderr)
                counts["lost"] += 1
            counts["array_tasks"] += bool(array)
            counts["completed_on_cpus"] += partition == "cpu"
            counts[f"went_back_{fate}"] += int(restarts)
    return counts


def main() -> int:
    if "OWN_MOUNTS" not in os.environ:
        os.environ["OWN_MOUNTS"] = "1"
        os.execvp("unshare", ["unshare", "--mount", sys.executable, *sys.argv])
    jobs, seed = (int(word) for word in (sys.argv[1:] + ["2000", "1"][len(sys.argv) - 1 :]))
    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor(2) as background:
        cluster = Cluster(Path(work))
        done = threading.Event()
        try:
            background.submit(cluster.watch, done)
            faults = background.submit(disturb, cluster, random.Random(seed), done)
            with ThreadPoolExecutor(FAMILIES_AT_ONCE) as pool:
                families = [
                    pool.submit(
                        run_family, cluster, Path(work, f"f{i}"), random.Random(f"{seed} {i}")
                    )
                    for i in range(jobs // RUNS_OF_A_FAMILY)
                ]
                counts = sum((family.result() for family in families), Counter())
            done.set()
            counts += faults.result()
            drained = cluster.control("run", "sinfo", "--noheader", "--list-reasons")
        finally:
            done.set()
            background.shutdown()
            cluster.stop()
    print(json.dumps({"lost": 0, **counts, "drained": len(drained.splitlines())}, sort_keys=True))
    return 1 if counts["lost"] or drained else 0


if __name__ == "__main__":
    sys.exit(main())
