"""Whether the jobs of tests/workloads/jobs print the same with the remedies as without."""

import dataclasses
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from figures import heading, row
from job_runs import FOLDER, Job, jobs, prepare
from runs import SADVISE

APPLY = [SADVISE, "run", "--apply", "copies,allocations", "--"]
# Several jobs share the GPU, so JAX must not take most of its memory.
VARIABLES = {"JOB_REPEATABLE": "1", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
# Those of our scripts, Transformers, Lightning, OpenMM and LAMMPS.
TIMES = re.compile(
    r"(?m)^loop .*|'train_(runtime|\w+_per_second)': '.*?'|\d:\d\d:\d\d.*|(?<=\d),.*,.*"
    r"|(?s:^Loop time.*)|.* (CPU =|MPI task|seconds).*"
)


def compare(job: Job) -> None:
    line = ["sh", "-c", dataclasses.replace(job, steps=job.steps // 8 + 1).line()]
    bare, applied = (
        subprocess.run(
            words, cwd=FOLDER, env=os.environ | VARIABLES, capture_output=True, text=True
        )
        for words in (line, APPLY + line)
    )
    outputs = [TIMES.sub("", ran.stdout).strip() for ran in (bare, applied)]
    if bare.returncode or applied.returncode:
        outcome = f"failed: {(bare if bare.returncode else applied).stderr[-300:]!r}"
    elif outputs[0] == outputs[1]:
        outcome = "yes"
    else:
        at = len(os.path.commonprefix(outputs))
        outcome = " against ".join(repr(one[max(at - 30, 0) : at + 30]) for one in outputs)
    remedied = re.findall(r"sadvise (?:sped up|reused) ([\d,]+ \w+)", applied.stderr)
    row(job.name, outcome, ", ".join(remedied))


def main() -> None:
    chosen = [jobs()[name] for name in sys.argv[1:] or jobs()]
    prepare([job.name for job in chosen])
    heading("job", "same output", "remedied")
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(compare, [job for job in chosen if not job.verdict]))


if __name__ == "__main__":
    main()
