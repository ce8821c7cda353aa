"""One reply in one readable file. The cache and `fixtures/` hold the same format."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from workshop import settings
from workshop.errors import ToolError
from workshop.files import write_json

VERSION = 1
Row = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """What is asked of which service: `Call("search_gnd", "gnd", {"name": "spyri", "type": "Person"})`."""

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


def rows_in(value: object) -> list[Row]:
    """A list of objects. Anything else raises TypeError, so that it cannot pass for an empty list."""
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        return value
    raise TypeError("not a list of objects")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def path_of(call: Call, folder: Path, mirror: str) -> Path:
    """`search_gnd/hannah_arendt_person.json`. Where such a name would lose something, a digest is added."""
    values = "|".join(call.arguments.values())
    name = "_".join(re.findall(r"[a-z0-9]+", values.lower()))[:60]
    if mirror or len(values) > 60 or not re.fullmatch(r"[a-z0-9]+( [a-z0-9]+)*(\|[A-Za-z]+)+", values):
        name += "-" + _digest([call.arguments, mirror])
    return folder / call.tool / f"{name}.json"


def write(call: Call, fixture: Fixture, folder: Path) -> None:
    mirror = call.mirror if fixture.recorded else ""
    heading = {"version": VERSION, "tool": call.tool, "arguments": call.arguments, "origin": "compiled"}
    if fixture.recorded:
        heading |= {"origin": "recorded", "recorded": fixture.recorded.isoformat(timespec="seconds")}
        heading |= {"address": mirror or call.address}
    write_json(path_of(call, folder, mirror), heading | asdict(fixture.found))


def read(call: Call, folder: Path) -> Fixture | None:
    """A recording answers only for the address that it came from. A compiled fixture answers for any."""
    own = _read(call, path_of(call, folder, call.mirror))
    if own or not call.mirror:
        return own
    usual = _read(call, path_of(call, folder, ""))
    return usual if usual and not usual.recorded else None


def _read(call: Call, path: Path) -> Fixture | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise ToolError(f"{path} has format version {stored['version']}. Upgrade workshop to read it.")
        found = Found(rows_in(stored["results"]), {**stored["details"]})
        compiled = stored["origin"] == "compiled"
        recorded = None if compiled else datetime.fromisoformat(stored["recorded"]).astimezone(UTC)
        return Fixture(found, recorded) if stored["arguments"] == call.arguments else None
    except (OSError, ValueError, LookupError, TypeError):
        return None  # absent or damaged: the next place may have it
