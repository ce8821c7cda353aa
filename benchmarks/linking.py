"""How often `workshop link` is right about names as other catalogues and a register of letters wrote them.

python -m benchmarks.linking SHARED [--misses]

SHARED is the folder with names/, gnd/ and facts/. `--misses` lists the rows that fail. It leaves
out the sealed rows, and saves nothing.
"""

import argparse
import io
import os
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from unittest import mock

from rapidfuzz import fuzz, process, utils

from benchmarks.common import load, markdown, read_csv, read_jsonl, save, write_csv
from benchmarks.linking_sealed import record_files, sealed_rows
from workshop.evaluation.intervals import wilson
from workshop.linking import link_names
from workshop.linking.matching.assessment import assess, date_groups
from workshop.linking.matching.entries import read_entry
from workshop.linking.matching.search import Search
from workshop.sources.gnd_import import import_gnd
from workshop.sources.local.lobid_rows import read_member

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
    "letters": "Correspondents, with their letters' dates",
    "letters-undated": "Correspondents, without them",
    "sealed-undated": "Sealed, present, no dates",
    "sealed-dated": "Sealed, present, with dates",
    "absent-sealed-undated": "Sealed, absent, no dates",
    "absent-sealed-dated": "Sealed, absent, with dates",
}
THRESHOLDS = range(70, 101, 5)


def group_of(row):
    if row["set"].startswith("absent"):
        return "absent-undated" if row["set"].endswith("undated") else "absent-dated"
    if row["set"].startswith("present"):
        return "present"
    return "persons" if row["type"] == "Person" else "bodies"


def correspondents(shared):
    """One row for each, with the dates of all their letters. The register states no types."""
    letters = defaultdict(list)
    for letter in read_csv(shared / "gnd" / "letters.csv"):
        letters[letter["Korrespondent"], letter["known"]].append(letter["Datum"])
    return [
        {"group": group, "name": name, "type": "Person", "known": known, "when": when}
        for (name, known), dates in letters.items()
        for group, when in [("letters", tuple(dates)), ("letters-undated", ())]
    ]


def read_sets(shared, sealed=False):
    """The rows of each set, and the files of its records."""
    for rows_file, records_file in SETS.values():
        rows = read_csv(shared / "names" / rows_file)
        yield [row | {"group": group_of(row), "when": ()} for row in rows], [shared / "names" / records_file]
    yield correspondents(shared), sorted((shared / "gnd").glob("*.jsonl.gz"))
    if sealed:
        files = record_files(shared)
        yield sealed_rows(shared, {member["gndIdentifier"] for member in read_jsonl(*files)}), files


@contextmanager
def copy_of(files):
    """Within the block, the GND is a complete copy of these files, and nothing is sent."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        os.environ.update(WORKSHOP_OFFLINE="1", WORKSHOP_GND_COPY=folder)
        import_gnd(*files, complete=True)
        yield


def assessed(row, search):
    """A correspondent whose letters fall into several groups is judged by the largest."""
    entry = read_entry(row["name"], row["type"], when=row["when"])
    return assess(replace(entry, when=max(date_groups(entry, search), key=len)), search)


def link(rows, autonomy="act"):
    """The outcomes for rows that have a name and a type."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        source = Path(folder, "names.csv")
        write_csv(source, ("name", "type"), ((row["name"], row["type"]) for row in rows))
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


def best_threshold(answers):
    """The one that serves the baseline best on these very rows: most right answers less wrong ones."""

    def gain(threshold):
        given = [(row, number) for row, (score, number) in answers if number and score >= threshold]
        return sum(1 if number == row["known"] else -1 for row, number in given)

    return max(THRESHOLDS, key=gain)


def our_counts(sets, show_misses=False):
    groups = defaultdict(Counter)
    for rows, files in sets:
        with copy_of(files):
            search = Search()
            for row in rows:
                found, known = assessed(row, search), row["known"]
                number = found.suggestion.record.gnd if found.suggestion else ""
                groups[row["group"]].update(
                    rows=1,
                    right=number == known,
                    wrong=number not in ("", known),
                    false_no_match=found.status == "no_match" and known != "none",
                    linked=found.may_link,
                    wrong_links=found.may_link and number != known,
                )
                if show_misses and (number or "none") != known:
                    print(row["group"], row["name"], found.status, found.reason, sep=" | ")
    return groups


def measure(shared):
    sets = list(read_sets(shared, sealed=True))
    groups, answers = our_counts(sets), []
    for rows, files in sets:
        answers += zip(rows, map(Baseline(read_jsonl(*files)).best, rows), strict=True)
    threshold = best_threshold(answers)
    for row, (score, number) in answers:
        given = number if score >= threshold else ""
        groups[row["group"]].update(
            baseline_right=given == row["known"], baseline_wrong=given not in ("", row["known"])
        )
    counts = {group: {key: int(count) for key, count in groups[group].items()} for group in GROUPS}
    return {"version": 3, "baseline_threshold": threshold, "groups": counts}


def share(count, total):
    low, high = wilson(count, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%})"


def line(group, one):
    present = not group.startswith("absent")
    right, theirs = (share(one[key], one["rows"]) if present else "" for key in ("right", "baseline_right"))
    cells = [GROUPS[group], one["rows"], right, one["wrong"], one["false_no_match"] if present else ""]
    cells += [f"{one['linked']} ({one['wrong_links']})", theirs, one["baseline_wrong"]]
    return cells


def table():
    results = load("linking")
    groups = results["groups"]
    real = Counter(groups["persons"]) + Counter(groups["bodies"])
    precision = share(real["right"], real["right"] + real["wrong"])
    header = [
        "Rows",
        "Number",
        "Suggested rightly",
        "Wrongly",
        "False `no_match`",
        "Linked at `act` (wrongly)",
    ]
    header += ["Baseline: rightly", "Baseline: wrongly"]
    return (
        f"{markdown(header, [line(group, one) for group, one in groups.items()])}\n\n"
        f"Of the suggestions for the first two lines, {precision} "
        f"are right. The baseline abstains below a score of {results['baseline_threshold']}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    if arguments.misses:
        our_counts(read_sets(arguments.shared), show_misses=True)
    else:
        save("linking", measure(arguments.shared))
        print(table())


if __name__ == "__main__":
    main()
