"""Checking a column of GND numbers against the names beside them."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.linking.assessment import NAME_ALONE, assess, sentence
from workshop.linking.entries import PLACEHOLDERS, Entry, letters
from workshop.linking.formats import output_path, read_table, with_columns
from workshop.linking.headers import GND, is_called
from workshop.linking.layout import by_row, find_layout
from workshop.linking.numbers import Numbered, by_number
from workshop.linking.outcomes import Finding, one_for_row
from workshop.linking.progress import Progress
from workshop.linking.ranking import Candidate, compare, heading
from workshop.linking.result import Result
from workshop.linking.search import Search
from workshop.linking.sheet import NO, gnd_in, share_of
from workshop.linking.tables import Table, cell_at, free_header, plain
from workshop.records.names import Fit


def audit_links(
    source: str | Path,
    column: str | None = None,
    out: str | Path | None = None,
    *,
    gnd: str | None = None,
    type: str | None = None,
    type_column: str | None = None,
    forename: str | None = None,
    birth: str | None = None,
    death: str | None = None,
    dates: str | None = None,
    occupation: str | None = None,
    sheet: str | None = None,
) -> Result[Finding]:
    """Look up each number in the column `gnd`, and write the table with the findings to `out`.

    No number is changed. The other arguments are those of `link_names`.
    """
    table = read_table(Path(source).expanduser(), column, sheet)
    progress = Progress(output_path(table.path, out, "audited"))
    progress.check_output([])
    named = {"birth": birth, "death": death, "dates": dates, "occupation": occupation}
    layout = find_layout(table, type, named | {"forename": forename, "type": type_column})
    place, mentions, look_up, search = (
        _number_place(table, gnd),
        list(layout.mentions()),
        cache(by_number),
        Search(),
    )
    show_notice(f"Checking {table.header[place].strip()!r}. {layout.described()}".strip())
    findings = [
        _finding(layout.entry(one), share_of(cell_at(table.rows[one.row], place), one), look_up, search)
        for one in track(mentions, "Checking numbers")
    ]
    rows = list(map(one_for_row, by_row(mentions, findings)))
    _write(table, rows, progress)
    return Result(progress.out, layout.names(mentions), rows)


def _number_place(table: Table, gnd: str | None) -> int:
    usual = [cell for cell in table.header if is_called(cell, GND)]
    return table.place(gnd or (usual[0] if len(usual) == 1 else "gnd"))


def _write(table: Table, rows: list[Finding], progress: Progress) -> None:
    columns = [
        (place, [free_header(f"audit_{one.name}", table), *(getattr(row, one.name) for row in rows)])
        for place, one in enumerate(fields(Finding), table.width)
    ]
    progress.write_output(with_columns(table, columns, progress.out), [])


def _finding(entry: Entry, cell: str | None, look_up: Callable[[str], Numbered], search: Search) -> Finding:
    if cell is None:
        return Finding("doubtful", reason="The row does not have as many numbers as names.")
    if letters(cell) in PLACEHOLDERS or plain(cell) in NO:
        return Finding("empty", reason="There is no number.")
    if number := gnd_in(cell):
        finding = _judged(entry, number, look_up(number))
    else:
        finding = Finding("invalid", reason=f"{cell[:40]!r} is no GND number, or a digit is mistyped.")
    if finding.status in ("wrong", "unknown", "invalid", "doubtful"):
        better = assess(entry, search).suggestion
        if better and better.record.gnd != finding.current_gnd:
            note = f"{better.record.gnd} is {heading(better.record)}: {better.reason}."
            return replace(finding, suggested_gnd=better.record.gnd, reason=f"{finding.reason} {note}")
    return finding


def _judged(entry: Entry, number: str, found: Numbered) -> Finding:
    if not found.record:
        return Finding("unknown" if found.status == "no_match" else found.status, reason=found.note)
    one = compare(entry, found.record)
    status = _status(one)
    notes = [
        f"{number} has been merged into {one.record.gnd}." if one.record.gnd != number else "",
        f"The record is of the type {one.record.type}." if one.record.type != entry.type else "",
        sentence(one.reason) if entry.name else "There is no name to compare.",
        NAME_ALONE if status == "ok" and not one.facts else "",
        *entry.doubts,
        found.note,
    ]
    status = "merged" if status == "ok" and one.record.gnd != number else status
    return Finding(status, one.record.gnd, heading(one.record), reason=" ".join(filter(None, notes)))


def _status(one: Candidate) -> str:
    if not one.entry.name:
        return "doubtful"
    if one.dates.rules_out or not one.same_type or not (one.fit or one.comes_near):
        return "wrong"
    thin = one.fit <= Fit.LOOSE and one.years < 2
    other_occupation = one.occupation == "differs" and not one.years
    return "doubtful" if not one.fits or thin or other_occupation or one.entry.doubts else "ok"
