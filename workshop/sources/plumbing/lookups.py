"""A look-up: checking what is asked, and finding who answers it.

First comes a reply saved lately, then the service, then a recording, and last the offline data.
A saved reply or recording is a "fixture": one JSON file, in the cache or under `fixtures/`.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed, Rejected, ToolError, Unreachable
from workshop.files import write_json
from workshop.records.identifiers import normalise_gnd
from workshop.records.record import ALL_TYPES, JsonDict
from workshop.sources.local import gnd_copy
from workshop.sources.local.gnd_copy import Copy
from workshop.sources.local.store import Store, extract
from workshop.sources.plumbing import etiquette

VERSION = 1
FRESH_FOR = timedelta(hours=12)
LONGEST_SEARCH = 300
COMPILED_FIXTURE = "compiled from published data, not a reply of the service"
NOTHING_FOUND = "The search ran and found nothing."
NOT_OFFLINE = "This is not in the offline data, a small extract, so it may still exist."
NOT_IN_COPY = "This is not in the local copy of the GND, but it may still exist."
NO_NETWORK = "The network is unreachable and this is not in the offline data, so it may still exist."


def search_text(text: object, argument: str) -> str:
    """The text on one line, with composed accents, as the services' indexes hold it."""
    if not isinstance(text, str):
        raise ToolError(f"{argument} must be text, not {type(text).__name__}.")
    if len(text) > LONGEST_SEARCH:
        raise ToolError(f"{argument} has {len(text)} characters. A search takes {LONGEST_SEARCH} at most.")
    if not any(character.isalnum() for character in text):
        raise ToolError(f"{argument} holds no letter or digit, so there is nothing to search for.")
    visible = re.sub(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]", "", text)
    printable = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", visible)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def one_of(value: object, allowed: Collection[str], argument: str) -> str:
    """The allowed spelling of the value, whatever its letter case."""
    for choice in allowed:
        if str(value).strip().lower() == choice.lower():
            return choice
    raise ToolError(f"{argument} is {value!r:.60}. It must be one of: {', '.join(allowed)}.")


def gnd_number(text: object) -> str:
    """The bare GND number, also from an address. Anything else raises ToolError: it goes into queries."""
    if number := normalise_gnd(str(text)[:LONGEST_SEARCH]):
        return number
    raise ToolError(f"{text!r:.60} is not a GND number. Search for the name first, and use the hit's gnd.")


@dataclass(frozen=True)
class Lookup:
    """What is asked of which service: `Lookup("search_gnd", "gnd", {"name": "spyri", "type": "Person"})`."""

    tool: str
    service: str
    arguments: dict[str, str]

    @property
    def address(self) -> str:
        return settings.service_url(self.service).replace("{lang}", self.arguments.get("lang", ""))

    @property
    def mirror(self) -> str:
        """A digest of the service's address if that is not the usual one, or "". It may hold a password."""
        usual = settings.service_url(self.service) == settings.SERVICE_URLS[self.service]
        return "" if usual else _digest(self.address)

    @property
    def file(self) -> Path:
        """Its fixture's path: `search_gnd/hannah_arendt_person.json`, with a digest if that is ambiguous."""
        values = "|".join(self.arguments.values())
        name = "_".join(re.findall(r"[a-z0-9]+", values.lower()))[:60]
        is_plain = len(values) <= 60 and re.fullmatch(r"[a-z0-9]+( [a-z0-9]+)*(\|[A-Za-z]+)+", values)
        if self.mirror or not is_plain:
            name += "-" + _digest([self.arguments, self.mirror])
        return Path(self.tool, f"{name}.json")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Found:
    """The rows that a look-up found, and their source. That is the offline data, unless `look_up` sets it."""

    rows: list[JsonDict]
    details: JsonDict = field(default_factory=dict)  # such as a `note`, or the `total` of hits
    source: str = "compiled offline data (a small extract), not a reply of the service"
    origin: str = "compiled"  # the source in one word: live, recorded, copy and so on
    partial: bool = True  # from data that lacks much, so that what it does not find may exist
    retrieved: str = ""  # the day on which the service gave it
    recorded: datetime = datetime(1970, 1, 1, tzinfo=UTC)  # the exact time, of a fixture that has one
    copy: str = ""  # the local copy of the GND, in words, if that answered
    failure: str = ""  # why the service did not answer, if it was tried

    @property
    def unknown(self) -> bool:
        """Whether partial data had no answer. What was asked for may then still exist."""
        return self.partial and not self.rows and not self.details

    def as_result(self) -> dict[str, Any]:
        """The dictionary that a tool returns."""
        if self.rows:
            outcome = {"outcome": "found"}
        elif self.unknown:
            # The model reads the note, so a recording needs the one that its replay will give.
            note = NO_NETWORK if self.failure and not settings.recording_folder() else NOT_OFFLINE
            outcome = {"outcome": "not_in_offline_data", "note": NOT_IN_COPY if self.copy else note}
        else:
            outcome = {"outcome": "nothing_found", "note": NOTHING_FOUND}
        source = f"{self.source}. The live look-up failed: {self.failure}" if self.failure else self.source
        about = without_empty(
            source=source, origin=self.origin, retrieved=self.retrieved, failure=bool(self.failure)
        )
        return {"results": self.rows, "fixture": self.origin != "live", **outcome, **self.details, **about}


def without_empty(**fields: Any) -> JsonDict:
    """A row without the fields that have no value."""
    return {name: value for name, value in fields.items() if value}


