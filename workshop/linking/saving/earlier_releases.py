"""The progress files and sheets of releases 0.1 and 0.2, which tied a decision to its row in another way."""

from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.linking.columns.added import added_places
from workshop.linking.columns.layout import DETAILS
from workshop.linking.deciding.job import Job
from workshop.linking.deciding.outcomes import Outcome, noted
from workshop.linking.saving.progress import fingerprint
from workshop.records.matching import Fit
from workshop.records.words import folded_words
from workshop.tables import Table, read_table, stored

CHECK = "Check this link: an earlier release made it, perhaps on less evidence than a link now needs."


def migrate(job: Job, column: int, out: Path) -> None:
    """Store each decision of format version 1 again, under the key of its row. Each stays with that row."""
    places = job.layout.places
    details = {what: places[what] for what in DETAILS if what in places}
    mentions = _mentions_by_old_key(job, column, out)
    mentions |= {f"{key} {details}": found for key, found in mentions.items()}  # the program's own links
    decided_since = set(job.progress.decisions)
    for old_key, decision in list(job.progress.version_1.items()):
        if old_key not in mentions:
            continue
        n = max(mentions[old_key], key=lambda n: job.as_written(n, decision or Outcome()).fit)
        key = job.row_keys[n]
        if decision and decision.decided_by == "program":
            key, decision = job.program_key(n), _checked(job, n, decision)
        job.progress.decide([] if key in decided_since else [key], decision, replaces=old_key)


def _mentions_by_old_key(job: Job, column: int, out: Path) -> dict[str, list[int]]:
    """Release 0.1 had one key for a cell of several names, and 0.2 one for each name."""
    table, salt = job.layout.table, [column, job.layout.type]
    now = _content_keys(table, salt)
    keys_of_row: dict[tuple[str, int], list[str]] = defaultdict(list)
    for contents in [now, *_content_keys_of_output(out, table.header[column], table.sheet, salt)]:
        whole_table = fingerprint(contents)
        for index, row in enumerate(_counted(contents)):
            keys_of_row[row].append(fingerprint([whole_table, index]))  # for rows that were exactly alike
    rows, mentions = _counted(now), defaultdict(list)
    for n, mention in enumerate(job.mentions):
        content, count = row = rows[_index(table, mention.row)]
        for key in {*keys_of_row[row], *([content] if count == 1 else [])}:
            mentions[key].append(n)
            mentions[f"{key}/{mention.part}"].append(n)
    return dict(mentions)


def _content_keys_of_output(out: Path, header: str, sheet: str, salt: object) -> list[list[str]]:
    """The last output shows the table as it was then, before any rows were added."""
    with suppress(WorkshopError, KeyError):
        table = read_table(out, header, sheet=sheet if sheet and out.suffix == ".xlsx" else None)
        return [_content_keys(table, salt, added_places(table)["suggested_gnd"])]
    return []


def _content_keys(table: Table, salt: object, width: int | None = None) -> list[str]:
    rows = {_index(table, row): list(map(stored, cells[:width])) for row, cells in enumerate(table.rows)}
    filled = (
        {n: cell for n, cell in enumerate(rows.get(i, [])) if cell} for i in range(max(rows, default=-1) + 1)
    )
    return [fingerprint([salt, cells]) for cells in filled]


def _index(table: Table, row: int) -> int:
    """Those releases counted every empty row."""
    return table.line(row) - len(table.above) - 2


def _counted(keys: list[str]) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    counted = []
    for key in keys:
        seen[key] += 1
        counted.append((key, seen[key]))
    return counted


def _checked(job: Job, n: int, link: Outcome) -> Outcome | None:
    """A link that the program made stays, unless the cell means someone else."""
    now = job.as_written(n, link)
    if now.elsewhere:
        show_notice(f"Row {job.line(n)}: the link to {link.heading} is withdrawn, as {now.reason}.")
        return None
    return link if now.fit == Fit.SAME and now.years == 2 else noted(link, CHECK)


def slipped_without_keys(job: Job, cells: list[Outcome]) -> set[int]:
    """In a sheet without keys, a suggestion that has slipped lacks its row's name, and has another row's.

    Once two have slipped, no decision is safe, so this gives all the mentions or none.
    """
    names = {_words(mention.name.text) for mention in job.mentions}
    suggested = [
        n for n, one in enumerate(cells) if one.suggested_gnd and one.uri.endswith(one.suggested_gnd)
    ]
    slipped = [
        n for n in suggested if _words(cells[n].heading) in names and not job.as_written(n, cells[n]).fit
    ]
    return set(range(len(cells))) if len({cells[n].heading for n in slipped}) > 1 else set()


def _words(name: str) -> frozenset[str]:
    return frozenset(word for word in folded_words(name) if word.isalpha())
