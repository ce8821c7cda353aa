"""The record sets of the subjects benchmark."""

import gzip
from collections import defaultdict
from random import Random
from typing import NamedTuple

from benchmarks.common import read_csv, read_jsonl

HELD_OUT, DNB_TEST, SAMPLE = 4000, 2000, 300


class RecordSet(NamedTuple):
    examples: list[dict]
    new: list[dict]
    labels: dict[str, str]


def gnd_labels(folder):
    with gzip.open(folder / "headings.tsv.gz", "rt", encoding="utf-8") as file:
        return dict(line.rstrip("\n").split("\t") for line in list(file)[1:])


def dev(folder):
    return RecordSet(
        read_jsonl(folder / "train.jsonl.gz"), read_jsonl(folder / "dev.jsonl.gz"), gnd_labels(folder)
    )


def held_out(folder):
    """For tuning: a part of the training records, and the rest as examples."""
    records = read_jsonl(folder / "train.jsonl.gz")
    Random(1).shuffle(records)
    return RecordSet(records[HELD_OUT:], records[:HELD_OUT], gnd_labels(folder))


def english(folder):
    """Few English titles without abstracts, and only their headings, so that an embedding model is quick."""
    examples, new, labels = held_out(folder)
    examples, new = (
        [one | {"abstract": ""} for one in part if one["lang"] == "en"][:SAMPLE] for part in (examples, new)
    )
    return with_used_headings(RecordSet(examples, new, labels))


def ten_examples(folder):
    """So few examples that the rule of thumb decides."""
    examples, new, labels = held_out(folder)
    return RecordSet(examples[:10], new[-SAMPLE:], labels)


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
    for row in read_csv(folder / "dnb/subjects.csv"):
        if row["label_text"] in numbers:
            subjects[row["doc_id"]].append(numbers[row["label_text"]])
    records = [
        {"title": row["doc_title_ger"], "abstract": "", "lang": "de", "subjects": subjects[row["doc_id"]]}
        for row in read_csv(folder / "dnb/titles.csv")
        if subjects[row["doc_id"]]
    ]
    Random(1).shuffle(records)
    return RecordSet(
        records[DNB_TEST:], records[:DNB_TEST], {number: labels[number] for number in numbers.values()}
    )
