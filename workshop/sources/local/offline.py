"""The offline data, which `scripts/compile_fixtures.py` compiles: GND records, and Wikidata's items."""

import json
import sqlite3
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from workshop import settings
from workshop.records.record import Record, Row
from workshop.sources.local import gnd_copy, text_index
from workshop.sources.local.text_index import words

_one_at_a_time = threading.RLock()  # the threads share a connection


@dataclass(frozen=True)
class Item:
    """What the fact sheet knows of a Wikidata item. Labels and descriptions are by language."""

    id: str
    labels: dict[str, str]
    descriptions: dict[str, str]
    aliases: list[str]
    row: Row
    """Its identifiers, dates and author, as `Record.as_row` gives them."""

    @property
    def names(self) -> list[str]:
        return [*self.labels.values(), *self.aliases]


@cache
def _wikidata() -> dict[str, Any]:
    sheet: dict[str, Any] = json.loads(
        (settings.bundled("fixtures") / "offline" / "wikidata.json").read_text("utf-8")
    )
    return sheet


def records(type: str) -> list[Record]:
    """Every GND record of one type."""
    with gnd_copy.extract() as store:
        return list(store.of_type(type))


@cache
def item_records() -> Sequence[Record]:
    """What Wikidata says of each item."""
    return tuple(Record.from_row(item.row) for item in items() if item.row)


@cache
def items() -> Sequence[Item]:
    return tuple(Item(**row) for row in _wikidata()["items"])


@cache
def _item_index() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    text_index.build(
        database, (text_index.IndexEntry(n, item.names, item.id) for n, item in enumerate(items()))
    )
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


def in_language(texts: dict[str, str], lang: str) -> str:
    """The text in that language or, failing that, in the next best."""
    return next((texts[code] for code in (lang.split("-")[0], "mul", "en", "de") if code in texts), "")
