"""Checking GND numbers against the names beside them."""

from dataclasses import fields, replace
from functools import lru_cache, partial
from itertools import zip_longest
from pathlib import Path

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.linking.columns.added import NO, gnd_in, value_at, value_per_name
from workshop.linking.columns.finding import GND, find_layout, is_called, read_names_table
from workshop.linking.columns.layout import Layout
from workshop.linking.library_files import open_library_file
from workshop.linking.matching.assessment import NAME_ALONE, assess, join_sentences, look_up_number, sentence
from workshop.linking.matching.candidates import heading
from workshop.linking.matching.cells import is_placeholder
from workshop.linking.matching.entries import Entry, read_entry
from workshop.linking.matching.search import Search
from workshop.linking.result import AuditFinding, LinkResult, cells_of_row
from workshop.linking.saving.outputs import check_output, write_sheet
from workshop.linking.saving.progress import Progress
from workshop.tables import Column, output_path, plain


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
) -> LinkResult[AuditFinding]:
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
    table, place = layout.table, _number_place(layout, gnd)
    out = output_path(path, out, "audited")
    progress = Progress(out)
    check_output(out, progress)
    show_notice(f"Checking {table.header[place].strip()!r}. {layout.description()}".strip())
    check = lru_cache(5000)(partial(_finding, Search()))
    rows = []
    for mentions in track(layout.by_row, "Checking numbers"):
        cell = "" if place == layout.places["name"] else value_at(mentions[0].row, place)
        pairs = zip_longest(mentions, value_per_name(cell, len(mentions)))
        rows.append(cells_of_row([check(mention.entry(), number) for mention, number in pairs]))
    names = [field.name for field in fields(AuditFinding)]
    added = [Column(f"audit_{name}", [getattr(row, name) for row in rows]) for name in names]
    write_sheet(out, table, added, progress)
    return LinkResult(out, layout.names(), rows)


def _number_place(layout: Layout, gnd: str | None) -> int:
    """Where the numbers are: in a column of their own, or inside the names' cells."""
    usual = [cell for cell in layout.table.header if is_called(cell, GND)]
    if not (gnd or usual) and any(mention.entry().number for mention in layout.mentions):
        return layout.places["name"]
    default = usual[0] if len(usual) == 1 else "gnd"
    return layout.table.place(gnd or default)


def _finding(search: Search, entry: Entry, cell: str | None) -> AuditFinding:
    """What the audit says of one number, with a better number if this one is bad."""
    if cell is None:
        return AuditFinding("doubtful", reason="The row does not have as many numbers as names.")
    cell = cell or entry.number
    if is_placeholder(cell) or plain(cell) in NO:
        return AuditFinding("empty", reason="There is no number.")
    if number := gnd_in(cell) or _number_among_others(cell):
        finding = _check_number(entry, number, search)
    else:
        finding = AuditFinding("invalid", reason=f"{cell[:40]!r} is no GND number, or a digit is mistyped.")
    if finding.status in ("wrong", "unknown", "invalid", "doubtful"):
        better = assess(entry, search).suggestion
        if better and better.record.gnd != finding.current_gnd:
            note = f"{better.record.gnd} is {heading(better.record)}: {better.reason}."
            return replace(finding, suggested_gnd=better.record.gnd, reason=f"{finding.reason} {note}")
    return finding


def _number_among_others(cell: str) -> str | None:
    """The GND number in a cell such as `$$0 (IDREF)027088413 $$0 (DE-588)131837702`."""
    entry = read_entry(cell)
    return None if entry.doubts else gnd_in(entry.number)


def _check_number(entry: Entry, number: str, search: Search) -> AuditFinding:
    """Compare the number's record with the entry."""
    found = look_up_number(entry, number, search)
    linked = found.suggestion
    if not linked:
        return AuditFinding("unknown" if found.status == "no_match" else found.status, reason=found.reason)
    merged = linked.record.gnd != number
    notes = [
        f"{number} has been merged into {linked.record.gnd}." if merged else "",
        f"The record is of the type {linked.record.type}." if linked.record.type != entry.type else "",
        sentence(linked.reason) if entry.name else "There is no name to compare.",
        NAME_ALONE if linked.verdict == "ok" and not linked.agreements else "",
        *entry.doubts,
        found.source,
    ]
    status = "merged" if merged and linked.verdict == "ok" else linked.verdict
    return AuditFinding(status, linked.record.gnd, heading(linked.record), reason=join_sentences(*notes))
