"""Predictions from the first profile of each program of the suite, against its measured runs."""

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
from runs import ROOT, SADVISE
from truth import Case, cases, measure

RECORDS = ROOT / "tests/fixtures/suite"
TRUTH = RECORDS / "truth.json"  # by the machine's profile, the program and the mode
PAGE = ROOT / "docs/verdicts.md"
GENERATED = re.compile(r"(?<=<!-- verdicts.py -->\n).*(?=\n<!-- end -->)", re.DOTALL)


@dataclass
class Outcome:
    name: str
    case: Case
    truth: dict[str, float]  # seconds, by mode
    report: dict[str, Any]

    def regret(self) -> float:
        """The verdict's measured time over the best. With no batched form, batch is as gpu."""
        return self.truth.get(self.report["verdict"], self.truth["gpu"]) / min(self.truth.values())

    def harmed(self) -> bool:
        return self.report["verdict"] == "cpu" and self.truth["cpu"] > 2 * self.truth["gpu"]

    def ratio(self, mode: str) -> float:
        return float(self.report["options"][mode]["seconds"] / self.truth[mode])

    def holds(self, mode: str) -> bool:
        option = self.report["options"][mode]
        return bool(option["low"] <= self.truth[mode] <= option["high"])

    def width(self, mode: str) -> float:
        option = self.report["options"][mode]
        return float(option["high"] / option["low"])

    def kinds(self) -> list[str]:
        return [finding["kind"] for finding in self.report["findings"]]

    def diagnosed(self) -> bool:
        planted = self.case.findings or []
        return self.kinds()[0] in planted if self.kinds() else not planted

    def cell(self, mode: str) -> str:
        if mode not in self.truth:
            return ""
        option = self.report["options"][mode]
        interval = f"{option['low']:.2g}-{option['high']:.3g}"
        return f"{self.truth[mode]:.2f} / {option['seconds']:.2f} ({interval})"


def outcomes() -> list[Outcome]:
    found = []
    for machine, truths in json.loads(TRUTH.read_text()).items():
        command = [SADVISE, "report", "--format", "json", "--machine", str(RECORDS / machine)]
        for name, truth in truths.items():
            report = subprocess.check_output([*command, RECORDS / f"{name}.json"])
            found.append(Outcome(name, cases()[name], truth, json.loads(report)))
    return found


def count(passes: list[bool]) -> str:
    return f"{sum(passes)} of {len(passes)}"


def scores(group: list[Outcome]) -> list[str]:
    batched = [one for one in group if "batch" in one.truth]
    return [
        count([one.regret() <= 1.2 for one in group]),
        count([one.harmed() for one in group]),
        f"{statistics.median(abs(one.ratio('batch') - 1) for one in batched) * 100:.0f} %",
        count([0.5 <= one.ratio("cpu") <= 2 for one in group]),
        count([one.holds("batch") for one in batched] + [one.holds("cpu") for one in group]),
        f"{statistics.median(one.width('batch') for one in batched):.1f}",
        f"{statistics.median(one.width('cpu') for one in group):.1f}",
        count([one.diagnosed() for one in group if one.case.findings is not None]),
    ]


TARGETS = {
    "The verdict's time is within 20 % of the best": "90 %",
    "Sent to CPUs, and over twice as slow there": "none",
    "Batched time, median error": "15 %",
    "CPU time within a factor of 2": "80 %",
    "Intervals that hold the truth": "85 %",
    "Median width (high / low), batch": "",
    "Median width, CPU": "",
    "The first finding is the planted one, or none for a healthy program": "",
}


def print_tables(everything: list[Outcome]) -> None:
    groups = {
        "fitted": [one for one in everything if not one.case.held_out],
        "held out": [one for one in everything if one.case.held_out],
    }
    groups = {title: group for title, group in groups.items() if group}
    heading("", "target", *groups, "all")
    columns = map(scores, [*groups.values(), everything])
    for (title, target), *cells in zip(TARGETS.items(), *columns, strict=True):
        row(title, target, *cells)
    for title, group in groups.items():
        modes = [f"{mode}: measured / predicted" for mode in ("batch", "cpu")]
        heading(title, "gpu", *modes, "verdict", "its time / best", "findings")
        for one in group:
            times = [f"{one.truth['gpu']:.2f}", one.cell("batch"), one.cell("cpu")]
            verdict = [one.report["verdict"], f"{one.regret():.2f}"]
            row(one.name, *times, *verdict, ", ".join(one.kinds()))


def record(names: list[str]) -> None:
    machines = json.loads(TRUTH.read_text())
    machine = f"machine-{len(machines) + 1}.yaml"
    subprocess.run([SADVISE, "calibrate", "-o", RECORDS / machine], check=True)
    machines[machine] = {}
    for name in names or cases():
        truth = measure(cases()[name], RECORDS / f"{name}.json")
        for truths in machines.values():
            truths.pop(name, None)
        machines[machine][name] = truth
        TRUTH.write_text(json.dumps(machines, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", nargs="*", metavar="CASE", help="on this GPU; all by default")
    parser.add_argument("--check", action="store_true", help="fail if the page is out of date")
    options = parser.parse_args()
    if options.measure is not None:
        record(options.measure)
    with contextlib.redirect_stdout(io.StringIO()) as tables:
        print_tables(outcomes())
    print(tables.getvalue())
    page = GENERATED.sub(lambda _: tables.getvalue(), PAGE.read_text())
    if not options.check:
        PAGE.write_text(page)
    elif page != PAGE.read_text():
        raise SystemExit(f"{PAGE} holds other figures; if these are right, run {__file__}")


if __name__ == "__main__":
    main()
