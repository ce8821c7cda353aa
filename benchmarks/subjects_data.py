"""The record sets of the subjects benchmark, and what a command costs."""

import csv
import gzip
import json
import os
import subprocess
import sys
from collections import defaultdict
from random import Random
from typing import NamedTuple

HELD_OUT, DNB_TEST, SAMPLE = 4000, 2000, 300
# Linux counts a parent's memory toward its child's peak, so a small process starts the command.
MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class RecordSet(NamedTuple):
    examples: list[dict]
    new: list[dict]
    labels: dict[str, str]


def read_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def gnd_labels(folder):
    with gzip.open(folder / "headings.tsv.gz", "rt", encoding="utf-8") as file:
        return dict(line.rstrip("\n").split("\t") for line in list(file)[1:])


def dev(folder):
    return RecordSet(
        read_lines(folder / "train.jsonl.gz"), read_lines(folder / "dev.jsonl.gz"), gnd_labels(folder)
    )


def held_out(folder):
    """For tuning: a part of the training records, and the rest as examples."""
    records = read_lines(folder / "train.jsonl.gz")
    Random(1).shuffle(records)
    return RecordSet(records[HELD_OUT:], records[:HELD_OUT], gnd_labels(folder))


def english(folder):
    """Few English titles without abstracts, and only their headings, so that an embedding model is quick."""
    examples, new, labels = held_out(folder)
    examples, new = (
        [one | {"abstract": ""} for one in part if one["lang"] == "en"][:SAMPLE] for part in (examples, new)
    )
    return with_used_headings(RecordSet(examples, new, labels))


def with_used_headings(data):
    used = {number for one in data.examples + data.new for number in one["subjects"]}
    return data._replace(labels={number: label for number, label in data.labels.items() if number in used})


def dnb_small(folder):
    return with_used_headings(dnb(folder))


def dnb(folder):
    """Titles alone, joined by label, so that headings with the same label count as one.

    A heading that the vocabulary lacks, such as a person, is left out.
    """
    labels, subjects = gnd_labels(folder), defaultdict(list)
    numbers = {label: number for number, label in labels.items()}
    for row in read_rows(folder / "dnb/subjects.csv"):
        if row["label_text"] in numbers:
            subjects[row["doc_id"]].append(numbers[row["label_text"]])
    records = [
        {"title": row["doc_title_ger"], "abstract": "", "lang": "de", "subjects": subjects[row["doc_id"]]}
        for row in read_rows(folder / "dnb/titles.csv")
        if subjects[row["doc_id"]]
    ]
    Random(1).shuffle(records)
    return RecordSet(
        records[DNB_TEST:], records[:DNB_TEST], {number: labels[number] for number in numbers.values()}
    )


def cost_of(command, folder, **environment):
    """The processor time and the peak memory of a command, on one thread."""
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", MEASURED, *map(str, command)],
        cwd=folder,
        env={**os.environ, **threads, **environment},
    )
    seconds, megabytes = map(float, printed.split())
    return {"seconds": round(seconds, 1), "megabytes": round(megabytes)}
