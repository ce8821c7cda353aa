"""The README's lines from the desk benchmark."""

from benchmarks.common import markdown
from benchmarks.desk_figures import HEAD, MODELS, figures, side_by_side


def table():
    head = ["Loop, on Granite 2B", *HEAD[2:6]]
    whole = ", ".join(f"{figures(model, 'ours')[2]} with {title}" for model, title in MODELS.items())
    lines = [line[1:6] for line in side_by_side()]
    return f"{markdown(head, lines)}\n\nOn all the questions that each model got, ours is right on {whole}."
