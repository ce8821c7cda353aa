"""Reading the decisions that someone has typed into an earlier output."""

import re
from dataclasses import replace
from typing import Any

from workshop.errors import WorkshopError
from workshop.linking.layout import Mention
from workshop.linking.outcomes import BETWEEN, COLUMNS, Outcome
from workshop.linking.tables import Row, Table, cell_at, plain
from workshop.records.authorities import check_digit_ok, normalise_gnd

YES = {"y", "yes", "ok", "ja", "oui", "sì", "si"}
NO = {"n", "no", "none", "nein", "non", "-"}


def gnd_in(text: str) -> str | None:
    """The bare number, if the text is a GND number with a possible check digit."""
    number = normalise_gnd(text.strip().lstrip("'").removesuffix(".0"))
    return number if number and check_digit_ok("gnd", number) else None


def share_of(cell: str, mention: Mention, between: str = r"\|+|[;,\n]") -> str | None:
    """The part of a cell that belongs to one of a row's names. None if it has too many parts, or too few."""
    if mention.parts == 1 or not cell:
        return cell
    values = re.split(between, cell)
    return values[mention.part].strip() if len(values) == mention.parts else None


def own_places(table: Table) -> dict[str, int]:
    """Where an earlier run put its columns. Empty unless all of them are there."""
    places = {re.sub(r"_\d+$", "", plain(cell)): place for place, cell in enumerate(table.header)}
    return {name: places[name] for name in COLUMNS} if places.keys() >= set(COLUMNS) else {}


def _as_found(row: Row, places: dict[str, int], mention: Mention) -> Outcome:
    whole = {name: cell_at(row, place) for name, place in places.items()}
    between = re.escape(BETWEEN.strip())
    cells: dict[str, Any] = {name: share_of(cell, mention, between) or "" for name, cell in whole.items()}
    typed = share_of(whole["gnd"], mention)
    if typed is None:  # one word for all the names, or one number, which is for the name that it fits
        typed = whole["gnd"]
    hls = cells["hls"].zfill(6) if cells["hls"].isdigit() else cells["hls"]  # a CSV file loses the zeros
    cells.update(gnd=typed, status=plain(cells["status"]), hls=hls)
    return Outcome(**cells)


def read_decisions(table: Table, mentions: list[Mention], places: dict[str, int]) -> dict[int, Outcome]:
    """The names that have a decision, with a bare number or nothing in `gnd`. An unclear cell is an error."""
    if not places:
        raise WorkshopError(
            f"{table.path.name} lacks columns that linking adds, so it cannot be read back. "
            f"It needs all of: {', '.join(COLUMNS)}."
        )
    decisions, unclear = {}, []
    for n, mention in enumerate(mentions):
        found = _as_found(table.rows[mention.row], places, mention)
        accepted = plain(found.gnd) in YES or (
            not found.gnd and found.status == "linked" and not found.decided_by
        )
        if number := gnd_in((found.suggested_gnd or found.uri) if accepted else found.gnd):
            decisions[n] = replace(found, gnd=number)
        elif plain(found.gnd) in NO or (not found.gnd and found.decided_by):
            decisions[n] = replace(found, gnd="")
        elif found.gnd or accepted:
            unclear.append(f"row {table.line(mention.row)}: {found.gnd[:40]!r}")
    if unclear:
        listed = "; ".join([*dict.fromkeys(unclear)][:10])
        raise WorkshopError(
            f"In {table.path.name}, the gnd column is unclear in {listed}. "
            "Write a GND number (is a digit mistyped?), yes to accept a suggestion, no to reject all, or "
            "nothing. For several names in a cell, write one for each, with ; between them."
        )
    return decisions
