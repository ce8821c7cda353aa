"""How often `workshop link` is right about names as other catalogues wrote them.

python -m benchmarks.linking NAMES [--misses]

NAMES is the folder with rows.csv, records.jsonl and the two namesake files. The rules were developed on the
rows called `tuning`. `--misses` lists those of them that fail, and saves nothing.
"""

import argparse
import csv
import hashlib
import io
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import redirect_stdout
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from benchmarks.linking_lobid import Lobid, online
from workshop.evaluation.intervals import wilson
from workshop.files import write_json
from workshop.linking import link_names
from workshop.sources.lobid_rows import read_member

RESULTS = Path(__file__).parent / "results" / "linking.json"
SETS = {
    "catalogues": ("rows.csv", "records.jsonl"),
    "namesakes": ("namesake-rows.csv", "namesake-records.jsonl"),
}
GROUPS = {
    "persons": "Persons",
    "bodies": "Bodies and conferences",
    "present": "Namesakes, present",
    "absent-undated": "Namesakes, absent, no dates",
    "absent-dated": "Namesakes, absent, with dates",
}
THRESHOLDS = range(70, 101, 5)


def half_of(row, name):
    """All rows about one person or body fall on the same side.

    Half of the sealed persons of other catalogues were opened for a second round of tuning.
    """
    digest = hashlib.sha256((row["known"] if name == "catalogues" else row["source_id"]).encode()).digest()
    opened = name == "catalogues" and row["type"] == "Person" and digest[1] % 2 == 0
    return "sealed" if digest[0] % 2 and not opened else "tuning"


def read_set(folder, name, half):
    rows_file, records_file = SETS[name]
    with (folder / rows_file).open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if half_of(row, name) == half]
    return rows, list(map(json.loads, (folder / records_file).read_bytes().splitlines()))


def group_of(row):
    if row["set"].startswith("absent"):
        return "absent-undated" if row["set"].endswith("undated") else "absent-dated"
    return (
        "present" if row["set"].startswith("present") else "persons" if row["type"] == "Person" else "bodies"
    )


def link(rows, autonomy="act"):
    """The outcomes for rows that have a name and a type."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        with (source := Path(folder, "names.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("name", "type"), *((row["name"], row["type"]) for row in rows)])
        return link_names(source, autonomy=autonomy, use_model=False).rows


class Baseline:
    """The most similar heading or variant, by RapidFuzz. It compares the years, and may abstain."""

    def __init__(self, members):
        self.names = defaultdict(list)
        for record in map(read_member, members):
            self.names[record.type == "Person"] += [
                (name, record) for name in (record.name, *record.variants)
            ]

    def best(self, row):
        """The score and the number. A tie between two records gives no number."""
        person = row["type"] == "Person"
        years = re.findall(r"\d{4}", row["name"]) if person else []
        text = re.sub(r"[(,] ?\D{0,4}\d.*", "", row["name"]) if person else row["name"]
        names, scores = self.names[person], {}
        options = {"scorer": fuzz.token_sort_ratio, "processor": utils.default_process, "limit": 100}
        for _, score, place in process.extract(text, [name for name, _ in names], **options):
            record = names[place][1]
            own = (record.birth[:4], record.death[:4])
            agreeing = [ours == theirs for ours, theirs in zip(years, own, strict=False) if theirs]
            if all(agreeing):
                scores.setdefault(record.gnd, (score, len(agreeing)))
        top = max(scores.values(), default=(0, 0))
        winners = [number for number, score in scores.items() if score == top]
        return top[0], winners[0] if len(winners) == 1 else ""


def baseline_threshold(folder):
    """The one that serves the baseline best on the tuning half: most right answers less wrong ones."""
    answers = []
    for name in SETS:
        rows, members = read_set(folder, name, "tuning")
        answers += zip(rows, map(Baseline(members).best, rows), strict=True)

    def gain(threshold):
        given = [(row, number) for row, (score, number) in answers if number and score >= threshold]
        return sum(1 if number == row["known"] else -1 for row, number in given)

    return max(THRESHOLDS, key=gain)


def counted(row, outcome, other):
    known = row["known"]
    return {
        "rows": 1,
        "right": outcome.suggested_gnd == known,
        "wrong": outcome.suggested_gnd not in ("", known),
        "false_no_match": outcome.status == "no_match" and known != "none",
        "linked": bool(outcome.gnd),
        "wrong_links": outcome.gnd not in ("", known),
        "baseline_right": other == known,
        "baseline_wrong": other not in ("", known),
    }


def measure(folder, half, show_misses=False):
    groups, threshold = defaultdict(Counter), baseline_threshold(folder)
    for name in SETS:
        rows, members = read_set(folder, name, half)
        with online(Lobid(members)):
            outcomes = link(rows)
        for row, outcome, (score, other) in zip(
            rows, outcomes, map(Baseline(members).best, rows), strict=True
        ):
            groups[group_of(row)].update(counted(row, outcome, other if score >= threshold else ""))
            if show_misses and (outcome.suggested_gnd or "none") != row["known"]:
                print(row["set"], row["name"], outcome.status, outcome.heading, outcome.reason, sep=" | ")
    counts = {group: {key: int(count) for key, count in groups[group].items()} for group in GROUPS}
    return {"version": 2, "half": half, "baseline_threshold": threshold, "groups": counts}


def share(count, total):
    low, high = wilson(count, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%})"


def line(group, one):
    present = not group.startswith("absent")
    right, theirs = (share(one[key], one["rows"]) if present else "" for key in ("right", "baseline_right"))
    cells = [GROUPS[group], one["rows"], right, one["wrong"], one["false_no_match"] if present else ""]
    cells += [f"{one['linked']} ({one['wrong_links']})", theirs, one["baseline_wrong"]]
    return f"| {' | '.join(map(str, cells))} |"


def table(results=None):
    results = results or json.loads(RESULTS.read_text("utf-8"))
    groups = results["groups"]
    real = Counter(groups["persons"]) + Counter(groups["bodies"])
    precision = share(real["right"], real["right"] + real["wrong"])
    return "\n".join(
        [
            "| Rows | Number | Suggested rightly | Wrongly | False `no_match` | Linked at `act` (wrongly) "
            "| Baseline: rightly | Baseline: wrongly |",
            "|---|---|---|---|---|---|---|---|",
            *(line(group, one) for group, one in groups.items()),
            "",
            f"Of the suggestions for the first two lines, {precision} "
            f"are right. The baseline abstains below a score of {results['baseline_threshold']}.",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        os.environ.update(WORKSHOP_OFFLINE="1", WORKSHOP_DATA=empty, WORKSHOP_GND_COPY=empty)
        results = measure(arguments.names, "tuning" if arguments.misses else "sealed", arguments.misses)
    if not arguments.misses:
        write_json(RESULTS, results)
    print(table(results))


if __name__ == "__main__":
    main()
