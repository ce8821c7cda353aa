"""Exercises that check themselves, and demonstrations that depend on the model."""

import json
from collections.abc import Callable
from typing import Any

from workshop import settings
from workshop.display import show_notice
from workshop.tally import tally

NOT_YET = "Not yet."


def lesson_data(name: str) -> Any:
    return json.loads((settings.bundled("fixtures") / "lessons" / f"{name}.json").read_text("utf-8"))


def check(test: Callable[[], object], hint: str) -> None:
    """Say whether an exercise is solved. An unfinished one never stops the notebook."""
    try:
        solved, trouble = bool(test()), ""
    except Exception as error:
        solved, trouble = False, f" ({type(error).__name__}: {error})"
    show_notice("Solved." if solved else f"{NOT_YET} {hint}{trouble}")


def demonstrated(what: str, occurred: object) -> bool:
    """Whether the model did what a section is about. If not, the lesson goes on to a scripted example."""
    if not occurred:
        tally("not_demonstrated", what)
        show_notice(f"This did not happen in this run: {what}. Here is a scripted example of it.")
    return bool(occurred)
