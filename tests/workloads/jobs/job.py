"""What the jobs here share. Each runs as `python3 NAME.py STEPS`, or with `fixed` after that.

A line that ends in `# blamed` is one that a report should name.
"""

import fcntl
import os
import sys
import time
from contextlib import contextmanager

STEPS = int(sys.argv[1])
FIXED = "fixed" in sys.argv

os.environ["CUPY_SEED"] = "0"
if "torch" in sys.modules:
    sys.modules["torch"].manual_seed(0)
    sys.modules["torch"].backends.cudnn.deterministic = "JOB_REPEATABLE" in os.environ


@contextmanager
def timed():
    """Prints the seconds of the main loop. Jobs that name one file in $JOB_TURNS take turns."""
    with open(os.environ.get("JOB_TURNS", sys.argv[0])) as turns:
        if "JOB_TURNS" in os.environ:
            fcntl.flock(turns, fcntl.LOCK_EX)
        start = time.time()
        yield
        print(f"loop {time.time() - start:.3f} from {start:.3f}", flush=True)