def rows_in(value: object) -> list[JsonDict]:
    """The value, if it is a list of objects. Anything else raises TypeError, and never passes for no rows."""
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        return value
    raise TypeError("not a list of objects")


Ask = Callable[[], Found]


def look_up(lookup: Lookup, live: Ask, offline: Ask = lambda: Found([])) -> Found:
    """The first answer that can be had. `live` asks the service, and `offline` the data on this computer."""
    if settings.pinned() or settings.offline():
        return _without_service(lookup, offline)
    try:
        return _saved_lately(lookup) or _ask_and_save(lookup, live)
    except Rejected:
        raise
    except LookupFailed as failure:
        found = _without_service(lookup, offline)
        if found.unknown and not isinstance(failure, Unreachable):
            raise
        return replace(found, failure=str(failure))


def look_up_gnd(
    lookup: Lookup, live: Ask, in_store: Callable[[Store], Found], in_wikidata: Ask = lambda: Found([])
) -> Found:
    """A look-up that GND records can answer. A complete local copy takes the service's place."""

    def offline() -> Found:
        with extract() as store:
            found = in_wikidata()
            return found if found.rows else in_store(store)

    def from_copy(copy: Copy) -> Found:
        with gnd_copy.opened(copy.path) as store:
            found = replace(in_store(store), source=f"from {copy}", origin="copy")
        found = replace(found, retrieved=copy.day, copy=str(copy))
        if copy.shortened:
            found = replace(found, source=f"from {copy}. {gnd_copy.SHORTENED}", origin="shortened_copy")
        # A number, or a search without a type, may lead to a record of any type.
        types = [lookup.arguments["type"]] if lookup.arguments.get("type") else ALL_TYPES
        if lookup.service == "gnd" and set(types) <= set(copy.complete):
            return replace(found, partial=False)
        return _joined(found, offline())

    if not (copy := gnd_copy.current()):
        return look_up(lookup, live, offline)
    return from_copy(copy) if copy.complete else look_up(lookup, live, lambda: from_copy(copy))


def _joined(in_copy: Found, offline: Found) -> Found:
    """A copy's rows with those of the offline data, so that importing a copy hides nothing."""
    numbers = {row.get("gnd") for row in in_copy.rows}
    added = [row for row in offline.rows if row.get("gnd") not in numbers]
    if not added:
        return in_copy
    if in_copy.unknown:
        return offline
    both = f"{in_copy.copy} and the offline data"
    return replace(
        in_copy, rows=in_copy.rows + added, source=f"from {both}", origin="copy_and_compiled", copy=both
    )


def _saved_lately(lookup: Lookup) -> Found | None:
    saved = None if settings.recording_folder() else _read_fixture(lookup, settings.cache_folder())
    if saved and timedelta() <= datetime.now(UTC) - saved.recorded < FRESH_FOR:
        return replace(saved, source=f"live, saved {saved.recorded:%Y-%m-%d %H:%M} UTC", origin="live")
    return None


def _ask_and_save(lookup: Lookup, live: Ask) -> Found:
    """Asks the service and saves its reply. `live` raises LookupFailed for a bad one, so none is saved."""
    host = etiquette.host_of(lookup.address)
    with etiquette.turn(host):
        if saved := _saved_lately(lookup):  # someone ahead of us in the queue has just asked the same
            return saved
        try:
            found, now = live(), datetime.now(UTC)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise LookupFailed(f"{host} sent a reply of an unknown shape.") from error
        fixture = {
            "version": VERSION,
            "tool": lookup.tool,
            "arguments": lookup.arguments,
            "origin": "recorded",
            "recorded": now.isoformat(timespec="seconds"),
            "address": lookup.mirror or lookup.address,
            "results": found.rows,
            "details": found.details,
        }
        with suppress(OSError):
            write_json(settings.cache_folder() / lookup.file, fixture)
    if folder := settings.recording_folder():
        write_json(folder / lookup.file, fixture)
    day = str(now.date())
    return Found(found.rows, found.details, f"live, {day}", "live", partial=False, retrieved=day)


def _without_service(lookup: Lookup, offline: Ask) -> Found:
    """The newest recording, or else the offline data."""
    recordings = filter(None, (_read_fixture(lookup, folder) for folder in settings.fixture_folders()))
    fixture = next(recordings, None)
    if not settings.pinned() and not settings.recording_folder():  # a replay must not depend on the cache
        saved = _read_fixture(lookup, settings.cache_folder())
        fixture = max(filter(None, [fixture, saved]), key=lambda one: one.recorded, default=None)
    if fixture and fixture.origin == "recorded":
        return fixture
    found = offline()
    if found.copy and found.rows:  # a copy outranks a compiled fixture
        return found
    return fixture or found


def _read_fixture(lookup: Lookup, folder: Path) -> Found | None:
    """The fixture of this call, or None if it is absent or damaged."""
    path = folder / lookup.file
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise ToolError(f"{path} has format version {stored['version']}. Upgrade workshop to read it.")
        if stored["arguments"] != lookup.arguments:
            return None
        rows, details = rows_in(stored["results"]), {**stored["details"]}
        if stored["origin"] == "compiled":
            return Found(rows, details, COMPILED_FIXTURE)
        time = datetime.fromisoformat(stored["recorded"]).astimezone(UTC)
    except (OSError, ValueError, LookupError, TypeError):
        return None
    day = str(time.date())
    return Found(rows, details, f"recorded {day}", "recorded", partial=False, retrieved=day, recorded=time)
