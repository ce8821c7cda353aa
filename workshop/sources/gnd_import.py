"""Making the local copy. It is built beside the earlier one, and takes its place only when it is whole."""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout

from workshop.errors import WorkshopError
from workshop.records.record import Row
from workshop.sources.local import gnd_copy
from workshop.sources.local.gnd_copy import Copy
from workshop.sources.local.lobid_rows import read_dump
from workshop.sources.local.store import Store

MEGABYTE = 2**20
Report = Callable[[str, int, int], None]
# No journal is needed for a file that is thrown away if anything goes wrong.
SETUP = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -100000;
PRAGMA application_id = {gnd_copy.APPLICATION};
PRAGMA user_version = {gnd_copy.VERSION};
DROP TABLE IF EXISTS about;
CREATE TABLE about (json TEXT NOT NULL);
"""


def import_gnd(*files: str | Path, complete: bool = False, report: Report = lambda *progress: None) -> Copy:
    """Add the records of lobid's bulk files to the local copy, or bring them up to date.

    `complete` says that the files have every record of each type that occurs in them.
    `report` is told what is being done, how much of it is done, and how much there is.
    """
    paths, target = [Path(file).expanduser() for file in files], gnd_copy.location()
    if missing := [path for path in paths if not path.is_file()]:
        raise WorkshopError(f"There is no file {missing[0]}.")
    try:
        with _draft_for(target) as draft:
            copy = _build(draft, paths, target, complete, report)
            _put_in_place(draft, target)
    except (OSError, sqlite3.Error) as error:
        raise WorkshopError(
            f"The copy could not be made in {target.parent}: {error}. Is the disk full or read-only? "
            "WORKSHOP_GND_COPY can name another place. Nothing was changed."
        ) from None
    except WorkshopError as error:
        raise WorkshopError(f"{error} Nothing was changed.") from None
    return copy


@contextmanager
def _draft_for(target: Path) -> Iterator[Path]:
    """Always the same name, so that what a killed import has left is cleared away by the next."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.draft")
    try:
        held = FileLock(target.with_name(f".{target.name}.lock")).acquire(timeout=0)
    except Timeout:
        raise WorkshopError(f"Another import into {target} is running. Wait for it to end.") from None
    with held:
        draft.unlink(missing_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


def _build(draft: Path, paths: Sequence[Path], target: Path, complete: bool, report: Report) -> Copy:
    if earlier := gnd_copy.at(target):
        shutil.copyfile(earlier.path, draft)
    types: set[str] = set()
    nameless: list[str] = []
    with closing(sqlite3.connect(draft)) as database:
        database.executescript(SETUP)
        store = Store(database)
        kept = store.add(_rows(paths, types, nameless, report))
        if not types:
            raise WorkshopError("The files hold no record.")
        counts = store.counts()
        store.index(lambda done: report("Indexing records", done, sum(counts.values())))
        whole_types = {*(types if complete else ()), *(earlier.complete if earlier else ())}
        renews_all = not kept or (complete and types >= set(counts))
        days = _days(paths, None if renews_all else earlier)
        about: Row = {
            "complete": [type for type in counts if type in whole_types],
            "day": min(days),
            "updated": max(days),
            "counts": counts,
            "shortened": store.count_shortened() if earlier and earlier.shortened else 0,
        }
        database.execute("INSERT INTO about VALUES (?)", [json.dumps(about)])
        database.commit()
    return Copy(target, **about, remarks=_remarks(nameless, kept if complete else 0))


def _rows(paths: Sequence[Path], types: set[str], nameless: list[str], report: Report) -> Iterator[Row]:
    """Adds to `types` those of the records, and to `nameless` the lines that were passed over."""

    def reading(done: int) -> None:
        report(f"Reading {path.name}, in MB", done // MEGABYTE, path.stat().st_size // MEGABYTE + 1)

    for path in paths:
        for row in read_dump(path, reading, nameless.append):
            types.add(row["type"])
            yield row


def _remarks(nameless: list[str], kept: int) -> tuple[str, ...]:
    remarks = []
    if nameless:
        remarks.append(f"{len(nameless)} records have no name and were passed over, first {nameless[0]}.")
    if kept:
        remarks.append(f"{kept:,} earlier records stay. To be rid of them, delete the copy and import again.")
    return tuple(remarks)


def _days(paths: Sequence[Path], added_to: Copy | None) -> list[str]:
    """A file was downloaded on the day it was last written. A copy is as old as its oldest part."""
    days = [min(date.fromtimestamp(path.stat().st_mtime), date.today()).isoformat() for path in paths]
    return [*days, added_to.day, added_to.updated] if added_to else days


def _put_in_place(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    with suppress(OSError):
        shutil.copymode(target, draft)
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        with suppress(PermissionError):  # Windows refuses while a search is reading the earlier copy
            draft.replace(target)
            return
        time.sleep(0.05)
    draft.replace(target)
