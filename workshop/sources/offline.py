"""Searching the fact sheet, as `scripts/compile_fixtures.py` compiled it. SPARQL is in `graph`."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from workshop import settings
from workshop.errors import ToolError
from workshop.records.record import Record

VERSION = 2
Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Item:
    """What the fact sheet knows of a Wikidata item. Labels and descriptions are by language."""

    id: str
    labels: dict[str, str]
    descriptions: dict[str, str]
    aliases: list[str]
    links: dict[str, str]


def words(text: str) -> tuple[str, ...]:
    """The words as lobid's index compares them: Dürrenmatt, Duerrenmatt and DURRENMATT are one."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = plain.translate(str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe"}))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[aou])e", "", plain)))


class Index(Generic[Entry]):
    """Finds the entries that hold every word of a search, whole or as a word's beginning."""

    def __init__(self, entries: Iterable[tuple[Entry, Sequence[str], str]]) -> None:
        """Each entry comes with its names, the preferred one first, and with other searchable text."""
        self.entries: list[tuple[Entry, list[tuple[str, ...]]]] = []
        self.places: dict[str, set[int]] = defaultdict(set)
        for place, (entry, names, other) in enumerate(entries):
            self.entries.append((entry, split := [words(name) for name in names]))
            beginnings = {word[: end + 1] for name in split for word in name for end in range(len(word))}
            for key in beginnings.union(words(other)):
                self.places[key].add(place)

    def search(self, text: str) -> list[Entry]:
        if not (wanted := words(text)):
            return []
        places = set.intersection(*(self.places.get(word, set()) for word in wanted))
        hits = [self.entries[place] for place in sorted(places)]
        return [entry for entry, _ in sorted(hits, key=lambda hit: _distance(wanted, hit[1]))]

    def named_in(self, text: str) -> list[Entry]:
        """The entries of which a whole name stands in the text, the longest name first."""
        said = " ".join(("", *words(text), ""))
        hits = [
            (len(name), entry)
            for entry, names in self.entries
            for name in names
            if f" {' '.join(name)} " in said
        ]
        return [entry for _, entry in sorted(hits, key=lambda hit: -hit[0])]


def _distance(wanted: Sequence[str], names: Sequence[Sequence[str]]) -> tuple[int, bool, int]:
    """Whole words rank before beginnings, the preferred name before a variant, a short name before a long."""
    return min((len(set(wanted) - set(name)), place > 0, len(name)) for place, name in enumerate(names))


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


@cache
def _record_index(type: str) -> Index[Record]:
    return Index((record, (record.name, *record.variants), _other_text(record)) for record in records(type))


def _other_text(record: Record) -> str:
    return f"{record.label} {record.gnd}"


def search_records(name: str, type: str) -> list[Record]:
    return _record_index(type).search(name)


@cache
def items() -> Sequence[Item]:
    return tuple(Item(**row) for row in _sheet()["items"])


@cache
def _item_index() -> Index[Item]:
    return Index((item, [*item.labels.values(), *item.aliases], item.id) for item in items())


def search_items(label: str) -> list[Item]:
    return _item_index().search(label)


def items_named_in(text: str) -> list[Item]:
    return _item_index().named_in(text)


@cache
def items_by_gnd() -> dict[str, Item]:
    return {item.links["gnd"]: item for item in items() if "gnd" in item.links}


def in_language(texts: dict[str, str], lang: str) -> str:
    """The text in that language or, failing that, in the next best."""
    return next((texts[code] for code in (lang.split("-")[0], "mul", "en", "de") if code in texts), "")
