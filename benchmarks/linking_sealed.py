"""Rows that no rule was written for. Whoever reads their misses and changes the matcher needs new ones."""

import csv
import io
import json
from contextlib import redirect_stdout

from workshop.linking.library_files import open_library_file
from workshop.records.record import spoken, year
from workshop.sources.local.lobid_rows import read_member


def record_files(shared):
    """The GND's own records. The namesakes' records are the dictionary's, and serve as rows here."""
    return [shared / "names" / "records.jsonl", *sorted((shared / "gnd").glob("*.jsonl.gz"))]


def sealed_rows(shared, numbers):
    """`numbers` are those of the records. Any suggestion for a name that is not among them is wrong."""
    rows = {}
    for name, type, dates, number in [*_of_dictionaries(shared, numbers), *_of_library_files(shared)]:
        group, known = ("sealed", number) if number in numbers else ("absent-sealed", "none")
        texts = {f"{group}-undated": name, f"{group}-dated": dates and f"{name} ({dates})"}
        for label, text in texts.items():
            if text:
                rows[text, number] = {"group": label, "name": text, "type": type, "known": known, "when": ()}
    return list(rows.values())


def _of_dictionaries(shared, numbers):
    """The records are mostly of the 1850s, so the absent persons of those years are the hard ones."""
    lines = (shared / "names" / "namesake-records.jsonl").read_bytes().splitlines()
    persons = [(one.name, one.birth, one.death, one.gnd) for one in map(read_member, map(json.loads, lines))]
    with (shared / "facts" / "persons.csv").open(encoding="utf-8", newline="") as file:
        persons += [
            (row["preferred_name"], row["birth"], row["death"], row["gnd"]) for row in csv.DictReader(file)
        ]
    for name, birth, death, number in persons:
        if number in numbers or birth.startswith("185"):
            yield spoken(name), "Person", f"{year(birth)}-{year(death)}" if birth or death else "", number


def _of_library_files(shared):
    for path in sorted(shared.glob("formats/*/*.xml")):
        with redirect_stdout(io.StringIO()):
            names = list(open_library_file(path, []).names())
        for name in names:
            if name.number and name.type in ("Person", "CorporateBody"):
                yield name.text, name.type, name.dates, name.number
