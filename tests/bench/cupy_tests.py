"""Whether CuPy's own tests of copies and memory go the same with the remedies as without."""

import argparse
import collections
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from figures import heading, row
from runs import PREFIXES

FILES = [
    "cuda_tests/test_memory.py",
    "cuda_tests/test_pinned_memory.py",
    "cuda_tests/test_memory_hook.py",
    "cuda_tests/test_runtime.py",
    "cuda_tests/test_stream.py",
    "cuda_tests/test_graph.py",
    "core_tests/test_ndarray_get.py",
    "creation_tests/test_from_data.py",
]


def run_file(file: Path, mode: str) -> tuple[dict[str, str], str]:
    """The outcome of each test, and what the remedies did."""
    with tempfile.TemporaryDirectory() as folder:
        words = [*PREFIXES[mode], sys.executable, "-m", "pytest", "--junitxml=tests.xml", str(file)]
        ran = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        outcomes = {
            f"{case.get('classname')}.{case.get('name')}": next((one.tag for one in case), "passed")
            for case in ElementTree.parse(Path(folder, "tests.xml")).iter("testcase")
        }
    return outcomes, ", ".join(re.findall(r"sadvise (?:sped up|reused) ([\d,]+ \w+)", ran.stderr))


def compare(file: Path) -> None:
    bare, _ = run_file(file, "none")
    applied, remedied = run_file(file, "remedies")
    counts = collections.Counter(bare.values())
    row(
        file.name,
        ", ".join(f"{count} {outcome}" for outcome, count in counts.items()),
        ", ".join(sorted({name for name, _ in bare.items() ^ applied.items()})) or "none",
        remedied,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="the folder `tests` of CuPy's source")
    folder = parser.parse_args().tests.resolve() / "cupy_tests"
    heading("file", "on the bare driver", "differences", "remedied")
    with ThreadPoolExecutor(len(FILES)) as pool:
        list(pool.map(compare, [folder / name for name in FILES]))


if __name__ == "__main__":
    main()
