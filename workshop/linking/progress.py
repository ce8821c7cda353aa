"""What a job has decided so far, in a file beside the output. A line is added at once for every decision."""

import hashlib
import json
import os
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.files import replacing
from workshop.linking.options import option
from workshop.linking.outcomes import Outcome
from workshop.linking.tables import Row

VERSION = 1
RULES = 2
"""Under the first rules, one year was enough for a link, and words beside the name went unread."""


def fingerprint(value: object) -> str:
    content = value if isinstance(value, bytes) else json.dumps(value).encode()
    return hashlib.sha256(content).hexdigest()[:24]


def row_keys(rows: list[Row], job: object) -> list[str]:
    """A decision belongs to a row's content, so it follows the row when the table is sorted or grows.

    Rows that are exactly alike differ only in their place, which holds only while the whole table does.
    """
    keys = [fingerprint([job, {n: cell for n, cell in enumerate(row) if cell}]) for row in rows]
    counts, table = Counter(keys), fingerprint(keys)
    return [key if counts[key] == 1 else fingerprint([table, n]) for n, key in enumerate(keys)]


class Progress:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.path = out.with_name(f"{out.name}.progress.jsonl")
        self.decisions: dict[str, Outcome] = {}
        self.under_first_rules: set[str] = set()
        self.hints: dict[str, str] = {}
        self.written: dict[str, list[str]] = {}
        """For each output that this job wrote, the rows that a person had decided in it."""
        for line in self.path.read_bytes().splitlines() if self.path.exists() else []:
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
            raise WorkshopError(
                f"{self.path} is damaged. Rename it, or choose another output file."
            ) from None

    def _apply(self, event: dict[str, Any]) -> None:
        if "row" in event:
            self.decisions.pop(event["row"], None)
            (self.under_first_rules.discard if "rules" in event else self.under_first_rules.add)(event["row"])
            if event["decision"]:
                self.decisions[event["row"]] = Outcome(**event["decision"])
        elif "question" in event:
            self.hints[event["question"]] = event["answer"]
        else:
            self.written[event["written"]] = event["decided"]

    def add(self, **event: object) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            # The line break comes first, so that a line that was cut off does not spoil the next.
            file.write("\n" + json.dumps({"version": VERSION, **event}, ensure_ascii=False))
        self._apply(event)

    def decide(self, key: str, outcome: Outcome | None) -> None:
        """None takes a decision back."""
        self.add(row=key, decision=asdict(outcome) if outcome else None, rules=RULES)

    def by_people(self) -> list[str]:
        """The rows that the program did not decide by itself, the oldest decision first."""
        return [key for key, outcome in self.decisions.items() if outcome.decided_by != "program"]

    def check_output(self, keys: list[str]) -> None:
        """The output is replaced only if it is this job's own, and nothing in it would be lost."""
        if not self.out.exists() or not (content := self.out.read_bytes()):
            return
        decided = self.written.get(fingerprint(content))
        if decided is None:
            raise WorkshopError(
                f"{self.out} exists and may hold your work, so it was left alone. Rename it or choose "
                f"another output. If you have reviewed it, give it as the input, with {option('reviewed')}."
            )
        if lost := set(decided) - set(keys):
            raise WorkshopError(
                f"{self.out} holds decisions for {len(lost)} rows that have changed or gone, so it was left "
                "alone. Rename it and run again: the decisions for unchanged rows are kept."
            )

    def write_output(self, content: bytes, keys: list[str]) -> None:
        self.check_output(keys)
        self.add(written=fingerprint(content), decided=sorted(set(self.by_people()) & set(keys)))
        try:
            with replacing(self.out.resolve()) as draft:
                _write_like(self.out, draft, content)
        except PermissionError:
            raise WorkshopError(
                f"{self.out} cannot be written. If it is open, close it and run again. Decisions are kept."
            ) from None


def _write_like(earlier: Path, draft: Path, content: bytes) -> None:
    """Whoever could not read the earlier output cannot read this one, at any moment."""
    draft.touch(0o600 if earlier.exists() else 0o666)
    draft.write_bytes(content)
    if earlier.exists():
        with suppress(OSError, AttributeError):  # Windows has no groups, and a USB stick no permissions
            os.chown(draft, -1, earlier.stat().st_gid)
        with suppress(OSError):
            shutil.copymode(earlier, draft)
