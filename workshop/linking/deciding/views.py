"""What a person sees of a question: its rows, and the candidates side by side."""

import textwrap

from workshop.display import show_notice
from workshop.display.table import show_table
from workshop.linking.deciding.job import Job, Question
from workshop.linking.matching import Assessment, heading
from workshop.records.record import GND_URI, Record

PAGE = 9
VARIANTS = 4
LONGEST_NOTE = 300
ROWS_SHOWN = 3
ANSWERS = (
    "Pick a number / [n]one of these / [s]kip / [u]ndo / [r]eopen a row, as in r 12 / "
    "accept [a]ll suggestions / [q]uit / a GND number / or /name to search again."
)


def show_question(
    job: Job, question: Question, left: int, found: Assessment, start: int, all_rows: bool
) -> None:
    page, total = found.candidates[start : start + PAGE], len(found.candidates)
    rows = [
        [str(number), heading(one.record), _about(one.record), GND_URI + one.record.gnd, one.reason]
        for number, one in enumerate(page, start + 1)
    ]
    lines = [
        *_introduction(job, question, left, all_rows),
        f"Suggested: 1. {found.reason}" if found.suggestion else found.reason,
        f"{start + 1} to {start + len(page)} of {total} candidates. Type m for more." if total > PAGE else "",
    ]
    show_table(list(filter(None, lines)), ["No.", "Heading", "About", "Record", "Comparison"], rows)
    show_notice(ANSWERS)


def _introduction(job: Job, question: Question, left: int, all_rows: bool) -> list[str]:
    def other_cells(n: int) -> str:
        return "; ".join(job.layout.other_cells(job.mentions[n].row))[:LONGEST_NOTE]

    name, first = job.mentions[question[0]].name.text, question[0]
    if len(question) == 1:
        return [f"Row {job.line(first)} ({left} to go): {name}", other_cells(first)]
    listed = question if all_rows else question[:ROWS_SHOWN]
    return [
        f"One answer settles {len(question)} rows ({left} to go): {name}",
        *(f"Row {job.line(n)}. {other_cells(n)}" for n in listed),
        "Type l to list all the rows." if len(listed) < len(question) else "",
        f"To decide a row by itself, type x and its number, as in x {job.line(first)}.",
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
