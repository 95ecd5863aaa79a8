"""Whether the jobs of tests/workloads/jobs print the same with the remedies as without."""

import dataclasses
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from figures import heading, row
from job_runs import FOLDER, Job, jobs, prepare
from runs import SADVISE

APPLY = [SADVISE, "run", "--apply", "copies,allocations", "--"]
TIMES = re.compile(r"(?m)^loop .*$")


def compare(job: Job) -> None:
    line = ["sh", "-c", dataclasses.replace(job, steps=job.steps // 8 + 1).line()]
    bare, applied = (
        subprocess.run(words, cwd=FOLDER, capture_output=True, text=True)
        for words in (line, APPLY + line)
    )
    outputs = [TIMES.sub("", ran.stdout).strip() for ran in (bare, applied)]
    row(
        job.name,
        f"{bare.returncode}, {applied.returncode}",
        "yes" if outputs[0] == outputs[1] else " against ".join(repr(one[-60:]) for one in outputs),
        ", ".join(re.findall(r"sadvise (?:sped up|reused) ([\d,]+ \w+)", applied.stderr)),
    )


def main() -> None:
    prepare()
    heading("job", "exit codes", "same output", "remedied")
    with ThreadPoolExecutor(7) as pool:
        list(pool.map(compare, [job for job in jobs().values() if not job.verdict]))


if __name__ == "__main__":
    main()
