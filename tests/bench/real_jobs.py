"""The advice on jobs made of published libraries, against what their fixes really saved."""

import argparse
import contextlib
import io
import json
import re
import statistics
import subprocess
from dataclasses import dataclass
from typing import Any

from figures import heading, row
from job_runs import JOBS, Job, jobs, measure
from runs import ROOT, SADVISE
from verdicts import count

RECORDS = ROOT / "tests/fixtures/jobs"
TRUTH = RECORDS / "truth.json"
PAGE = ROOT / "docs/real-jobs.md"
GENERATED = re.compile(r"(?<=<!-- real_jobs.py -->\n).*(?=\n<!-- end -->)", re.DOTALL)


@dataclass
class Outcome:
    job: Job
    saved: float  # seconds, by the fix
    report: dict[str, Any]

    def first(self) -> dict[str, Any]:
        priced = [one for one in self.report["findings"] if one["saving_seconds"] > 0]
        return priced[0] if priced else {"kind": "none", "saving_seconds": 0, "place": None}

    def found(self) -> bool:
        return self.first()["kind"] in (self.job.findings or [])

    def lines(self) -> list[str]:
        script = JOBS / f"{self.job.name}.py"
        text = script.read_text().splitlines() if script.exists() else []
        return [f"{script.name}:{at}" for at, line in enumerate(text, 1) if "# blamed" in line]

    def placed(self) -> bool:
        return self.found() and (self.first()["place"] or "").split(" ")[0] in self.lines()

    def error(self) -> float:
        return abs(self.first()["saving_seconds"] / self.saved - 1) if self.found() else 1

    def largest_share(self) -> float:
        return float(self.first()["saving_seconds"] / self.report["wall_seconds"])

    def on_gpu(self) -> tuple[float, float]:
        """The whole run, measured and predicted."""
        option = self.report["options"].get("gpu") or {"seconds": 0}
        return self.report["wall_seconds"] - self.saved, option["seconds"]


def outcomes() -> list[Outcome]:
    found = []
    for name, times in json.loads(TRUTH.read_text()).items():
        command = [SADVISE, "report", "--format", "json", str(RECORDS / f"{name}.json")]
        saved = times["loop"] - times.get("fixed_loop", times["loop"])
        found.append(Outcome(jobs()[name], saved, json.loads(subprocess.check_output(command))))
    return found


def scores(group: list[Outcome]) -> list[str]:
    faulty = [one for one in group if one.job.findings]
    on_cpus = [one for one in group if one.job.verdict]
    times = [one.on_gpu() for one in on_cpus if one.job.verdict == "gpu"]
    return [
        count([one.found() for one in faulty]),
        count([one.placed() for one in faulty if one.lines()]),
        f"{statistics.median([one.error() for one in faulty] or [0]) * 100:.0f} %",
        count([one.largest_share() <= 0.1 for one in group if one.job.findings == []]),
        count([one.report["verdict"] == one.job.verdict for one in on_cpus]),
        count([0.5 <= predicted / measured <= 2 for measured, predicted in times]),
    ]


TARGETS = {
    "The first finding is the known fix": "90 %",
    "And it names the right line, where one line is to blame": "90 %",
    "Median error of its saving (a miss counts as 100 %)": "25 %",
    "A healthy job has no finding above 10 %": "all",
    "A job on CPUs gets the right answer": "90 %",
    "Its time on a GPU is right within a factor of 2": "all",
}


def print_tables(groups: dict[str, list[Outcome]]) -> None:
    heading("", "target", *groups)
    for (title, target), *cells in zip(TARGETS.items(), *map(scores, groups.values()), strict=True):
        row(title, target, *cells)
    for title, group in groups.items():
        heading(title, "run", "right answer", "it saved", "first finding", "predicted", "place")
        for one in group:
            first = one.first()
            row(
                f"`{one.job.name}`",
                f"{one.report['wall_seconds']:.1f} s",
                one.job.verdict or " or ".join(one.job.findings or ["none"]),
                f"{one.saved:.1f} s" if one.saved else "",
                first["kind"],
                f"{first['saving_seconds']:.1f} s" if first["saving_seconds"] else "",
                first["place"] or "",
            )


def record(names: list[str]) -> None:
    truth = json.loads(TRUTH.read_text())
    measured = measure([jobs()[name] for name in names or jobs()], RECORDS)
    truth |= {name: times for name, times in measured.items() if None not in times.values()}
    ordered = {name: truth[name] for name in jobs() if name in truth}
    TRUTH.write_text(json.dumps(ordered, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", nargs="*", metavar="JOB", help="on this GPU; all by default")
    parser.add_argument("--fitted", action="store_true", help="keep the held-out jobs out of sight")
    parser.add_argument("--check", action="store_true", help="fail if the page is out of date")
    options = parser.parse_args()
    if options.measure is not None:
        record(options.measure)
    scored = [one for one in outcomes() if one.job.findings is not None or one.job.verdict]
    groups = {"fitted": [one for one in scored if not one.job.held_out]}
    if options.fitted:
        print_tables(groups)
        return
    with contextlib.redirect_stdout(io.StringIO()) as tables:
        print_tables(groups | {"held out": [one for one in scored if one.job.held_out]})
    print(tables.getvalue())
    page = GENERATED.sub(lambda _: tables.getvalue(), PAGE.read_text())
    if not options.check:
        PAGE.write_text(page)
    elif page != PAGE.read_text():
        raise SystemExit(f"{PAGE} holds other figures; if these are right, run {__file__}")


if __name__ == "__main__":
    main()
