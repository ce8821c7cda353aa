"""Exercises that check themselves, and demonstrations that depend on the model."""

import textwrap
from collections.abc import Callable, Sequence

from workshop.course.failures import cause_of, cure_for
from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.tally import tally
from workshop.transcript import note, persons_words

NOT_YET = "Not yet."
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
        test: runs the participant's code. It can point out a mistake with `assert condition, "What to do."`
        hint: what to try next, unless such an `assert` has said so.
        what: what the message calls the code, as in "Your code gave 0".
        gives: the value that `test` must return.
        holds: or else, texts that must all be in that value.
    """
    try:
        value = test()
    except AssertionError as mistake:
        return show_notice(f"{NOT_YET} {str(mistake) or hint}")
    except Exception as error:
        reason = cure_for(error) or f"{cause_of(error).rstrip('.')}."
        return show_notice(f"{NOT_YET} {what} gave no result. {reason}\n{hint}".strip())
    if missing := [text for text in holds if text not in str(value)]:
        expected = f"something with {' and '.join(map(repr, missing))} in it"
    elif gives is ANYTHING_TRUE and not value:
        expected = "True"
    elif gives is not ANYTHING_TRUE and value != gives:
        expected = _short(gives)
    else:
        return show_notice("Solved.")
    if value is None:
        hint = "None means that nothing came back. A function hands back its result with return, not print."
    elif isinstance(value, str) and isinstance(gives, int | float):
        hint = "That is text, and a number is needed. Take away any quotation marks or str() around it."
    return show_notice(f"{NOT_YET} {what} gave {_short(value)}.\nExpected: {expected}.\n{hint}".strip())


def _short(value: object) -> str:
    return textwrap.shorten(repr(value), 300, placeholder=" …")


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
