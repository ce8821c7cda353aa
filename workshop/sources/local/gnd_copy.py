"""The local copy of the GND: where its file is, what it says about itself, and opening it."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from workshop import settings
from workshop.errors import ToolError
from workshop.sources.local.store import Store

VERSION = 2
APPLICATION = int.from_bytes(b"GNDc")
FILE = "gnd.sqlite"
SUFFIXES = (".sqlite", ".sqlite3", ".db")
SHORTENED = "Release 0.2 kept only some fields of its records. A new import would add the others."


@dataclass(frozen=True)
class Copy:
    """What a local copy says about itself."""

    path: Path
    complete: list[str]  # the types of which it has every record. With any, it answers in lobid's place
    day: str  # of the download
    updated: str  # the day of the latest download that was added to it
    counts: dict[str, int]  # how many records it has of each type
    shortened: int  # how many of them were imported in format version 1, which kept only some fields
    remarks: Sequence[str] = ()  # by the import that has just made it

    def __str__(self) -> str:
        later = f", updated {self.updated}" if self.updated > self.day else ""
        return f"the {'complete' if self.complete else 'partial'} local copy of the GND of {self.day}{later}"

    def described(self) -> str:
        """A few sentences on where it is, what it holds and when it answers."""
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
    """The copy's file. The setting may name that or its folder."""
    place = (settings.gnd_copy() or settings.data_folder()).expanduser()
    names_the_file = place.is_file() or (place.suffix.lower() in SUFFIXES and not place.is_dir())
    return place if names_the_file else place / FILE


def current() -> Copy | None:
    """The local copy to use, or None. Replays and recordings use none, so they are the same everywhere."""
    if settings.pinned() or settings.recording_folder():
        return None
    copy = at(location())
    if not copy and settings.gnd_copy() and not settings.offline():
        # It may be a complete one on a stick that is not plugged in. Then no name may go to lobid.
        raise ToolError(
            f"WORKSHOP_GND_COPY names a copy of the GND, but {location()} is not there. Nothing was sent. "
            "Connect it, make it with `workshop import-gnd`, or unset that."
        )
    return copy


def at(path: Path) -> Copy | None:
    """The copy in this file, or None if there is no such file."""
    try:
        state = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _unreadable(path, error) from None
    return _read_about(path, state.st_mtime_ns, state.st_size, state.st_ino)


@lru_cache(maxsize=4)  # until the file changes
def _read_about(path: Path, *_state: int) -> Copy:
    with opened(path) as store:
        query = "SELECT * FROM pragma_application_id, pragma_user_version"
        application, version = store.database.execute(query).fetchone()
        if application != APPLICATION:
            cure = "Move it away, or set WORKSHOP_GND_COPY to another place."
            raise ToolError(f"{path} is no copy of the GND. {cure}")
        if version > VERSION:
            raise ToolError(f"{path} has format version {version}. Upgrade workshop to read it.")
        about = json.loads(store.database.execute("SELECT json FROM about").fetchone()[0])
    if version == 1:  # it was complete for all of its types or for none
        about["complete"] = list(about["counts"]) if about["complete"] else []
        about["shortened"] = sum(about["counts"].values())
    return Copy(path, **about)


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    """Opens a copy without a lock, so its folder may be read-only. A copy is replaced, never changed."""
    address = quote(path.absolute().as_posix().removeprefix("/"), safe="/:")
    try:
        with closing(sqlite3.connect(f"file:///{address}?mode=ro&immutable=1", uri=True)) as database:
            yield Store(database)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> ToolError:
    return ToolError(f"The copy of the GND, {path}, cannot be read ({error}). Delete it and import it again.")
