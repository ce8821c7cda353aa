"""The desk benchmark's table, from its raw results and their labels."""

import hashlib
import json
from statistics import fmean

from benchmarks.desk import LOOPS, RESULTS, lines_of, path_of

MODELS = {
    "granite-tools:2b-1t": "Granite 2B",
    "smollm2-tools:1.7b-1t": "SmolLM2 1.7B",
    "granite-tools:8b-1t": "Granite 8B",
}
SIDE_BY_SIDE = 30
HEAD = ["Model", "Loop", "Right", "With a false statement", "In the question's language"]
HEAD += ["Seconds a question", "The first question"]


def key_of(row):
    """What a label is filed under, so that it holds only for the very answer that was read."""
    return hashlib.sha256(json.dumps([row["before"], row["question"], row["answer"]]).encode()).hexdigest()[
        :16
    ]


def markdown(head, lines):
    return "\n".join("| " + " | ".join(line) + " |" for line in [head, ["---"] * len(head), *lines])


def figures(model, loop, most=None):
    """One line of the table. The first row of a run is its first question, which has no label."""
    first, *rows = lines_of(path_of(model, loop))
    rows = rows[:most]
    labels = json.loads((RESULTS / "labels.json").read_text("utf-8"))["labels"]
    right, false, in_language = (
        sum(labels[key_of(row)][name] for row in rows) for name in ("right", "false_statement", "in_language")
    )
    seconds = fmean(seconds for row in rows for seconds in row["seconds"])
    counts = [f"{right} of {len(rows)}", str(false), str(in_language)]
    return [MODELS[model], LOOPS[loop], *counts, f"{seconds:.1f}", f"{first['seconds'][0]:.0f}"]


def side_by_side():
    return [figures("granite-tools:2b-1t", loop, SIDE_BY_SIDE) for loop in LOOPS]


def table():
    return markdown(HEAD, [*side_by_side(), *(figures(model, "ours") for model in MODELS)])
