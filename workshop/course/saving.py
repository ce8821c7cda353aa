"""Saving a run's outputs in its notebooks, and never over someone's edit."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from workshop.course import lessons
from workshop.course.execution import Outcome, write_notebook
from workshop.display import show_notice
from workshop.errors import WorkshopError


def as_found(paths: Sequence[Path]) -> dict[Path, bytes]:
    """The notebooks before the run. Keep this to tell later whether one was saved in the meantime."""
    return {path: path.read_bytes() for path in paths}


def save_outputs(outcomes: Sequence[Outcome], found: Mapping[Path, bytes]) -> None:
    named, changed = {path.resolve() for path in found}, []
    for outcome in outcomes:
        if outcome.path.is_file() and outcome.path.read_bytes() == found[outcome.path]:
            _save(outcome, named)
        else:
            changed.append(str(outcome.path))
    if changed:
        raise WorkshopError(
            f"Changed during the run, and so left without its outputs: {', '.join(changed)}. "
            "Close it in Jupyter and run this again."
        )


def _save(outcome: Outcome, named: set[Path]) -> None:
    """A lesson's 8 GB copy follows it, as long as that holds nothing of its own."""
    copy = lessons.small_copy(outcome.path)
    if copy in named:  # it gets the outputs of its own run
        copy = None
    follows = copy and copy.read_text("utf-8", "replace") == lessons.for_small_tier(outcome.path)
    write_notebook(outcome.notebook, outcome.path)
    if copy and follows:
        lessons.write_small_copy(outcome.path, copy)
    elif copy:
        show_notice(f"Kept {copy}: it differs from its lesson. `python scripts/refresh.py` replaces it.")
