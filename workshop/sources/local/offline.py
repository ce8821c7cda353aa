"""The Wikidata items of the offline data, which `scripts/compile_fixtures.py` compiles, and their search."""

import json
from dataclasses import dataclass
from functools import cache, cached_property

from workshop import settings
from workshop.records.record import JsonDict, Record
from workshop.sources.local.store import APOSTROPHE, closeness_key, extract, index_words


@dataclass(frozen=True)
class Item:
    """A Wikidata item. Its labels and descriptions are by language."""

    id: str
    labels: dict[str, str]
    descriptions: dict[str, str]
    aliases: list[str]
    row: JsonDict  # its identifiers, dates and author, as `Record.as_row` gives them

    @property
    def names(self) -> list[str]:
        return [*self.labels.values(), *self.aliases]

    @cached_property
    def searched(self) -> str:
        """The words of its names, with a space before each. O'Brien is there as OBrien too."""
        text = " ".join(self.names)
        return "".join(f" {word}" for word in index_words(f"{text} {APOSTROPHE.sub('', text)}"))


@cache
def items() -> list[Item]:
    stored = json.loads((settings.bundled("fixtures") / "offline" / "wikidata.json").read_bytes())
    return [Item(**row) for row in stored["items"]]


@cache
def item_records() -> list[Record]:
    return [Record.from_row(item.row) for item in items() if item.row]


def records(type: str) -> list[Record]:
    """Every GND record of one type."""
    with extract() as store:
        return list(store.of_type(type))


def search_items(label: str) -> list[Item]:
    """The items that have each word, whole or as a beginning, or as their id. The closest comes first."""
    found = items() if index_words(label) else []
    for word in index_words(label):
        found = [item for item in found if f" {word}" in item.searched or word == item.id.lower()]
    return sorted(found, key=lambda item: closeness_key(label, item.names))


def items_named_in(text: str) -> list[Item]:
    """The items of which a whole name stands in the text, the longest name first."""
    spaced = f" {' '.join(index_words(text))} "
    hits = [(name.count(" "), item) for name, item in _item_names() if f" {name} " in spaced]
    return [item for _, item in sorted(hits, key=lambda hit: -hit[0])]


@cache
def _item_names() -> list[tuple[str, Item]]:
    return [(" ".join(index_words(name)), item) for item in items() for name in item.names]


def in_language(texts: dict[str, str], lang: str) -> str:
    """The text in that language, or else in the next best."""
    return next((texts[code] for code in (lang.split("-")[0], "mul", "en", "de") if code in texts), "")
