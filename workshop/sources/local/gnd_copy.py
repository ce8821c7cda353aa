"""The local copy of the GND, which `gnd_import` makes, and the extract that ships: when each answers."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from workshop import settings
from workshop.errors import ToolError
from workshop.records.record import ALL_TYPES
from workshop.sources.local.lobid_rows import read_dump
from workshop.sources.local.store import Store
from workshop.sources.plumbing import lookups
from workshop.sources.plumbing.lookups import Found, Lookup, LookupResult

VERSION = 2
APPLICATION = int.from_bytes(b"GNDc")
FILE = "gnd.sqlite"
SUFFIXES = (".sqlite", ".sqlite3", ".db")
SHORTENED = "Release 0.2 kept only some fields of its records. A new import would add the others."

_one_at_a_time = threading.RLock()  # the threads share the extract's connection


@dataclass(frozen=True)
class Copy:
    path: Path
    complete: list[str]
    """The types of which it has every record. With any, it answers in lobid's place."""
    day: str
    """Of the download."""
    updated: str
    """Of the latest download that was added to it."""
    counts: dict[str, int]
    """How many records it has of each type."""
    shortened: int
    """How many of them were imported in format version 1, which kept only some fields."""
    remarks: tuple[str, ...] = ()
    """What the import that has just made it has to say."""

    def __str__(self) -> str:
        later = f", updated {self.updated}" if self.updated > self.day else ""
        return f"the {'complete' if self.complete else 'partial'} local copy of the GND of {self.day}{later}"

    def described(self) -> str:
        sentences = [f"{self.path} is {self}, with {sum(self.counts.values()):,} records."]
        if self.complete:
            sentences.append(f"It is complete for: {', '.join(self.complete)}.")
            sentences.append("GND searches and linking use it, and send nothing.")
        else:
            sentences.append("It answers when lobid cannot.")
        if self.shortened:
            sentences.append(SHORTENED)
        return " ".join([*sentences, *self.remarks])


def location() -> Path:
    """The setting may name the file or its folder."""
    place = (settings.gnd_copy() or settings.data_folder()).expanduser()
    names_the_file = place.is_file() or (place.suffix.lower() in SUFFIXES and not place.is_dir())
    return place if names_the_file else place / FILE


def current() -> Copy | None:
    """The copy to use. Replays and recordings use none, so that they are the same on every machine."""
    if settings.pinned() or settings.recording_folder():
        return None
    path = location()
    if copy := at(path):
        return copy
    if settings.gnd_copy() and not settings.offline():
        # It may be a complete one on a stick that is not plugged in. Then no name may go to lobid.
        raise ToolError(
            f"WORKSHOP_GND_COPY names a copy of the GND, but {path} is not there. Nothing was sent. "
            "Connect it, make it with `workshop import-gnd`, or unset that."
        )
    return None


def at(path: Path) -> Copy | None:
    try:
        state = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _unreadable(path, error) from None
    return _read(path, state.st_mtime_ns, state.st_size, state.st_ino)


@lru_cache(maxsize=4)
def _read(path: Path, *_state: int) -> Copy:
    with opened(path) as store:
        query = "SELECT * FROM pragma_application_id, pragma_user_version"
        application, version = store.database.execute(query).fetchone()
        if application != APPLICATION:
            raise ToolError(
                f"{path} is no copy of the GND. Move it away, or set WORKSHOP_GND_COPY to another place."
            )
        if version > VERSION:
            raise ToolError(f"{path} has format version {version}. Upgrade workshop to read it.")
        about = json.loads(store.database.execute("SELECT json FROM about").fetchone()[0])
    if version == 1:  # it was complete for all of its types or for none
        about["complete"] = list(about["counts"]) if about["complete"] else []
        about["shortened"] = sum(about["counts"].values())
    return Copy(path, **about)


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    """Without a lock or a journal, so the folder may be read-only. A copy is replaced, never changed."""
    address = path.absolute().as_posix()
    uri = f"file://{'' if address.startswith('/') else '/'}{quote(address, safe='/:')}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:
            yield Store(database)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> ToolError:
    return ToolError(f"The copy of the GND, {path}, cannot be read ({error}). Delete it and import it again.")


@contextmanager
def extract() -> Iterator[Store]:
    """The GND records of the offline data."""
    with _one_at_a_time:
        yield _extract_in_memory()


@cache
def _extract_in_memory() -> Store:
    """Read and indexed just as `workshop import-gnd` does it."""
    store = Store(sqlite3.connect(":memory:", check_same_thread=False))
    store.add(read_dump(settings.bundled("fixtures") / "offline" / "gnd.jsonl"))
    store.index()
    return store


def look_up(
    lookup: Lookup,
    live: Callable[[], Found],
    in_copy: Callable[[Store], Found | None],
    in_wikidata: Callable[[], Found | None] = lambda: None,
) -> LookupResult:
    """A complete copy answers in the service's place. A partial one stands before the offline data."""

    def in_extract() -> Found | None:
        with extract() as store:
            return in_wikidata() or in_copy(store)

    copy = current()
    if not copy:
        return lookups.look_up(lookup, live, in_extract)

    def from_copy() -> LookupResult:
        with opened(copy.path) as store:
            source = f"from {copy}. {SHORTENED}" if copy.shortened else f"from {copy}"
            origin = "shortened_copy" if copy.shortened else "copy"
            reply = LookupResult(
                in_copy(store), source, origin, retrieved=copy.day, copy=str(copy), partial=True
            )
        if _knows_all(copy, lookup):
            return replace(reply, found=reply.found or Found([]), partial=False)
        return _with_extract(reply, in_extract())

    return from_copy() if copy.complete else lookups.look_up(lookup, live, in_extract, from_copy)


def _knows_all(copy: Copy, lookup: Lookup) -> bool:
    """Never of Wikidata. A number, or a search without a type, may be that of a record of any type."""
    types = [lookup.arguments["type"]] if lookup.arguments.get("type") else ALL_TYPES
    return lookup.service == "gnd" and all(type in copy.complete for type in types)


def _with_extract(reply: LookupResult, found_there: Found | None) -> LookupResult:
    """Importing a copy must not hide what was found offline before."""
    own = {row.get("gnd") for row in reply.rows}
    added = [row for row in found_there.results if row.get("gnd") not in own] if found_there else []
    if not added:
        return reply
    if not reply.found:
        return LookupResult(found_there, lookups.COMPILED, partial=True)
    both = f"{reply.copy} and the offline data"
    found = replace(reply.found, results=reply.rows + added)
    return replace(reply, found=found, source=f"from {both}", origin="copy_and_compiled", copy=both)
