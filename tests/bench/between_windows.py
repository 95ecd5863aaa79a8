"""What `sampled` costs a loop between its windows, or the remedies one that gains nothing.

It needs a GPU. A machine drifts by more than 1 % from run to run. So bare and watched copies of a
loop take short turns on the same cores, and each turn is compared with the bare ones of its round.
"""

import argparse
import bisect
import contextlib
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from figures import Figure, heading, mean, row
from overhead import LOOPS
from runs import PREFIXES

TURN_SECONDS = 0.25
SETTLING_SECONDS = 0.04  # of each turn, and on either side of a window
# The first window is as long as the budget allows.
WARM_UP_SECONDS = {"none": 0.3, "remedies": 0.3, "sampled": 3}
CORES = 4


class Copy:
    """One run of a loop, which stops itself when it has warmed up."""

    def __init__(self, name: str, mode: str, seconds: float, folder: Path) -> None:
        program, rate = LOOPS[name]
        warm_up = round(WARM_UP_SECONDS[mode] * rate)
        words = [*program, name, str(warm_up + round(seconds * rate)), "times", str(warm_up)]
        folder.mkdir()
        self.mode, self.folder = mode, folder
        self.process = subprocess.Popen(
            PREFIXES[mode] + words, cwd=folder, start_new_session=True, stderr=subprocess.DEVNULL
        )
        self.members: list[int] = []
        self.turns: list[tuple[float, float]] = []

    def await_warm_up(self) -> None:
        if not os.WIFSTOPPED(os.waitpid(self.process.pid, os.WUNTRACED)[1]):
            raise SystemExit(f"{self.process.args!r} ended early")
        for entry in Path("/proc").glob("[0-9]*/task/*"):
            with contextlib.suppress(ProcessLookupError):
                if os.getsid(int(entry.parts[2])) == self.process.pid:
                    os.sched_setaffinity(int(entry.name), sorted(os.sched_getaffinity(0))[-CORES:])
                    if entry.name == entry.parts[2]:
                        self.members.append(int(entry.name))
        self.send(signal.SIGSTOP)  # the node sampler too

    def send(self, number: int) -> None:
        for member in self.members:
            with contextlib.suppress(ProcessLookupError):
                os.kill(member, number)

    def take_turn(self) -> None:
        self.send(signal.SIGCONT)
        start = time.time()
        time.sleep(TURN_SECONDS)
        self.turns.append((start + SETTLING_SECONDS, time.time()))
        self.send(signal.SIGSTOP)
        time.sleep(SETTLING_SECONDS)  # the device works off its queue

    def steps(self) -> dict[int, float]:
        """The mean step of each turn in which no window was open, by round."""
        times = [int(line) / 1e9 for line in (self.folder / "times").read_text().split()]
        windows = [
            (window["start_unix_ns"] / 1e9 - SETTLING_SECONDS, window["end_unix_ns"] / 1e9)
            for summary in self.folder.glob("profile/*.json")
            for process in json.loads(summary.read_text())["processes"]
            for window in process["last_windows"]
        ]
        steps = {}
        for number, (start, end) in enumerate(self.turns):
            first, last = bisect.bisect(times, start), bisect.bisect(times, end) - 1
            traced = any(opened < end and closed > start for opened, closed in windows)
            if first < last < len(times) - 2 and not traced:
                steps[number] = (times[last] - times[first]) / (last - first)
        return steps


def measure(name: str, watched: str, pairs: int, seconds: float) -> tuple[Figure, int]:
    """The share by which a step is longer, and the watched turns that show it."""
    with tempfile.TemporaryDirectory() as folder:
        copies: list[Copy] = []
        for mode in ["none", watched] * pairs:
            copies.append(Copy(name, mode, seconds, Path(folder, str(len(copies)))))
            copies[-1].await_warm_up()
        while not any((copy.folder / "times").exists() for copy in copies):
            for copy in copies:
                copy.take_turn()
        for copy in copies:
            copy.send(signal.SIGCONT)
        if any([copy.process.wait() for copy in copies]):
            raise SystemExit(f"{name} failed")
        bare, others = ([copy.steps() for copy in copies[start::2]] for start in (0, 1))
    rounds = set.intersection(*map(set, bare))
    usual = {number: statistics.fmean(steps[number] for steps in bare) for number in rounds}

    def relative(group: list[dict[int, float]]) -> Figure:
        shares = [[steps[at] / usual[at] for at in rounds & steps.keys()] for steps in group]
        return mean([statistics.median(one) for one in shares if one])

    return relative(others) + relative(bare) * -1, sum(len(rounds & one.keys()) for one in others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loops", nargs="+", choices=LOOPS, default=list(LOOPS))
    parser.add_argument("--mode", choices=["sampled", "remedies"], default="sampled")
    parser.add_argument("--pairs", type=int, default=5, help="copies of each kind")
    parser.add_argument("--seconds", type=float, default=4, help="of turns, for each copy")
    options = parser.parse_args()
    heading("loop", "a step is longer by", "turns")
    for name in options.loops:
        share, turns = measure(name, options.mode, options.pairs, options.seconds)
        row(name, f"{share * 100:.2f} %", str(turns))


if __name__ == "__main__":
    main()
