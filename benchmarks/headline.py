"""The README's lines from the loop benchmark."""

from benchmarks.loop_figures import LOOPS, markdown, mean, rows_of
from workshop.evaluation import rate


def table():
    loops = [rows_of(loop, "subset") for loop in LOOPS]
    right = [f"{sum(row['right'] for row in rows)} of {len(rows)}" for rows in loops]
    seconds = [mean(rows, "seconds") for rows in loops]
    lines = [["Right answers", *right], ["Seconds per question", *seconds]]
    head = ["[Method](docs/evaluation.md#our-loop-beside-others)", *LOOPS.values()]
    whole = rate(rows_of("ours", "test"))
    return f"{markdown(head, lines)}\n\nOn the whole test set, ours is right on {whole}."
