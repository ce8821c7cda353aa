"""The one matcher: whether a record bears a name, and has an occupation."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from workshop.records.bodies import other_fit, other_name
from workshop.records.names import Fit, Name, personal_name
from workshop.records.persons import personal_fit
from workshop.records.qualifiers import FAMILY
from workshop.records.record import Record, year
from workshop.records.words import folded_words, occupations_in, with_broader

__all__ = ["Fit", "before_surnames", "fit_of", "has_detail", "name_fit", "occupation_fit", "records_named"]


def records_named(name: str, records: Iterable[Record]) -> list[Record]:
    from workshop.records.namesakes import bearers

    return bearers(name, records)


def fit_of(text: str, record: Record) -> Fit:
    """How well a name, as someone typed it, fits the record's heading or one of its variants."""
    if not record.type:  # a Wikidata hit does not say what it is
        return max(fit_of(text, replace(record, type=type)) for type in ("Person", "Work"))
    return name_fit(text, record)[0]


def name_fit(text: str, record: Record) -> tuple[Fit, str]:
    """The best fit, and the variant that gave it if the heading fits less well."""
    best = _fit(text, record.name, record, variant=False), ""
    for variant in record.variants:
        if best[0] == Fit.SAME:
            break
        fit = _fit(text, variant, record, variant=True)
        if _worth(fit) > _worth(best[0]):
            best = fit, variant
    return best


def _worth(fit: Fit) -> float:
    """Someone who types the very surname has not misspelt one of its variants."""
    return Fit.LOOSE + 0.5 if fit == Fit.SURNAME else fit


def _fit(text: str, recorded: str, record: Record, variant: bool) -> Fit:
    if record.type == "Family":
        text, recorded = FAMILY.sub(" ", text), FAMILY.sub(" ", recorded)
    if record.type != "Person":
        return other_fit(other_name(text), other_name(recorded), record)
    typed, theirs = personal_name(text), personal_name(recorded)
    fit = personal_fit(typed, theirs, variant)
    return _as_variant(fit, typed, theirs, record) if fit and variant else fit


def _as_variant(fit: Fit, typed: Name, variant: Name, record: Record) -> Fit:
    """A variant may lack what the heading has: the numeral of Otto II., or Goethe's forenames."""
    heading = personal_name(record.name).readings[0]
    if typed.numeral and heading.numeral not in (0, typed.numeral) and variant.numeral != typed.numeral:
        return Fit.NONE
    bare_surname = variant.words == heading.surname and heading.forenames
    modern = (record.birth or record.death) and not before_surnames(record)
    return Fit.SURNAME if bare_surname and modern and fit > Fit.LOOSE else fit


def before_surnames(record: Record) -> bool:
    """Whether the person lived before 1500, when one word was often the whole name."""
    return bool(re.match(r"\[?(?:[-v0]|1[0-4])", record.birth or record.death))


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
