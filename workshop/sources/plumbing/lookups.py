"""Who answers a look-up, in this order: a fresh saved reply, the service, a recording, the offline data.

A local copy of the GND changes that order: see `gnd_copy`. A fixture is one reply in one readable
file. The cache and `fixtures/` hold the same format.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed, Rejected, ToolError, Unreachable
from workshop.files import write_json
from workshop.records.identifiers import check_digit_ok, has_shape, normalise_gnd, read_address
from workshop.records.record import IDENTIFIERS, Row
from workshop.sources.plumbing import etiquette

VERSION = 1
FRESH_FOR = timedelta(hours=12)
COMPILED = "compiled offline data (a small extract), not a reply of the service"
COMPILED_FIXTURE = "compiled from published data, not a reply of the service"
NOTHING_FOUND = "The search ran and found nothing."
NOT_OFFLINE = "This is not in the offline data, a small extract, so it may still exist."
NOT_IN_COPY = "This is not in the local copy of the GND, but it may still exist."
NO_NETWORK = "The network is unreachable and this is not in the offline data, so it may still exist."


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
        """Empty for the usual address. Another is kept as a digest, since it may hold a password."""
        usual = settings.service_url(self.service) == settings.SERVICE_URLS[self.service]
        return "" if usual else _digest(self.address)


@dataclass(frozen=True)
class Found:
    """A service's reply, reduced to rows. `details` holds what else there is, such as a `note`."""

    results: list[Row]
    details: Row = field(default_factory=dict)


@dataclass(frozen=True)
class Fixture:
    found: Found
    recorded: datetime | None  # None for a compiled one


@dataclass(frozen=True)
class LookupResult:
    """What was found and where it came from. `found` is None when the offline data has no answer."""

    found: Found | None
    source: str
    origin: str = "compiled"  # the same in one word: live, recorded, copy and so on
    retrieved: str = ""  # the day on which the service gave it
    failure: str = ""  # why the service did not answer, if it was tried
    copy: str = ""  # the local copy of the GND, in words, if that answered
    partial: bool = False  # from data that lacks much, so that what it does not find may exist

    @property
    def fixture(self) -> bool:
        return self.origin != "live"

    @property
    def rows(self) -> list[Row]:
        return self.found.results if self.found else []

    def noting(self, note: str) -> "LookupResult":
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


def rows_in(value: object) -> list[Row]:
    """A list of objects. Anything else raises TypeError, so that it cannot pass for an empty list."""
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        return value
    raise TypeError("not a list of objects")


def look_up(
    lookup: Lookup,
    live: Callable[[], Found],
    offline: Callable[[], Found | None] = lambda: None,
    copy: Callable[[], LookupResult] | None = None,
) -> LookupResult:
    """`live` asks the service, and raises LookupFailed unless the reply is good: only good ones are saved."""
    if settings.pinned() or settings.offline():
        return _fall_back(lookup, offline, copy)
    try:
        return _saved(lookup) or _ask(lookup, live)
    except Rejected:
        raise
    except LookupFailed as failure:
        reply = replace(_fall_back(lookup, offline, copy), failure=str(failure))
        if reply.found is None and not isinstance(failure, Unreachable):
            raise
        return reply


def _saved(lookup: Lookup) -> LookupResult | None:
    saved = None if settings.recording_folder() else _read_fixture(lookup, settings.cache_folder())
    if saved and saved.recorded and timedelta() <= datetime.now(UTC) - saved.recorded < FRESH_FOR:
        source = f"live, saved {saved.recorded:%Y-%m-%d %H:%M} UTC"
        return LookupResult(saved.found, source, "live", retrieved=f"{saved.recorded:%Y-%m-%d}")
    return None


def _ask(lookup: Lookup, live: Callable[[], Found]) -> LookupResult:
    with etiquette.turn(lookup.address):
        if saved := _saved(lookup):  # someone ahead of us in the queue has just asked the same
            return saved
        try:
            found, now = live(), datetime.now(UTC)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise LookupFailed(
                f"{etiquette.host_of(lookup.address)} sent a reply of an unknown shape."
            ) from error
        with suppress(OSError):
            _write_fixture(lookup, Fixture(found, now), settings.cache_folder())
    if folder := settings.recording_folder():
        _write_fixture(lookup, Fixture(found, now), folder)
    return LookupResult(found, f"live, {now:%Y-%m-%d}", "live", retrieved=f"{now:%Y-%m-%d}")


def _fall_back(
    lookup: Lookup, offline: Callable[[], Found | None], copy: Callable[[], LookupResult] | None
) -> LookupResult:
    """What the service once said stands before a copy, and a copy's hits before what was compiled."""
    fixture = _best_fixture(lookup)
    if fixture and fixture.recorded:
        day = f"{fixture.recorded:%Y-%m-%d}"
        return LookupResult(fixture.found, f"recorded {day}", "recorded", retrieved=day)
    if copy:
        reply = copy()
        if (reply.copy and reply.found) or not fixture:
            return reply
    if fixture:
        return LookupResult(fixture.found, COMPILED_FIXTURE, partial=True)
    return LookupResult(offline(), COMPILED, partial=True)


