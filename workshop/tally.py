"""How a notebook's kernel tells `workshop run` what happened. Elsewhere this does nothing."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Literal

from workshop import settings

Event = Literal["live", "fixture", "model_error", "not_demonstrated"]


def tally(event: Event, detail: str = "") -> None:
    """Add an event to the file that `workshop run` reads afterwards."""
    if path := settings.tally_file():
        with path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([event, detail]) + "\n")


def read_tally(path: Path) -> defaultdict[Event, list[str]]:
    """The details that were noted, for each kind of event."""
    events: defaultdict[Event, list[str]] = defaultdict(list)
    for event, detail in map(json.loads, path.read_text("utf-8").splitlines()):
        events[event].append(detail)
    return events
