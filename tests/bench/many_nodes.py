"""The time and memory of a report on many nodes, each a copy of a recorded PyTorch run."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from figures import heading, row
from runs import ROOT, SADVISE


def main() -> None:
    summary = json.loads((ROOT / "tests/fixtures/suite/mlp_training.json").read_text())
    heading("nodes", "input", "wall", "CPU", "peak memory")
    with tempfile.TemporaryDirectory() as folder:
        for nodes in (1000, 10000):
            for node in range(nodes):
                text = json.dumps(summary | {"host": f"n{node}"}, separators=(",", ":"))
                Path(folder, f"node.0.0.n{node}.json").write_text(text)
            start = time.monotonic()
            report = subprocess.Popen([SADVISE, "report", folder], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(report.pid, 0)
            if status != 0:
                raise SystemExit("the report failed")
            times = [time.monotonic() - start, usage.ru_utime + usage.ru_stime]
            cells = [f"{seconds:.1f} s" for seconds in times]
            row(
                f"{nodes:,}",
                f"{nodes * len(text) / 1e6:.0f} MB",
                *cells,
                f"{usage.ru_maxrss / 1024:.0f} MB",
            )


if __name__ == "__main__":
    main()
