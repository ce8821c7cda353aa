"""Rows that no rule was written for. Whoever reads their misses and changes the matcher needs new ones."""

import csv
import json

from workshop.records.record import forename_first, year
from workshop.sources.local.lobid_rows import read_member


def record_files(shared):
    """The GND's own records. The namesakes' records are the dictionary's, and serve as rows here."""
    return [shared / "names" / "records.jsonl", *sorted((shared / "gnd").glob("*.jsonl.gz"))]


def sealed_rows(shared, numbers):
    """`numbers` are those of the records. Any suggestion for a name that is not among them is wrong."""
    rows = {}
    for name, dates, number in _persons(shared, numbers):
        group, known = ("sealed", number) if number in numbers else ("absent-sealed", "none")
        texts = {f"{group}-undated": name, f"{group}-dated": dates and f"{name} ({dates})"}
        for label, text in texts.items():
            if text:
                rows[text, number] = {
                    "group": label,
                    "name": text,
                    "type": "Person",
                    "known": known,
                    "when": (),
                }
    return list(rows.values())


def _persons(shared, numbers):
    """Those who have a record, and those born just before or after the 1850s, as most of the records were."""
    lines = (shared / "names" / "namesake-records.jsonl").read_bytes().splitlines()
    persons = [(one.name, one.birth, one.death, one.gnd) for one in map(read_member, map(json.loads, lines))]
    with (shared / "facts" / "persons.csv").open(encoding="utf-8", newline="") as file:
        persons += [
            (row["preferred_name"], row["birth"], row["death"], row["gnd"]) for row in csv.DictReader(file)
        ]
    for name, birth, death, number in persons:
        if number in numbers or birth.startswith(("184", "186")):
            yield forename_first(name), f"{year(birth)}-{year(death)}" if birth or death else "", number
