"""Making the local copy from lobid's bulk files. It takes the earlier copy's place only when it is whole."""

import gzip
import json
import os
import shutil
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout

from workshop.errors import WorkshopError
from workshop.records.record import ALL_TYPES, JsonDict
from workshop.sources.local import gnd_copy
from workshop.sources.local.gnd_copy import Copy
from workshop.sources.local.lobid_rows import member_row
from workshop.sources.local.store import LENGTH_STEP, TABLES, Store, ids_of

MEGABYTE = 2**20
LONGEST_LINE = 20 * MEGABYTE
Report = Callable[[str, int, int], None]
SERIAL = f"id % {LENGTH_STEP}"  # a record's place in the order of import
NOT_WHOLE = "json_extract(row, '$.whole') IS NULL"
# The draft needs no journal, as it is thrown away if anything goes wrong. Of an earlier copy, only the
# records stay. Format version 1 had an index for each other authority.
SETUP = f"""
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -100000;
PRAGMA application_id = {gnd_copy.APPLICATION}; PRAGMA user_version = {gnd_copy.VERSION};
DROP INDEX IF EXISTS wikidata; DROP INDEX IF EXISTS hls; DROP INDEX IF EXISTS viaf; DROP INDEX IF EXISTS bnf;
DROP TABLE IF EXISTS identifiers; DROP TABLE IF EXISTS vocabulary; DROP TABLE IF EXISTS words;
DROP TABLE IF EXISTS about; CREATE TABLE about (json TEXT NOT NULL);
"""
# Of a record and the news that it was merged, the one that was imported later holds.
SETTLE_MERGES = f"""
DELETE FROM records WHERE id IN (
    SELECT id FROM merged CROSS JOIN records ON records.gnd = former WHERE {SERIAL} < serial
);
DELETE FROM merged WHERE EXISTS (SELECT 1 FROM records WHERE records.gnd = former);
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
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=0):
            return _build_and_replace(target, paths, complete, report)
    except Timeout:
        cause = f"Another import into {target} is running. Wait for it to end."
    except (OSError, sqlite3.Error) as error:
        cause = f"The copy could not be made in {target.parent}: {error}. Is the disk full or read-only? "
        cause += "WORKSHOP_GND_COPY can name another place."
    except WorkshopError as error:
        cause = str(error)
    raise WorkshopError(f"{cause} Nothing was changed.")


def _build_and_replace(target: Path, paths: list[Path], complete: bool, report: Report) -> Copy:
    draft = target.with_name(f"{target.name}.draft")
    draft.unlink(missing_ok=True)  # a killed import leaves one behind
    try:
        if gnd_copy.at(target):
            shutil.copyfile(target, draft)
        with closing(sqlite3.connect(draft)) as database:
            copy = _build(Store(database), target, paths, complete, report)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        for _ in range(200):
            with suppress(PermissionError):  # Windows refuses while a search is reading the earlier copy
                draft.replace(target)
                return copy
            time.sleep(0.05)
        raise WorkshopError(f"{target} cannot be replaced. Close any program that has it open.")
    finally:
        draft.unlink(missing_ok=True)


def _build(store: Store, target: Path, paths: list[Path], complete: bool, report: Report) -> Copy:
    """Adds the files' records to the draft, indexes it, and describes it."""
    database, earlier, nameless = store.database, gnd_copy.at(target), list[str]()
    database.executescript(TABLES + SETUP)
    [first] = database.execute(f"SELECT coalesce(max({SERIAL}) + 1, 0) FROM records").fetchone()
    store.add((row for path in paths for row in _read_file(path, report, nameless)), first)
    database.executescript(SETTLE_MERGES)
    counts, added = _counts(store), _counts(store, f"{SERIAL} >= {first}")
    if not added:
        raise WorkshopError("The files hold no record.")
    store.index(lambda done: report("Indexing records", done, counts.total()))

    # A file was downloaded on the day it was last written. A copy is as old as its oldest part.
    days = [min(date.fromtimestamp(path.stat().st_mtime), date.today()).isoformat() for path in paths]
    kept = counts.total() - added.total()
    if earlier and kept and not (complete and added.keys() == counts.keys()):
        days += [earlier.day, earlier.updated]
    complete_types = {*(added if complete else ()), *(earlier.complete if earlier else ())}
    about: JsonDict = {
        "complete": [type for type in ALL_TYPES if type in counts and type in complete_types],
        "day": min(days),
        "updated": max(days),
        "counts": dict(counts),
        "shortened": _counts(store, NOT_WHOLE).total() if earlier and earlier.shortened else 0,
    }
    database.execute("INSERT INTO about VALUES (?)", [json.dumps(about)])
    database.commit()
    remarks = []
    if nameless:
        remarks.append(f"{len(nameless)} records have no name and were passed over, first {nameless[0]}.")
    if kept and complete:
        remarks.append(f"{kept:,} earlier records stay. To be rid of them, delete the copy and import again.")
    return Copy(target, **about, remarks=remarks)


def _counts(store: Store, condition: str = "TRUE") -> Counter[str]:
    """How many records meet the condition, for each type that has any."""
    query = f"SELECT count(*) FROM records WHERE id >= ? AND id < ? AND {condition}"
    counts = {one: store.database.execute(query, ids_of(one)).fetchone()[0] for one in (*ALL_TYPES, "other")}
    return Counter({type: count for type, count in counts.items() if count})


def _read_file(path: Path, report: Report, nameless: list[str]) -> Iterator[JsonDict]:
    """The records of a file, plain or gzip. The lines of those without a name are added to `nameless`."""
    size = path.stat().st_size
    if not size:
        raise WorkshopError(f"{path.name} is empty.")
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), b""), 1):
                if number % 1000 == 0:
                    report(f"Reading {path.name}, in MB", file.tell() // MEGABYTE, size // MEGABYTE + 1)
                if line.isspace():
                    continue
                if row := _read_line(line, f"Line {number} of {path.name}"):
                    yield row
                else:
                    nameless.append(f"line {number} of {path.name}")
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise WorkshopError(f"{path.name} is cut off or damaged. Download it again.") from None


def _read_line(line: bytes, where: str) -> JsonDict | None:
    try:
        member = json.loads(line)
    except (ValueError, RecursionError):
        raise WorkshopError(f"{where} is not JSON. {_advice(line)}") from None
    try:
        if "preferredName" not in member and member["gndIdentifier"]:
            return None
        row = member_row(member)
        " ".join([row["gnd"], row["name"], row["type"]]).encode()  # fails unless these are text
        return row
    except (LookupError, TypeError, AttributeError, ValueError):
        raise WorkshopError(f"{where} is no GND record in lobid's format=jsonl.") from None


def _advice(line: bytes) -> str:
    if len(line) == LONGEST_LINE:
        return "It is longer than 20 MB. The file must have one record on each line (format=jsonl)."
    if line.lstrip().startswith(b"<"):
        return "It looks like a web page or XML. The file must be lobid's format=jsonl."
    if line.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "The file is UTF-16, as PowerShell's > writes it. Download it with curl's -o instead."
    if b"\r" in line.rstrip():
        return "Its lines end in a carriage return alone. Save it with line feeds, or download it again."
    if not line.endswith(b"\n"):
        return "The file ends in the middle of it, so the download was cut off. Download it again."
    return "Mend or delete that line. The file must have one record on each line (format=jsonl)."
