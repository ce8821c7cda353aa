"""Who answers a look-up, in this order: a fresh saved reply, the service, a recording, the offline data.

A local copy of the GND changes that order: see `gnd_copy`.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed, Rejected, Unreachable
from workshop.sources.plumbing import etiquette, fixture_files
from workshop.sources.plumbing.fixture_files import Call, Fixture, Found, Row, rows_in

__all__ = ["Call", "Found", "Reply", "Row", "filled", "look_up", "rows_in"]

FRESH_FOR = timedelta(hours=12)
COMPILED = "compiled offline data (a small extract), not a reply of the service"
COMPILED_FIXTURE = "compiled from published data, not a reply of the service"
NOTHING_FOUND = "The search ran and found nothing."
NOT_OFFLINE = "This is not in the offline data, a small extract, so it may still exist."
NOT_IN_COPY = "This is not in the local copy of the GND, but it may still exist."
NO_NETWORK = "The network is unreachable and this is not in the offline data, so it may still exist."


@dataclass(frozen=True)
class Reply:
    """What was found and where it came from. `found` is None when the offline data has no answer."""

    found: Found | None
    source: str
    origin: str = "compiled"  # the same in one word: live, recorded, copy and so on
    fixture: bool = True
    retrieved: str = ""  # the day on which the service gave it
    failure: str = ""  # why the service did not answer, if it was tried
    copy: str = ""  # the local copy of the GND, in words, if that answered
    partial: bool = False  # from data that lacks much, so that what it does not find may exist

    @property
    def rows(self) -> list[Row]:
        return self.found.results if self.found else []

    def noting(self, note: str) -> "Reply":
        """The same reply, with a remark on its rows if it has any."""
        if not (self.found and self.rows):
            return self
        notes = f"{note} {self.found.details.get('note', '')}".strip()
        return replace(self, found=Found(self.rows, self.found.details | {"note": notes}))

    def as_result(self) -> dict[str, Any]:
        """The dictionary that a tool returns."""
        if self.found is None:
            rows, outcome = [], "not_in_offline_data"
            # The model reads the note, so a recording needs the one that its replay will give.
            unreachable = self.failure and not settings.recording_folder()
            details = {"note": NOT_IN_COPY if self.copy else NO_NETWORK if unreachable else NOT_OFFLINE}
        else:
            rows, outcome = self.found.results, "found" if self.found.results else "nothing_found"
            details = self.found.details if rows else {"note": NOTHING_FOUND} | self.found.details
        source = f"{self.source}. The live look-up failed: {self.failure}" if self.failure else self.source
        result = {"results": rows, "fixture": self.fixture, "outcome": outcome, **details, "source": source}
        return result | filled(origin=self.origin, retrieved=self.retrieved, failure=bool(self.failure))


def filled(**fields: Any) -> Row:
    """A row without the fields that have no value."""
    return {name: value for name, value in fields.items() if value}


def look_up(
    call: Call,
    live: Callable[[], Found],
    offline: Callable[[], Found | None] = lambda: None,
    copy: Callable[[], Reply] | None = None,
) -> Reply:
    """`live` asks the service, and raises LookupFailed unless the reply is good: only good ones are saved."""
    if settings.pinned() or settings.offline():
        return _fall_back(call, offline, copy)
    try:
        return _saved(call) or _ask(call, live)
    except Rejected:
        raise
    except LookupFailed as failure:
        reply = replace(_fall_back(call, offline, copy), failure=str(failure))
        if reply.found is None and not isinstance(failure, Unreachable):
            raise
        return reply


def _saved(call: Call) -> Reply | None:
    saved = None if settings.recording_folder() else fixture_files.read(call, settings.cache_folder())
    if saved and saved.recorded and timedelta() <= datetime.now(UTC) - saved.recorded < FRESH_FOR:
        source = f"live, saved {saved.recorded:%Y-%m-%d %H:%M} UTC"
        return Reply(saved.found, source, "live", fixture=False, retrieved=f"{saved.recorded:%Y-%m-%d}")
    return None


def _ask(call: Call, live: Callable[[], Found]) -> Reply:
    with etiquette.turn(call.address):
        if saved := _saved(call):  # someone ahead of us in the queue has just asked the same
            return saved
        found, now = _read_reply(call, live), datetime.now(UTC)
        with suppress(OSError):
            fixture_files.write(call, Fixture(found, now), settings.cache_folder())
    if folder := settings.recording_folder():
        fixture_files.write(call, Fixture(found, now), folder)
    return Reply(found, f"live, {now:%Y-%m-%d}", "live", fixture=False, retrieved=f"{now:%Y-%m-%d}")


def _read_reply(call: Call, live: Callable[[], Found]) -> Found:
    try:
        return live()
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise LookupFailed(f"{etiquette.host_of(call.address)} sent a reply of an unknown shape.") from error


def _fall_back(call: Call, offline: Callable[[], Found | None], copy: Callable[[], Reply] | None) -> Reply:
    """What the service once said stands before a copy, and a copy's hits before what was compiled."""
    fixture = _best_fixture(call)
    if fixture and fixture.recorded:
        day = f"{fixture.recorded:%Y-%m-%d}"
        return Reply(fixture.found, f"recorded {day}", "recorded", retrieved=day)
    if copy and (((reply := copy()).copy and reply.found) or not fixture):
        return reply
    return (
        Reply(fixture.found, COMPILED_FIXTURE, partial=True)
        if fixture
        else Reply(offline(), COMPILED, partial=True)
    )


def _best_fixture(call: Call) -> Fixture | None:
    """The newest one. A replayed run needs the one that it was recorded with, and leaves the cache alone."""
    fixtures = (fixture_files.read(call, folder) for folder in settings.fixture_folders())
    first = next(filter(None, fixtures), None)
    if settings.pinned() or settings.recording_folder():
        return first
    known = filter(None, [first, fixture_files.read(call, settings.cache_folder())])
    return max(known, key=lambda fixture: fixture.recorded or datetime.min.replace(tzinfo=UTC), default=None)
