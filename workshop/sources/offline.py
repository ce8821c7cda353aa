"""Searching the fact sheet, as `scripts/compile_fixtures.py` compiled it. SPARQL is in `graph`."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from workshop import settings
from workshop.errors import ToolError
from workshop.records.record import Record
from workshop.sources import text_index
from workshop.sources.store import Line, Store
from workshop.sources.text_index import words

VERSION = 2

_one_at_a_time = threading.RLock()  # the threads share a connection


@dataclass(frozen=True)
class Item:
    """What the fact sheet knows of a Wikidata item. Labels and descriptions are by language."""

    id: str
    labels: dict[str, str]
    descriptions: dict[str, str]
    aliases: list[str]
    links: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [*self.labels.values(), *self.aliases]


@cache
def _sheet() -> dict[str, Any]:
    path = settings.bundled("fixtures") / "offline" / "index.json"
    sheet: dict[str, Any] = json.loads(path.read_text("utf-8"))
    if sheet["version"] > VERSION:
        raise ToolError(f"{path} has format version {sheet['version']}. Upgrade workshop to read it.")
    return sheet


@cache
def everything() -> Sequence[Record]:
    """Every record, also those that only Wikidata has."""
    return tuple(map(Record.from_row, _sheet()["records"]))


@cache
def records(type: str) -> Sequence[Record]:
    """Every GND record of one type."""
    return tuple(record for record in everything() if record.type == type and record.gnd)


def works() -> list[Record]:
    return [record for record in everything() if record.type == "Work"]


@contextmanager
def extract() -> Iterator[Store]:
    """The GND records, to search."""
    with _one_at_a_time:
        yield _store()


@cache
def _store() -> Store:
    made = Store(sqlite3.connect(":memory:", check_same_thread=False))
    made.add(Line(record) for record in everything() if record.gnd)
    made.index()
    return made


@cache
def items() -> Sequence[Item]:
    return tuple(Item(**row) for row in _sheet()["items"])


@cache
def _item_index() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    text_index.build(database, (text_index.Entry(n, item.names, item.id) for n, item in enumerate(items())))
    return database


def search_items(label: str) -> list[Item]:
    with _one_at_a_time:
        found = text_index.ids(_item_index(), text_index.expression(_item_index(), label.replace("~", " ")))
    return sorted((items()[n] for n in found), key=lambda item: text_index.distance(label, item.names))


def items_named_in(text: str) -> list[Item]:
    """The items of which a whole name stands in the text, the longest name first."""
    said = " ".join(("", *words(text), ""))
    hits = [(name.count(" "), item) for name, item in _item_names() if f" {name} " in said]
    return [item for _, item in sorted(hits, key=lambda hit: -hit[0])]


@cache
def _item_names() -> list[tuple[str, Item]]:
    return [(" ".join(words(name)), item) for item in items() for name in item.names]


@cache
def items_by_gnd() -> dict[str, Item]:
    return {item.links["gnd"]: item for item in items() if "gnd" in item.links}


def in_language(texts: dict[str, str], lang: str) -> str:
    """The text in that language or, failing that, in the next best."""
    return next((texts[code] for code in (lang.split("-")[0], "mul", "en", "de") if code in texts), "")
