"""Checking GND numbers against the names beside them."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import lru_cache, partial
from pathlib import Path

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.linking.columns.added import NO, gnd_in, share_of, value_at
from workshop.linking.columns.finding import find_layout, read_names_table
from workshop.linking.columns.headers import GND, is_called
from workshop.linking.deciding.outcomes import Finding, one_for_row
from workshop.linking.library_files import open_library_file
from workshop.linking.matching import (
    NAME_ALONE,
    Entry,
    Numbered,
    Search,
    assess,
    by_number,
    compare,
    heading,
    is_placeholder,
    sentence,
)
from workshop.linking.result import Result
from workshop.linking.saving.outputs import check_output, write_sheet
from workshop.linking.saving.progress import Progress
from workshop.tables import Column, Table, output_path, plain

REMEMBERED = 5000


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
    when: str | None = None,
    sheet: str | None = None,
) -> Result[Finding]:
    """Look up each number in the column `gnd`, or in a library file, and write a table of findings to `out`.

    No number is changed. The other arguments are those of `link_names`.
    """
    path = Path(source).expanduser()
    columns = {"name": column, "forename": forename, "type": type_column, "occupation": occupation}
    columns |= {"birth": birth, "death": death, "dates": dates, "when": when}
    if file := open_library_file(path, [*columns.values(), type, gnd, sheet]):
        layout = file.layout_to_audit()
    else:
        layout = find_layout(read_names_table(path, column, sheet), type, columns)
    table, place = layout.table, _number_place(layout.table, gnd)
    out = output_path(path, out, "audited")
    check_output(out, progress := Progress(out))
    show_notice(f"Checking {table.header[place].strip()!r}. {layout.described()}".strip())
    check = lru_cache(REMEMBERED)(partial(_finding, lru_cache(REMEMBERED)(by_number), Search()))
    findings = [
        check(one.name.entry([one.when]), share_of(value_at(table.rows[one.row], place), one))
        for one in track(layout.mentions, "Checking numbers")
    ]
    rows = list(map(one_for_row, layout.by_row(findings)))
    added = [Column(f"audit_{one.name}", [getattr(row, one.name) for row in rows]) for one in fields(Finding)]
    write_sheet(out, table, added, progress)
    return Result(out, layout.names(), rows)


def _number_place(table: Table, gnd: str | None) -> int:
    usual = [cell for cell in table.header if is_called(cell, GND)]
    return table.place(gnd or (usual[0] if len(usual) == 1 else "gnd"))


def _finding(look_up: Callable[[str], Numbered], search: Search, entry: Entry, cell: str | None) -> Finding:
    if cell is None:
        return Finding("doubtful", reason="The row does not have as many numbers as names.")
    if is_placeholder(cell) or plain(cell) in NO:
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
    merged = one.record.gnd != number
    notes = [
        f"{number} has been merged into {one.record.gnd}." if merged else "",
        f"The record is of the type {one.record.type}." if one.record.type != entry.type else "",
        sentence(one.reason) if entry.name else "There is no name to compare.",
        NAME_ALONE if one.verdict == "ok" and not one.facts else "",
        *entry.doubts,
        found.note,
    ]
    status = "merged" if merged and one.verdict == "ok" else one.verdict
    return Finding(status, one.record.gnd, heading(one.record), reason=" ".join(filter(None, notes)))
