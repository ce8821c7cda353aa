"""What a job has decided so far, in a file beside the output. A line is added at once for every decision."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.linking.columns.added import Outcome

VERSION = 2
FINGERPRINT_LENGTH = 24


def fingerprint(value: object) -> str:
    """A short text that is the same for equal values, and differs for different ones."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:FINGERPRINT_LENGTH]


class Progress:
    """What the progress file of one output says."""

    def __init__(self, out: Path) -> None:
        self.path = out.with_name(f"{out.name}.progress.jsonl")
        self.decisions: dict[str, Outcome | None] = {}
        """The decisions by their keys, the oldest first. None is one that was taken back."""
        self.excepted_rows: set[str] = set()
        """The keys of the rows that are decided apart from their name."""
        self.names_with_exceptions: set[str] = set()
        """The keys of their names. New rows get no decision from these: they may be edited exceptions."""
        self.hints: dict[str, str] = {}
        self.written: dict[str, str] = {}
        """For the fingerprint of each output so far, the keys of each decision by a person in it, as JSON."""
        self.version_1: dict[str, Outcome | None] = {}
        """Decisions under the keys of releases 0.1 and 0.2."""
        self.replaced: set[str] = set()
        """The old keys whose decisions have been stored again under new ones."""
        if self.path.exists():
            with self.path.open("rb") as lines:
                for line in lines:
                    self._read(line)

    def _read(self, line: bytes) -> None:
        try:
            event = json.loads(line)
        except ValueError:  # the run was killed in the middle of this line
            return
        try:
            if event["version"] > VERSION:
                raise WorkshopError(f"{self.path} has format version {event['version']}. Update workshop.")
            self._apply(event)
        except (KeyError, TypeError):
            raise WorkshopError(f"{self.path} is damaged. Rename it, or choose another output.") from None

    def _apply(self, event: dict[str, Any]) -> None:
        decision = Outcome(**event["decision"]) if event.get("decision") else None
        if "keys" in event:
            for key in event["keys"]:
                self.decisions.pop(key, None)
                self.decisions[key] = decision
            if "replaces" in event:
                self.version_1.pop(event["replaces"], None)
                self.replaced.add(event["replaces"])
        elif "row" in event:
            self.version_1.pop(event["row"], None)
            self.version_1[event["row"]] = decision
        elif "excepted" in event:
            self.excepted_rows.add(event["excepted"])
            self.names_with_exceptions.add(event["name"])
        elif "question" in event:
            self.hints[event["question"]] = event["answer"]
        else:
            decided = [[key] for key in event["decided"]] if event["version"] == 1 else event["decided"]
            self.written[event["written"]] = json.dumps(decided)

    def add(self, **event: object) -> None:
        """Add a line to the file."""
        event = {"version": VERSION, **event}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            # The line break comes first, so that a line that was cut off does not spoil the next.
            file.write("\n" + json.dumps(event, ensure_ascii=False))
        self._apply(event)

    def decisions_for(self, keys: Iterable[str]) -> list[Outcome]:
        """The decisions that are stored under these keys, and were not taken back."""
        return [decision for decision in map(self.decisions.get, keys) if decision]

    def decide(self, keys: Iterable[str], outcome: Outcome | None, **details: str) -> None:
        """Store a decision under each key. None takes one back."""
        self.add(keys=list(dict.fromkeys(keys)), decision=asdict(outcome) if outcome else None, **details)
