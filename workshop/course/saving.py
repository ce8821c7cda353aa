"""Saving a run's outputs, and never over someone's edit."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from workshop.course import lessons
from workshop.course.execution import LessonRun, output_text, write_notebook
from workshop.errors import WorkshopError

LABEL = """> **An executed copy, for reading.** {how}, with a script at the keyboard.
> It says nothing about your laptop. To do the lesson, open it in [notebooks/](../notebooks/{name}) (16 GB)
> or [tier-8gb/](../tier-8gb/{name}) (8 GB). This file is generated."""


def as_found(paths: Sequence[Path]) -> dict[Path, bytes]:
    """The notebooks before the run. Keep this to tell later whether one was saved in the meantime."""
    return {path: path.read_bytes() for path in paths}


def save_outputs(runs: Sequence[LessonRun], found: Mapping[Path, bytes]) -> None:
    changed = []
    for run in runs:
        if not run.path.is_file() or run.path.read_bytes() != found[run.path]:
            changed.append(str(run.path))
        elif copy := lessons.executed_copy(run.path):
            write_notebook(_labelled(run), copy)
        else:
            write_notebook(run.notebook, run.path)
    if changed:
        raise WorkshopError(
            f"Changed during the run, and so its outputs were not saved: {', '.join(changed)}. "
            "Close it in Jupyter and run this again."
        )


def _labelled(run: LessonRun) -> NotebookNode:
    notebook = deepcopy(run.notebook)
    status = next(filter(None, map(output_text, notebook.cells)), "")  # of `start`: the model and the date
    label = LABEL.format(how=status.partition(" | ")[0], name=run.path.name)
    notebook.cells.insert(0, new_markdown_cell(label, id="executed-copy"))
    for cell in notebook.cells:
        cell.metadata["editable"] = False
    return notebook
