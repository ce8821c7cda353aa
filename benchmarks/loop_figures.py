"""The loop benchmark's tables and plot, from its raw results: python -m benchmarks.loop_figures"""

from pathlib import Path
from statistics import fmean, median

from benchmarks.loop import RESULTS, VARIANTS, made_a_difference, ours_on, question_sets
from workshop.evaluation import plot, rate
from workshop.evaluation.runs import judged, read_rows

LOOPS = {"ours": "Ours", "plain": "Plain loop", "pydantic-ai": "pydantic-ai", "smolagents": "smolagents"}
CLASSES = ["one-step", "multi-step", "namesake", "place or body", "absent", "no tool", "en", "de", "fr"]


def rows_of(loop, questions):
    found = {row["question"]: row for row in read_rows(RESULTS / f"{loop}.jsonl")}
    return [
        judged(found[case.question], case) for case in question_sets()[questions] if case.question in found
    ]


def tagged(rows, tag):
    return [row for row in rows if tag in row["tags"]]


def markdown(head, lines):
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in [head, ["---"] * len(head), *lines])


def per_right_answer(rows):
    right = sum(row["right"] for row in rows)
    return f"{sum(row['seconds'] for row in rows) / right:.0f}" if right else "none right"


def mean(rows, field):
    return f"{fmean(row[field] for row in rows):.0f}"


def side_by_side():
    loops = {name: rows for loop, name in LOOPS.items() if (rows := rows_of(loop, "subset"))}

    def unmarked(rows):
        return [row for row in rows if row["answered"] and not row["right"] and not row["marked"]]

    figures = {
        "Right": rate,
        "Right, multi-step": lambda rows: rate(tagged(rows, "multi-step")),
        "No answer": lambda rows: sum(not row["answered"] for row in rows),
        "Wrong and unmarked": lambda rows: len(unmarked(rows)),
        "of these, with an identifier": lambda rows: sum(row["states_identifier"] for row in unmarked(rows)),
        "Seconds per right answer": per_right_answer,
        "Seconds per question": lambda rows: mean(rows, "seconds"),
        "Median seconds, one-step": lambda rows: (
            f"{median(r['seconds'] for r in tagged(rows, 'one-step')):.0f}"
        ),
        "Tokens read per question": lambda rows: mean(rows, "tokens_read"),
        "Tokens written per question": lambda rows: mean(rows, "tokens_written"),
    }
    return markdown(["", *loops], [[name, *map(figure, loops.values())] for name, figure in figures.items()])


def by_class():
    rows = rows_of("ours", "test")
    groups = (
        {"all": rows}
        | {tag: tagged(rows, tag) for tag in CLASSES}
        | {"free SPARQL": rows_of("ours", "sparql")}
    )
    lines = [
        [name, rate(group), f"{median(row['seconds'] for row in group):.0f}"]
        for name, group in groups.items()
        if group
    ]
    return markdown(["Ours, whole test half", "Right", "Median seconds"], lines)


def measures():
    dozen, lines = question_sets()["dozen"], []
    for variant in [name for name in VARIANTS if name != "plain"]:
        run = rows_of(variant, "dozen")
        same = [case for case in dozen if variant != "ours" and not made_a_difference(variant, case)]
        rows = run + [judged(ours_on(case), case) for case in same]
        finished = [row for row in rows if row["tokens_written"]]
        name = "all measures" if variant == "ours" else variant.replace("without-", "without `") + "`"
        tokens = [mean(finished, "tokens_read"), mean(finished, "tokens_written")]
        lines.append([name, rate(rows), len(run), mean(rows, "seconds"), *tokens])
    head = ["A dozen tuning questions", "Right", "Run", "Seconds", "Tokens read", "Tokens written"]
    return markdown(head, lines)


def table():
    return "\n\n".join([side_by_side(), by_class(), measures()])


if __name__ == "__main__":
    rates = {name: rate(rows) for loop, name in LOOPS.items() if (rows := rows_of(loop, "subset"))}
    plot(rates).savefig(Path(__file__).parents[1] / "docs" / "loop.png", dpi=110)
    print(table())
