"""The README's lines from the loop benchmark."""

from benchmarks.loop import LOOPS, MODELS, labelled_rows
from benchmarks.loop_figures import count, markdown, per_question, subset


def table():
    def cell(rows):
        return f"{count(rows)} right, {float(per_question(rows)):.0f} s each"

    lines = [[title, *(cell(subset(model, loop)) for loop in LOOPS)] for model, title in MODELS.items()]
    head = ["[Method](docs/evaluation.md#our-loop-beside-others)", *LOOPS.values()]
    whole = " and ".join(
        f"{count(labelled_rows(model, 'ours'))} with {title}" for model, title in MODELS.items()
    )
    return f"{markdown(head, lines)}\n\nOn the whole test set, ours is right on {whole}."
