"""The one matcher: whether a record bears a name, and has an occupation."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from workshop.records.names import Fit, Name, other_fit, other_name, personal_fit, personal_name
from workshop.records.record import Record, year
from workshop.records.words import folded_words, occupations_in, with_broader


def fit_of(text: str, record: Record) -> Fit:
    """How well a name, as someone typed it, fits the record's heading or one of its variants."""
    if not record.type:  # a Wikidata hit does not say what it is
        return max(fit_of(text, replace(record, type=type)) for type in ("Person", "Work"))
    return name_fit(personal_name(text) if record.type == "Person" else other_name(text), record)[0]


def name_fit(name: Name, record: Record) -> tuple[Fit, str]:
    """The best fit, and the variant that gave it if the heading fits less well."""

    def fit(recorded: str, variant: bool) -> Fit:
        if record.type == "Person":
            return personal_fit(name, personal_name(recorded), variant)
        return other_fit(name, other_name(recorded))

    best = fit(record.name, False), ""
    for variant in record.variants if best[0] < Fit.SAME else ():
        best = max(best, (fit(variant, True), variant), key=lambda pair: pair[0])
    return best


@lru_cache(maxsize=10_000)
def occupation_fit(typed: str, recorded: str) -> Literal["agrees", "differs", ""]:
    """Across languages where the table of occupations knows the word, otherwise word for word."""
    if not (re.search(r"[^\W\d]{3}", typed) and recorded):
        return ""
    ours, theirs = occupations_in(typed), occupations_in(recorded)
    words = set(folded_words(typed))
    if any(set(folded_words(one)) <= words for one in recorded.split("; ")):
        return "agrees"
    if ours & with_broader(theirs) or theirs & with_broader(ours):  # a poet is a writer
        return "agrees"
    return "differs" if ours and theirs and not with_broader(ours) & with_broader(theirs) else ""


def has_detail(record: Record, detail: str) -> bool:
    """Whether a year in the text is one of the record's, or an occupation in it is."""
    years = {year(date) for date in (record.birth, record.death, record.published)}
    agrees = occupation_fit(detail, "; ".join(record.occupations)) == "agrees"
    return agrees or not years.isdisjoint(re.findall(r"\d{4}", detail))
