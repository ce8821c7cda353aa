"""A GND record, with the fields that tell one namesake from another."""

import re
from dataclasses import dataclass
from typing import Any

GND_URI = "https://d-nb.info/gnd/"
TYPES = ("Person", "CorporateBody", "SubjectHeading", "PlaceOrGeographicName", "Work")


@dataclass(frozen=True)
class Record:
    """Dates are as the source writes them (`1908-05-23`, `1908`, `19XX`). What is not known is empty."""

    gnd: str
    type: str
    name: str
    variants: tuple[str, ...] = ()
    birth: str = ""
    death: str = ""
    occupations: tuple[str, ...] = ()
    wikidata: str = ""
    hls: str = ""
    author: str = ""

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> "Record":
        """The record that was stored as this JSON object."""
        lists: dict[str, Any] = {field: tuple(row.get(field, ())) for field in ("variants", "occupations")}
        return cls(**(row | lists))

    @property
    def label(self) -> str:
        """As lobid writes it: `Schwarzenbach, Suzanne | 1906–1999 | Agrarwissenschaftlerin`."""
        life = f"{year(self.birth)}–{year(self.death)}" if self.birth or self.death else ""
        return " | ".join(filter(None, [self.name, life, "; ".join(self.occupations), self.author]))


def year(date: str) -> str:
    """`1908-05-23` gives `1908`, and `-0043-03-15T00:00:00Z` gives `-0043`."""
    return re.sub(r"(?<=[\dX]{4})-[\dX]{2}(-.*)?$", "", date)
