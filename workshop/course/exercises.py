"""Exercises that check themselves, and demonstrations that depend on the model."""

import textwrap
from collections.abc import Callable, Sequence

from workshop.course.mishaps import described
from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.tally import tally
from workshop.transcript import note, persons_words

NOT_YET = "Not yet."
LONGEST_VALUE = 300
ANYTHING_TRUE = object()


def check(
    test: Callable[[], object],
    hint: str = "",
    *,
    what: str = "Your code",
    gives: object = ANYTHING_TRUE,
    holds: Sequence[str] = (),
) -> None:
    """Say whether an exercise is solved. An unfinished one never stops the notebook.

    Args:
        test: runs the participant's code.
        hint: what to try next.
        what: the subject of "… gave 0".
        gives: the value that `test` must return.
        holds: or else, texts that must all be in that value.
    """
    try:
        value = test()
    except Exception as error:
        fault = f"{what} gave no result. {described(error).rstrip('.')}."
    else:
        fault = "" if _is_right(value, gives, holds) else f"{what} gave {_short(value)}."
        holds = [text for text in holds if text not in str(value)]
    lines = [f"{NOT_YET} {fault}", _expected(gives, holds), hint]
    show_notice("\n".join(filter(None, lines)) if fault else "Solved.")


def _is_right(value: object, gives: object, holds: Sequence[str]) -> bool:
    is_equal = bool(value) if gives is ANYTHING_TRUE else value == gives
    return is_equal and all(text in str(value) for text in holds)


def _expected(gives: object, holds: Sequence[str]) -> str:
    if holds:
        return f"Expected: something with {' and '.join(map(repr, holds))} in it."
    return "" if gives is ANYTHING_TRUE else f"Expected: {_short(gives)}."


def _short(value: object) -> str:
    return textwrap.shorten(repr(value), LONGEST_VALUE, placeholder=" …")


def last_exchange(transcript: object) -> str:
    """The latest question and its answer. A run that ended without an answer is an error."""
    if not (isinstance(transcript, list) and transcript and isinstance(transcript[-1], dict)):
        raise WorkshopError(f"It is {_short(transcript)}, not a transcript that run_tool_loop returned.")
    if note(transcript[-1]).get("stop") != "answered":
        raise WorkshopError(f"The run ended without an answer: {transcript[-1].get('content')}")
    return f"{persons_words(transcript)[-1]} → {transcript[-1]['content']}"


def demonstrated(what: str, occurred: object) -> bool:
    """Whether the model did what a section is about. If not, the instructor's report names it."""
    if not occurred:
        tally("not_demonstrated", what)
        show_notice(f"This did not happen in this run: {what}. Here is a scripted example of it.")
    return bool(occurred)