def _best_fixture(lookup: Lookup) -> Fixture | None:
    """The newest one. A replayed run needs the one that it was recorded with, and leaves the cache alone."""
    fixtures = (_read_fixture(lookup, folder) for folder in settings.fixture_folders())
    first = next(filter(None, fixtures), None)
    if settings.pinned() or settings.recording_folder():
        return first
    known = filter(None, [first, _read_fixture(lookup, settings.cache_folder())])
    return max(known, key=lambda fixture: fixture.recorded or datetime.min.replace(tzinfo=UTC), default=None)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def path_of(lookup: Lookup, folder: Path, mirror: str) -> Path:
    """`search_gnd/hannah_arendt_person.json`. Where such a name would lose something, a digest is added."""
    values = "|".join(lookup.arguments.values())
    name = "_".join(re.findall(r"[a-z0-9]+", values.lower()))[:60]
    if mirror or len(values) > 60 or not re.fullmatch(r"[a-z0-9]+( [a-z0-9]+)*(\|[A-Za-z]+)+", values):
        name += "-" + _digest([lookup.arguments, mirror])
    return folder / lookup.tool / f"{name}.json"


def _write_fixture(lookup: Lookup, fixture: Fixture, folder: Path) -> None:
    mirror = lookup.mirror if fixture.recorded else ""
    heading = {"version": VERSION, "tool": lookup.tool, "arguments": lookup.arguments, "origin": "compiled"}
    if fixture.recorded:
        heading |= {"origin": "recorded", "recorded": fixture.recorded.isoformat(timespec="seconds")}
        heading |= {"address": mirror or lookup.address}
    write_json(path_of(lookup, folder, mirror), heading | asdict(fixture.found))


def _read_fixture(lookup: Lookup, folder: Path) -> Fixture | None:
    """A recording answers only for the address that it came from. A compiled fixture answers for any."""
    own = _read_file(lookup, path_of(lookup, folder, lookup.mirror))
    if own or not lookup.mirror:
        return own
    usual = _read_file(lookup, path_of(lookup, folder, ""))
    return usual if usual and not usual.recorded else None


def _read_file(lookup: Lookup, path: Path) -> Fixture | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise ToolError(f"{path} has format version {stored['version']}. Upgrade workshop to read it.")
        found = Found(rows_in(stored["results"]), {**stored["details"]})
        compiled = stored["origin"] == "compiled"
        recorded = None if compiled else datetime.fromisoformat(stored["recorded"]).astimezone(UTC)
        return Fixture(found, recorded) if stored["arguments"] == lookup.arguments else None
    except (OSError, ValueError, LookupError, TypeError):
        return None  # absent or damaged: the next place may have it


LONGEST_SEARCH = 300


def search_text(text: object, argument: str) -> str:
    """The text on one line, with composed accents, as the services' indexes hold it."""
    if not isinstance(text, str):
        raise ToolError(f"{argument} must be text, not {type(text).__name__}.")
    if len(text) > LONGEST_SEARCH:
        raise ToolError(f"{argument} has {len(text)} characters. A search takes {LONGEST_SEARCH} at most.")
    if not any(character.isalnum() for character in text):
        raise ToolError(f"{argument} holds no letter or digit, so there is nothing to search for.")
    visible = re.sub(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]", "", text)
    return " ".join(
        re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", unicodedata.normalize("NFC", visible)).split()
    )


def one_of(value: object, allowed: Collection[str], argument: str) -> str:
    """The allowed spelling of the value, whatever its letter case."""
    for choice in allowed:
        if str(value).strip().lower() == choice.lower():
            return choice
    raise ToolError(f"{argument} is {value!r:.60}. It must be one of: {', '.join(allowed)}.")


def language(code: object) -> str:
    """A language code. It becomes part of Wikipedia's host name, so nothing else may pass."""
    tidy = code.strip().lower().replace("_", "-") if isinstance(code, str) else ""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{2,9}){0,2}|simple", tidy):
        raise ToolError(f"lang is {code!r:.60}. It must be a language code such as en, de or fr.")
    return tidy


def gnd_number(text: object) -> str:
    """The bare number, from any of its wrappers. It goes into queries, so nothing else may pass."""
    if number := normalise_gnd(str(text)[:LONGEST_SEARCH]):
        return number
    raise ToolError(f"{text!r:.60} is not a GND number. Search for the name first, and use the hit's gnd.")


def identifier(text: object) -> tuple[str, list[str]]:
    """The bare identifier, and the kinds that it could be. It goes into queries, so nothing else may pass."""
    written = re.sub(rf"(?i)^(?:\(DE-588\w?\)|(?:{'|'.join(IDENTIFIERS)})\W*|cb)", "", str(text).strip())
    named, value = read_address(written[:LONGEST_SEARCH]) if "/" in written else ("", written.upper())
    if len(value) > 16 and value.startswith("0"):  # an ISNI or an ORCID, in groups of four
        value = re.sub("[ -]", "", value)
    kinds = [kind for kind in IDENTIFIERS if named in ("", kind) and has_shape(kind, value)]
    kinds = [kind for kind in kinds if kind != "lccn" or value.upper().startswith(("N", "SH"))]
    if not kinds or not value.isascii():
        raise ToolError(f"{text!r:.60} is no GND number or other authority's id. For a name, use a search.")
    kinds = [kind for kind in kinds if check_digit_ok(kind, value)] or kinds
    return value.lower() if kinds in (["bnf"], ["lccn"]) else value.upper(), kinds


def item_id(text: str) -> str:
    if not re.fullmatch(r"Q[0-9]+", text):
        raise ValueError(f"{text!r:.60} is not a Q-id")
    return text
