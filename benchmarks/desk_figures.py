"""The desk benchmark's table, from its raw results and their labels."""

import hashlib
import json
from statistics import fmean

from benchmarks.common import load, markdown
from benchmarks.desk import LOOPS, lines_of, path_of

MODELS = {
    "granite-tools:2b-1t": "Granite 2B",
    "smollm2-tools:1.7b-1t": "SmolLM2 1.7B",
    "granite-tools:8b-1t": "Granite 8B",
}
SIDE_BY_SIDE, BESIDE_THE_RELEASE = 30, 16
HEAD = ["Model", "Loop", "Right", "With a false statement", "In the question's language"]
HEAD += ["Seconds a question", "The first question"]


def key_of(row):
    """What a label is filed under, so that it holds only for the very answer that was read."""
    return hashlib.sha256(json.dumps([row["before"], row["question"], row["answer"]]).encode()).hexdigest()[
        :16
    ]


def figures(model, loop, most=None):
    """One line of the table. The first row of a run is its first question, which has no label."""
    first, *rows = lines_of(path_of(model, loop))
    rows = rows[:most]
    labels = load("desk/labels")["labels"]
    right, false, in_language = (
        sum(labels[key_of(row)][name] for row in rows) for name in ("right", "false_statement", "in_language")
    )
    seconds = fmean(seconds for row in rows for seconds in row["seconds"])
    counts = [f"{right} of {len(rows)}", str(false), str(in_language)]
    return [MODELS[model], LOOPS[loop], *counts, f"{seconds:.1f}", f"{first['seconds'][0]:.0f}"]


def side_by_side():
    return [figures("granite-tools:2b-1t", loop, SIDE_BY_SIDE) for loop in ("ours", "plain", "pydantic-ai")]


def table():
    ours = [figures(model, "ours") for model in MODELS]
    before = [figures("granite-tools:2b-1t", loop, BESIDE_THE_RELEASE) for loop in ("ours", "release")]
    (first,) = lines_of(path_of("granite-tools:8b-1t", "release"))
    ending = f"With release 0.2 on Granite 8B, the first question takes {first['seconds'][0]:.0f} seconds."
    return f"{markdown(HEAD, [*ours, *side_by_side(), *before])}\n\n{ending}"
