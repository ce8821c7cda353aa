"""What a person sees of a question, and what she types."""

import re
import textwrap
from collections.abc import Iterator

from workshop.display import show_notice
from workshop.display.progress import clear_cell
from workshop.display.table import show_table
from workshop.errors import NobodyThere
from workshop.linking.columns.layout import Layout
from workshop.linking.columns.mentions import RowMention
from workshop.linking.deciding.job import Question
from workshop.linking.matching import Assessment, heading
from workshop.linking.options import option
from workshop.records.record import GND_URI, Record

PAGE = 9
VARIANTS = 4
LONGEST_NOTE = 300
ROWS_SHOWN = 3
ANSWERS = (
    "Pick a number / [n]one of these / [s]kip / [u]ndo / [r]eopen a row, as in r 12 / "
    "accept [a]ll suggestions / [q]uit / a GND number / or /name to search again."
)
WORDS = ("yes", "no", "none", "skip", "undo", "quit", "more", "all", "list", "reopen")


def ask(prompt: str, script: Iterator[str] | None) -> str:
    if script is not None:
        answer = next(script, "q")
        show_notice(f"Scripted answer, not a person's: {answer}")
        return answer
    try:
        answer = input(prompt)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        raise NobodyThere(
            "Nobody is there to decide, so the review has stopped. What was decided is kept: run the same "
            "command where you can type, or review the output in a spreadsheet program and read it back "
            f"with {option('reviewed')}. WORKSHOP_AUTO_APPROVE never decides a link."
        ) from None
    clear_cell()
    return answer


def read_answer(answer: str) -> tuple[str, set[int]]:
    """A command's letter, and the row numbers after it: `reopen 3, 4` gives `r` and {3, 4}."""
    command = re.fullmatch(r"([a-z]+)((?:[\s,]*\d{1,7}\b)*)", answer.strip().lower())
    if not command or not (len(command[1]) == 1 or command[1] in WORDS):
        return answer.strip(), set()
    return command[1][0], {int(number) for number in re.findall(r"\d+", command[2])}


def show_question(
    layout: Layout, question: Question, left: int, found: Assessment, start: int, all_rows: bool
) -> None:
    page, total = found.candidates[start : start + PAGE], len(found.candidates)
    rows = [
        [str(number), heading(one.record), _about(one.record), GND_URI + one.record.gnd, one.reason]
        for number, one in enumerate(page, start + 1)
    ]
    lines = [
        *_introduction(layout, question, left, all_rows),
        f"Suggested: 1. {found.reason}" if found.suggestion else found.reason,
        f"{start + 1} to {start + len(page)} of {total} candidates. Type m for more." if total > PAGE else "",
    ]
    show_table(list(filter(None, lines)), ["No.", "Heading", "About", "Record", "Comparison"], rows)
    show_notice(ANSWERS)


def _introduction(layout: Layout, question: Question, left: int, all_rows: bool) -> list[str]:
    def other_cells(mention: RowMention) -> str:
        return "; ".join(layout.other_cells(mention.row))[:LONGEST_NOTE]

    first = question[0]
    if len(question) == 1:
        return [f"Row {first.line} ({left} to go): {first.name.text}", other_cells(first)]
    listed = question if all_rows else question[:ROWS_SHOWN]
    return [
        f"One answer settles {len(question)} rows ({left} to go): {first.name.text}",
        *(f"Row {one.line}. {other_cells(one)}" for one in listed),
        "Type l to list all the rows." if len(listed) < len(question) else "",
        f"To decide a row by itself, type x and its number, as in x {first.line}.",
    ]


def _about(record: Record) -> str:
    """What helps to tell namesakes apart."""
    more = f" and {len(record.variants) - VARIANTS} more" if len(record.variants) > VARIANTS else ""
    parts = {
        "": ", ".join(record.occupations),
        "Born in ": record.birthplace,
        "Died in ": record.deathplace,
        "Places: ": ", ".join(record.places or record.countries),
        "Held in ": ", ".join(record.values("held")),
        "Note: ": textwrap.shorten(record.description, LONGEST_NOTE, placeholder=" …"),
        "Also: ": "; ".join(record.variants[:VARIANTS]) + more,
    }
    return " ".join(f"{label}{text.rstrip('.')}." for label, text in parts.items() if text)
