"""The loop benchmark's tables, from its raw results and their labels."""

from statistics import fmean

from benchmarks.loop import LOOPS, MODELS, labelled_rows
from workshop.evaluation import rate
from workshop.transcript import note


def markdown(head, lines):
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in [head, ["---"] * len(head), *lines])


def subset(model, loop):
    return [row for row in labelled_rows(model, loop) if "subset" in row["tags"]]


def count(rows, holds=lambda row: row["right"]):
    return f"{sum(bool(holds(row)) for row in rows)} of {len(rows)}"


def per_question(rows):
    return f"{fmean(row['seconds'] for row in rows):.1f}"


def per_right_answer(rows):
    return f"{sum(row['seconds'] for row in rows) / sum(row['right'] for row in rows):.1f}"


def side_by_side():
    runs = [
        (title, name, subset(model, loop)) for model, title in MODELS.items() for loop, name in LOOPS.items()
    ]
    lines = [
        [title, name, rate(rows), per_question(rows), per_right_answer(rows)] for title, name, rows in runs
    ]
    return markdown(["Model", "Loop", "Right", "Seconds per question", "Seconds per right answer"], lines)


def whole_half():
    runs = [labelled_rows(model, "ours") for model in (*MODELS, "stub")]
    measures = {
        "Right by the rules of `workshop eval`": lambda row: row["matches"],
        "In the question's language": lambda row: row["in_language"],
        "The loop stated the records in the model's place": lambda row: (
            note(row["messages"][-1])["origin"] == "loop"
        ),
        "A `RECORD` line stood beside the sentence": lambda row: "\n[RECORD: " in row["answer"],
    }
    lines = [["Right", *map(rate, runs)]]
    lines += [[title, *(count(rows, holds) for rows in runs)] for title, holds in measures.items()]
    for kind in dict.fromkeys(row["tags"][2] for row in runs[0]):
        lines.append(
            [f"Right: {kind}", *(count([row for row in rows if kind in row["tags"]]) for rows in runs)]
        )
    return markdown(["Ours, on the whole test half", *MODELS.values(), "A stub that reads nothing"], lines)


def table():
    return f"{side_by_side()}\n\n{whole_half()}"
