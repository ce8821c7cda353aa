"""The progress files and sheets of releases 0.1 and 0.2, which tied a decision to its row in another way."""

from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.linking.columns.added import Outcome, added_places, gnd_in, joined, value_per_name
from workshop.linking.columns.layout import DETAILS, Layout, RowMention
from workshop.linking.matching.cells import clean, names_in
from workshop.linking.saving.progress import Progress, fingerprint
from workshop.records.record import GND_URI
from workshop.records.words import Fit, folded_words
from workshop.tables import Table, read_table, stored

CHECK = "Check this link: an earlier release made it, perhaps on less evidence than a link now needs."


def migrate(layout: Layout, progress: Progress, column: int, out: Path) -> None:
    """Store each decision of format version 1 again, under the key of its row. Each stays with that row."""
    details = {what: layout.places[what] for what in DETAILS if what in layout.places}
    mentions = _mentions_by_old_key(layout, column, out)
    mentions |= {f"{key} {details}": found for key, found in mentions.items()}  # the program's own links
    decided_since = set(progress.decisions)
    for old_key, decision in list(progress.version_1.items()):
        found = mentions.get(old_key, [])
        if decision and decision.gnd and found:  # one link for several names belongs to the best fit
            fits = {mention: mention.compare_with_heading(decision).fit for mention in found}
            found = [max(fits, key=fits.__getitem__)]
        keys = [mention.row_key for mention in found]
        if found and decision and decision.decided_by == "program":
            keys, decision = [found[0].program_key], _recheck(found[0], decision)
        is_of_no_use = old_key in mentions and not (decision and decision.gnd)  # a rejected piece of a name
        if keys or is_of_no_use:
            progress.decide([key for key in keys if key not in decided_since], decision, replaces=old_key)


def _mentions_by_old_key(layout: Layout, column: int, out: Path) -> dict[str, list[RowMention]]:
    """The mentions for each old key. Release 0.1 had one key for a cell, and 0.2 one for each name in it."""
    table, salt = layout.table, [column, layout.type]
    now = _content_keys(table, salt)
    keys_of_row: dict[tuple[str, int], list[str]] = defaultdict(list)
    for contents in [now, _content_keys_of_output(out, table.header[column], table.sheet, salt)]:
        whole_table = fingerprint(contents)
        for index, row in enumerate(_counted(contents)):
            keys_of_row[row].append(fingerprint([whole_table, index]))  # for rows that were exactly alike
    rows, by_key = _counted(now), {}
    for number, mentions in enumerate(layout.by_row):
        content, count = rows[_index(table, number)]
        for key in keys_of_row[content, count] + ([content] if count == 1 else []):
            by_key[key] = mentions
            by_key |= {f"{key}/{part}": piece for part, piece in enumerate(_pieces(mentions))}
    return by_key


def _pieces(mentions: list[RowMention]) -> list[list[RowMention]]:
    """Each piece into which release 0.2 cut the cell, with the mention that begins there, if one does.

    That release saw only the inner brackets of `Course (1996 ; Baton Rouge (La.))`, and made two names of it.
    """
    pieces = []
    for mention in mentions:
        text, type = clean(mention.name.text), mention.name.type
        cuts = len(names_in(text, type, bracket_depth=1)) - len(names_in(text, type))
        pieces += [[mention], *([] for _ in range(cuts))]
    return pieces


def with_whole_names(cells: dict[str, str], mentions: list[RowMention]) -> dict[str, str]:
    """A row's added cells without the values for the later pieces of a name, unless one is a link."""
    pieces = _pieces(mentions)
    if all(pieces):  # no name was cut
        return cells
    values = {name: value_per_name(cell, len(pieces), r"\|\|") for name, cell in cells.items()}
    pairs = {name: list(zip(pieces, values[name], strict=True)) for name in cells if values[name]}
    if any(gnd_in(number) for piece, number in pairs.get("gnd", []) if not piece):
        return cells
    return cells | {name: joined([value for piece, value in pairs[name] if piece]) for name in pairs}


def _content_keys_of_output(out: Path, header: str, sheet: str, salt: object) -> list[str]:
    """The rows' keys as they were in the last output, before any rows were added."""
    with suppress(WorkshopError, KeyError):
        table = read_table(out, header, sheet=sheet if sheet and out.suffix == ".xlsx" else None)
        return _content_keys(table, salt, added_places(table)["suggested_gnd"])
    return []


def _content_keys(table: Table, salt: object, width: int | None = None) -> list[str]:
    """The key that those releases made from each row's cells, empty rows included."""
    rows = {_index(table, row): list(map(stored, cells[:width])) for row, cells in enumerate(table.rows)}
    keys = []
    for index in range(max(rows, default=-1) + 1):
        filled = {place: cell for place, cell in enumerate(rows.get(index, [])) if cell}
        keys.append(fingerprint([salt, filled]))
    return keys


def _index(table: Table, row: int) -> int:
    """The number that those releases gave a row. They counted every empty row too."""
    return table.line(row) - len(table.above) - 2


def _counted(keys: list[str]) -> list[tuple[str, int]]:
    """Each key, with how often it has occurred so far."""
    seen: Counter[str] = Counter()
    counted = []
    for key in keys:
        seen[key] += 1
        counted.append((key, seen[key]))
    return counted


def _recheck(mention: RowMention, link: Outcome) -> Outcome | None:
    """The program's old link, with a warning if it is weak. None if the cell means someone else."""
    now = mention.compare_with_heading(link)
    if now.words_for_someone_else:
        show_notice(f"Row {mention.line}: the link to {link.heading} is withdrawn, as {now.reason}.")
        return None
    return link if now.fit == Fit.SAME and now.same_years == 2 else link.with_note(CHECK)


def has_shifted_rows(cells: dict[RowMention, Outcome]) -> bool:
    """Whether the rows of a sheet without keys have shifted: two suggestions fit other rows only."""
    names = {_words(mention.name.text) for mention in cells}
    shifted = {
        outcome.heading
        for mention, outcome in cells.items()
        if outcome.uri == GND_URI + outcome.suggested_gnd
        and _words(outcome.heading) in names
        and not mention.compare_with_heading(outcome).fit
    }
    return len(shifted) > 1


def _words(name: str) -> frozenset[str]:
    return frozenset(word for word in folded_words(name) if word.isalpha())
