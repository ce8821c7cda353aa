"""The README's lines from the loop benchmark."""

from benchmarks.loop_figures import LOOPS, markdown, mean, rows_of


def table():
    loops = [rows_of(loop, "subset") for loop in LOOPS]
    right = [f"{sum(row['right'] for row in rows)} of {len(rows)}" for rows in loops]
    seconds = [mean(rows, "seconds") for rows in loops]
    lines = [["Right answers", *right], ["Seconds per question", *seconds]]
    return markdown(["[Method](docs/evaluation.md#our-loop-beside-others)", *LOOPS.values()], lines)
