"""Getting a person's answer, or a script's."""

import re
from collections.abc import Callable, Iterable

from workshop.display import show_notice
from workshop.display.progress import clear_cell
from workshop.errors import NobodyThere
from workshop.linking.options import option

Ask = Callable[[str], str]
WORDS = ("yes", "no", "none", "skip", "undo", "quit", "more", "all", "list", "reopen")
NOBODY_THERE = (
    "Nobody is there to decide, so the review has stopped. What was decided is kept: run the same command "
    "where you can type, or review the output in a spreadsheet program and read it back with {}. "
    "WORKSHOP_AUTO_APPROVE never decides a link."
)


def ask_person(prompt: str) -> str:
    try:
        answer = input(prompt)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        raise NobodyThere(NOBODY_THERE.format(option("reviewed"))) from None
    clear_cell()
    return answer


def scripted(answers: Iterable[str]) -> Ask:
    remaining = iter(answers)

    def ask(_prompt: str) -> str:
        answer = next(remaining, "q")
        show_notice(f"Scripted answer, not a person's: {answer}")
        return answer

    return ask


def read_answer(answer: str) -> tuple[str, list[int]]:
    """A command's letter, and the row numbers after it: `reopen 3, 4` gives `r` and [3, 4]."""
    command = re.fullmatch(r"([a-z]+)((?:[\s,]*\d{1,7}\b)*)", answer.strip().lower())
    if not command or not (len(command[1]) == 1 or command[1] in WORDS):
        return answer.strip(), []
    return command[1][0], [int(number) for number in re.findall(r"\d+", command[2])]
