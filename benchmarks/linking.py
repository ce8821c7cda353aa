"""Precision, coverage and speed of `workshop link`.

python -m benchmarks.linking FACTS [--seeds 101 102 103]

FACTS is the folder that holds persons.csv. Each seed draws other absent people and other name strings.
"""

import argparse
import csv
import io
import json
import os
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from random import Random
from unittest import mock

from openpyxl import Workbook

from benchmarks.linking_lobid import Lobid, online
from benchmarks.linking_names import cases, distinct_names, invented_namesakes
from workshop.evaluation.intervals import wilson
from workshop.files import write_json
from workshop.linking import link_names, search
from workshop.records.record import Record
from workshop.sources import gnd, offline

RESULTS = Path(__file__).parent / "results" / "linking.json"
HEADER = ["name", "birth", "death", "occupation"]


def read_persons(facts):
    def several(cell):
        return tuple(filter(None, cell.split("|")))

    with (facts / "persons.csv").open(encoding="utf-8", newline="") as file:
        return [
            Record(
                *(row["gnd"], "Person", row["preferred_name"], several(row["variant_names"])),
                *(row["birth"], row["death"], several(row["occupations_de"])),
            )
            for row in csv.DictReader(file)
        ]


def link(rows, autonomy="suggest", suffix=".csv"):
    """The outcomes, and the processor seconds that the whole job took, reading and writing included."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        source = Path(folder, f"names{suffix}")
        save(source, [HEADER, *rows])
        began = time.process_time()
        result = link_names(source, "name", source.with_stem("linked"), autonomy=autonomy, use_model=False)
        return result.rows, time.process_time() - began


def save(path, rows):
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            return csv.writer(file).writerows(rows)
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook.save(path)


@contextmanager
def offline_data(present):
    """The offline data holds only these people."""
    try:
        with mock.patch.object(offline, "records", lambda type: present):
            forget_indexes()
            yield
    finally:
        forget_indexes()


def forget_indexes():
    for cached in (search._offline_index, search._similar_words, offline._record_index):
        cached.cache_clear()


def first_hit(case):
    """The baseline gets the name without its dates, which would only cost it hits."""
    hits = gnd.search(case.name.partition(" (")[0])["results"]
    return hits[0]["gnd"] if hits else ""


def tally(rows, answers):
    counts = Counter()
    for case, answer in zip(rows, answers, strict=True):
        wrong = bool(answer) and answer != case.gnd
        counts.update(
            rows=1,
            answered=int(bool(answer)),
            wrong=int(wrong),
            wrong_lookalikes=int(wrong and case.lookalike),
            decidable=int(case.decidable),
            decidable_right=int(case.decidable and answer == case.gnd),
        )
    return dict(counts)


def one_draw(persons, seed):
    random = Random(seed)
    absent = random.sample(persons, len(persons) // 3)
    present = [person for person in persons if person not in absent]
    rows = list(cases(persons, present, random))
    cells = [case[:4] for case in rows]
    with offline_data(present):
        answers = {"suggest, offline": [row.suggested_gnd for row in link(cells)[0]]}
        with online(Lobid(present)):
            acted = link(cells, "act")[0]
            answers["suggest, stand-in lobid"] = [row.suggested_gnd for row in acted]
            answers["act, stand-in lobid"] = [row.gnd for row in acted]
            answers["first search hit"] = [first_hit(case) for case in rows]
    return {method: tally(rows, given) for method, given in answers.items()}


def namesakes():
    records = invented_namesakes(200)
    last = records[-1]
    with online(Lobid(records)) as server:
        (dated, bare), _ = link([[last.name, last.birth, last.death], [last.name]], "act")
    searches = sum("/search" in exchange.path for exchange in server.seen)
    return {"linked_right": dated.gnd == last.gnd, "without_dates": bare.status, "searches": searches}


def speed(persons):
    sizes = [(100, ".csv"), (10_000, ".csv"), (100_000, ".csv"), (10_000, ".xlsx")]
    return [
        {
            "names": size,
            "format": suffix,
            "seconds": link([[name] for name in distinct_names(persons, size, Random(seed))], suffix=suffix)[
                1
            ],
        }
        for seed, (size, suffix) in enumerate(sizes)
    ]


def share(count, total):
    low, high = wilson(count, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%})"


def accuracy_line(method, one):
    right = share(one["answered"] - one["wrong"], one["answered"])
    covered = share(one["decidable_right"], one["decidable"])
    return (
        f"| {method} | {one['answered']} | {right} | {one['wrong']} | {one['wrong_lookalikes']} | {covered} |"
    )


def speed_line(run):
    each = 1000 * run["seconds"] / run["names"]
    return f"| {run['names']:,} | {run['format']} | {run['seconds']:.2f} | {each:.2f} |"


def table() -> str:
    results = json.loads(RESULTS.read_text("utf-8"))
    totals = {}
    for draw in results["draws"].values():
        for method, counts in draw.items():
            totals.setdefault(method, Counter()).update(counts)
    rows, crowd = totals["first search hit"], results["namesakes"]
    return "\n".join(
        [
            f"{rows['rows']} rows in {len(results['draws'])} draws, {rows['decidable']} of them decidable.",
            "",
            "| Method | Answers | Right | Wrong | Wrong by a lookalike | Decidable rows answered rightly |",
            "|---|---|---|---|---|---|",
            *(accuracy_line(method, counts) for method, counts in totals.items()),
            "",
            "Among 200 namesakes with the right one last, "
            f"`act` {'linked' if crowd['linked_right'] else 'missed'} it after {crowd['searches']} requests. "
            f"The same name without dates was `{crowd['without_dates']}`.",
            "",
            "| Distinct names, offline, no model | Format | Seconds | Milliseconds a name |",
            "|---|---|---|---|",
            *map(speed_line, results["speed"]),
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    arguments = parser.parse_args()
    persons = read_persons(arguments.facts)
    with tempfile.TemporaryDirectory() as empty:
        os.environ.update(WORKSHOP_OFFLINE="1", WORKSHOP_CACHE=empty, WORKSHOP_DATA=empty)
        results = {"version": 1, "speed": speed(persons), "namesakes": namesakes()}
        results["draws"] = {seed: one_draw(persons, seed) for seed in arguments.seeds}
    write_json(RESULTS, results)
    print(table())


if __name__ == "__main__":
    main()
