"""Only a person assigns a heading. Her decisions stand in the output, beside the suggestions."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

from workshop.display import show_notice
from workshop.display.table import show_table
from workshop.errors import NobodyThere, ToolError
from workshop.loop.declarations import Check, Writes
from workshop.loop.gate import Gate, approve
from workshop.loop.tool import Tool
from workshop.records.identifiers import check_digit_ok, normalise_gnd
from workshop.subjects.reading import JOINED_BY
from workshop.tables.working_copy import open_copy

SUGGESTED = ("suggested_subjects", "suggested_labels", "suggested_reasons")
DECISIONS = ("confirmed_subjects", "subjects_decided_by")
HEADERS = SUGGESTED + DECISIONS


def confirm_subjects(path: str | Path, by: str = "person") -> None:
    """Ask about each open row of an output. Every decision is saved there at once, under the name `by`."""
    copy = open_copy(Path(path).expanduser(), HEADERS)
    for title, row in zip(copy.cells("title"), copy.rows, strict=True):
        if not row["suggested_subjects"] or any(row[header] for header in DECISIONS):
            continue
        numbers, labels, reasons = (row[header].split(JOINED_BY) for header in SUGGESTED)
        by_rank = {str(rank): number for rank, number in enumerate(numbers, 1)}
        shown = zip(by_rank, labels, reasons, strict=False)
        show_table([title], ["rank", "label", "reason"], list(map(list, shown)))
        try:
            row |= {"confirmed_subjects": JOINED_BY.join(_ask(by_rank)), "subjects_decided_by": by}
        except NobodyThere:
            show_notice("Nobody is there to decide, so the rows stay open. Run this where you can type.")
            return
        copy.save()
    rows = zip(copy.cells("title"), copy.rows, strict=True)
    assigned = [[title, row["confirmed_subjects"]] for title, row in rows if row["confirmed_subjects"]]
    summary = (
        f"No suggestion is waiting. Titles with confirmed headings in {copy.path.name}: {len(assigned)}."
    )
    show_table([summary], ["title", "confirmed_subjects"], assigned[-5:])


def _ask(by_rank: dict[str, str]) -> list[str]:
    """The GND numbers that she confirms: by their rank, or typed in full."""
    check = Check(partial(_checked, list(by_rank)))

    def assign_subjects(keep: Annotated[str, check]) -> Annotated[list[str], Writes()]:
        return [by_rank.get(word, word) for word in keep.split()]

    gate, proposed = Gate(approve, "draft"), {"keep": " ".join(by_rank)}
    _, allowed = gate.decide(Tool(assign_subjects), proposed, {"origin": "loop"})
    return list(dict.fromkeys(assign_subjects(**allowed))) if allowed else []


def _checked(ranks: list[str], typed: str) -> str:
    words = [normalise_gnd(word) or word for word in re.findall(r"[^\s,;|]+", typed)]
    for word in words:
        if word not in ranks and not check_digit_ok("gnd", word):
            raise ToolError(f"{word!r:.40} is neither a number from 1 to {len(ranks)} nor a GND number.")
    return " ".join(words)
