"""Which of a search's hits bear a name, and what in a question could tell them apart."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from workshop.records.matching import fit_of
from workshop.records.names import Fit, personal_name
from workshop.records.record import Record, year
from workshop.records.words import occupations_in

Hit = TypeVar("Hit")
YEAR = re.compile(r"(?<![\w.,'’])(?:1\d|20)\d\d(?!\w|[.,'’]\d{3})")
MOST_DETAILS = 6
# A hit with a whole name is passed over only for one that fits better. SHORTER may well be the one meant.
RANKS = {fit: min(fit, Fit.SHORTER) for fit in Fit}


def bearers(name: str, hits: Iterable[Record]) -> list[Record]:
    """The hits that fit the name best, in the order of the search."""
    unique = {frozenset(hit.identifiers) or hit: hit for hit in reversed(list(hits))}
    return best_fitting(name, {hit: fit_of(name, hit) for hit in reversed(unique.values())}, lambda hit: hit)


def best_fitting(name: str, fits: dict[Hit, Fit], record_of: Callable[[Hit], Record]) -> list[Hit]:
    """Those of the best rank. Among them, a `von` in the name passes over a heading that has none."""
    best = max(map(RANKS.__getitem__, fits.values()), default=0)
    fitting = [hit for hit, fit in fits.items() if RANKS[fit] == best > 0]
    if len(fitting) < 2 or not personal_name(name).particle:
        return fitting
    return [hit for hit in fitting if personal_name(record_of(hit).name).particle] or fitting


def with_a_year_of(text: str, records: Iterable[Record]) -> list[Record]:
    """The records whose birth or death is a year in the text."""
    years = set(YEAR.findall(text))
    return [record for record in records if years & {year(record.birth), year(record.death)}]


def details_in(text: str, also_in: str | None = None) -> str:
    """The years and occupations that a text names, in any language: `1931, painter`."""
    details = (
        _details(text) if also_in is None else [one for one in _details(text) if one in _details(also_in)]
    )
    return ", ".join(details[:MOST_DETAILS])


def _details(text: str) -> list[str]:
    return [*dict.fromkeys(YEAR.findall(text)), *sorted(occupations_in(text))]
