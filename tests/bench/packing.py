"""The files that a day of jobs leaves in the spool, before and after `sadvise prune`."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from figures import heading, row
from runs import ROOT, SADVISE

JOBS = 10_000  # a tenth of a large site's day, all of one user


def timed(*words: str) -> str:
    start = time.monotonic()
    subprocess.run([SADVISE, *words], check=True, capture_output=True)
    return f"{time.monotonic() - start:.2f} s"


def fill(folder: Path) -> None:
    """Each job has a batch step, a step with the stacks of a real job, its reports and a record."""
    released = ROOT / "tests/fixtures/released/spool/0"
    files = {file.name: file.read_bytes() for file in (released / "1").iterdir()}
    step = next(name for name in files if name.startswith("node.") and "batch" not in name)
    stacks = json.loads((ROOT / "tests/fixtures/jobs/image_folder.json").read_text())
    summary = json.loads(files[step]) | {"host_profile": stacks["host_profile"]}
    files[step] = json.dumps(summary).encode()
    (folder / "runs").mkdir(parents=True)
    yesterday = time.time() - 86_400
    for job in range(1, JOBS + 1):
        (folder / str(job)).mkdir()
        for name, content in files.items():
            (folder / str(job) / name).write_bytes(content)
        record = folder / f"runs/{job}.0.json"
        record.write_bytes((released / "runs/1.0.json").read_bytes())
        for path in (folder / str(job), record):
            os.utime(path, (yesterday, yesterday))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        spool = Path(name, "spool")
        fill(spool / str(os.getuid()))
        os.environ["SADVISE_CONF"] = str(Path(name, "sadvise.conf"))
        Path(name, "sadvise.conf").write_text("spool = spool\n")
        heading("", "files and folders for each job", "one report", "history", "the pruning")
        for state in ("loose", "packed"):
            pruning = timed("prune") if state == "packed" else ""
            entries = sum(1 for _ in spool.rglob("*")) / JOBS
            row(state, f"{entries:.3f}", timed("report", "5000"), timed("history"), pruning)


if __name__ == "__main__":
    main()
