"""The names of bodies, conferences, families, places, subjects and works, and how well two of them fit."""

import re
from functools import lru_cache
from typing import NamedTuple

from workshop.records.names import Fit, Words, key, roman, words_of
from workshop.records.qualifiers import EXONYMS, KINDS, LEGAL_FORMS, REGIONS, SMALL_WORDS
from workshop.records.record import Record
from workshop.records.spelling import word_fit
from workshop.records.titles import SAINT
from workshop.records.words import find_terms

BRACKET = re.compile(r"[(<\[]([^)>\]]*)[)>\]]?")
DOTTED = re.compile(r"\b(?:[^\W\d]\.){2,}|\b(?:[^\W\d]\.)+[^\W\d]\b")  # O.R.P.A., N.Y
ELIDED = re.compile(r"(?i)\b(?:[dl]|dell|all|nell|sull)['’]")
YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
ORDINAL = r"(?:\.|st|nd|rd|th|e|er|re|ère|ème|[oaº°])"
COUNT = re.compile(
    rf"^(\d{{1,3}}){ORDINAL} |^([IVXL]{{2,}}){ORDINAL}? |[,.] (\d{{1,3}}){ORDINAL}?(?=,|\s*$|\s+\()"
    rf"|(?<=[(<])0*(\d{{1,3}}){ORDINAL}?(?= ?[:;,)>])"
)
"""`8th Conference`, `VIIIe Congrès`, `Tagung, 8`, `Tagung (8. : 2004 : Bern)`"""
ORGANISED = ("CorporateBody", "ConferenceOrEvent", "Family")


class Title(NamedTuple):
    """`Tagung der Archivare (8. : 2004 : Bern)`. All words are folded."""

    words: Words
    """Every one, in order."""
    core: Words
    """Outside the brackets, without articles and legal forms: tagung, archivare."""
    qualifier: Words = ()
    countries: frozenset[str] = frozenset()
    """Those that the qualifier names."""
    number: int = 0
    years: frozenset[str] = frozenset()
    units: tuple[Words, ...] = ()


def bare_words(text: str) -> list[str]:
    """The words of the core, as typed."""
    words = _split(BRACKET.sub(" ", COUNT.sub(" ", _country_last(text)))) or _split(text)
    telling = [word for word in words if not _says_little(word)]
    return telling or words


def _country_last(text: str) -> str:
    """`Suisse. Office fédéral` is read as `Office fédéral (Suisse)`, so that Schweiz is the same."""
    first, _, rest = text.partition(". ")
    return f"{rest} ({first})" if rest and _qualifier(first)[1] and not _qualifier(first)[0] else text


def units(text: str) -> list[str]:
    """A body, and each unit below it."""
    return re.split(r"(?<=[\w)]{3})\. ", text)


def _says_little(word: str) -> bool:
    plain = key(word)
    return plain in SMALL_WORDS or plain in LEGAL_FORMS or bool(YEAR.fullmatch(word))


def _split(text: str) -> list[str]:
    return words_of(ELIDED.sub(" ", DOTTED.sub(lambda found: found[0].replace(".", "") + " ", text)))


@lru_cache(maxsize=50_000)
def other_name(text: str) -> Title:
    core = tuple(SAINT.get(word, word) for word in map(key, bare_words(text)))
    number = next(filter(None, found.groups())) if (found := COUNT.search(text)) else "0"
    qualifier, countries = _qualifier(", ".join(BRACKET.findall(_country_last(text))))
    return Title(
        tuple(map(key, _split(text))),
        core,
        qualifier,
        countries,
        int(number) if number.isdigit() else roman(number),
        frozenset(YEAR.findall(text)),
        tuple(tuple(map(key, bare_words(unit))) for unit in units(text)) if ". " in text else (),
    )


@lru_cache(maxsize=20_000)
def _qualifier(text: str) -> tuple[Words, frozenset[str]]:
    """Its words but for the countries, which catalogues add or leave out at will, and the countries."""
    countries: set[str] = set()
    for term in reversed(list(find_terms(text)) if text else []):
        if term.table != "occupations":
            countries |= term.keys
            text = f"{text[: term.start]} {text[term.end :]}"
    words = [key(word) for word in _split(text) if not (_says_little(word) or word[0].isdigit())]
    return tuple(word for word in words if word not in KINDS), frozenset(countries)


def other_fit(typed: Title, recorded: Title, record: Record) -> Fit:
    """`recorded` is the record's heading or one of its variants."""
    if not (fit := _core_fit(typed, recorded)):
        return Fit.NONE
    place = _qualifier_fit(typed, recorded, record)
    counted = typed.number and typed.number == recorded.number  # then the place need not be confirmed
    return min(fit, _count_fit(typed, recorded, record), Fit.SAME if counted and place > Fit.LOOSE else place)


def _core_fit(typed: Title, recorded: Title) -> Fit:
    if "".join(typed.core) == "".join(recorded.core):
        lacks_article = set(typed.words) & SMALL_WORDS != set(recorded.words) & SMALL_WORDS
        return Fit.SHORTER if lacks_article and not (typed.qualifier or recorded.qualifier) else Fit.SAME
    # Kunsthaus Zürich is Kunsthaus (Zürich), but a qualifier is no name by itself.
    ours, theirs = alike(typed.core), alike(recorded.core)
    lacking = theirs - ours - alike(typed.words)
    surplus = ours - theirs - alike(recorded.words)
    if ours & theirs and not (lacking or surplus):
        return Fit.SHORTER
    same_count = typed.number and typed.number == recorded.number and len(ours & theirs) > 2
    if _skips_a_level(typed, recorded) or (same_count and not (lacking and surplus)):
        return Fit.SHORTER
    if len(lacking) == len(surplus) == 1 and ours & theirs:
        return word_fit(min(surplus), min(lacking))
    return word_fit("".join(typed.core), "".join(recorded.core))


def _skips_a_level(one: Title, other: Title) -> bool:
    """One catalogue names the faculty between a university and its institute, and another does not."""
    fewer, more = sorted([one.units, other.units], key=len)
    return len(fewer) == 2 < len(more) and fewer == (more[0], more[-1])


def alike(words: Words) -> set[str]:
    """The words in one language: Genève and Genf give the same."""
    return {EXONYMS.get(word) or REGIONS.get(word) or SAINT.get(word, word) for word in words}


def _count_fit(typed: Title, recorded: Title, record: Record) -> Fit:
    """The 3rd conference is not the 4th, and the series is neither."""
    heading = other_name(record.name)
    number = recorded.number or heading.number
    years = recorded.years | heading.years | set(YEAR.findall(" ".join(record.values("held"))))
    if typed.number and number and typed.number != number:
        return Fit.NONE
    if typed.years and years and not typed.years & years:
        return Fit.NONE if record.type == "ConferenceOrEvent" else Fit.LOOSE
    if typed.years & years or (typed.number and number):
        return Fit.SAME
    one_event = record.type == "ConferenceOrEvent" and "series" not in record.values("form")
    if (typed.number and not one_event) or (typed.years and "series" in record.values("form")):
        return Fit.LOOSE
    if typed.years and record.type not in ORGANISED:  # Weltkrieg 1939, or the novel 1984
        return Fit.LOOSE
    return Fit.SHORTER if number or years or typed.number else Fit.SAME


def _qualifier_fit(typed: Title, recorded: Title, record: Record) -> Fit:
    """A variant without a qualifier is still at its heading's place."""
    own = recorded if recorded.qualifier or recorded.countries else other_name(record.name)
    if typed.countries and own.countries and not typed.countries & own.countries:
        return Fit.LOOSE
    ours = _unmatched(typed.qualifier, (*recorded.core, *own.qualifier, *_context(record)))
    theirs = _unmatched(own.qualifier, typed.words)
    if not ours:
        return Fit.SHORTER if theirs or (own.countries and not typed.countries) else Fit.SAME
    if theirs or ours & set(REGIONS.values()) or record.type in ("SubjectHeading", "Work"):
        return Fit.LOOSE
    elsewhere = record.type in ORGANISED and record.places and len(ours) == len(alike(typed.qualifier))
    return Fit.LOOSE if elsewhere else Fit.SHORTER


def _context(record: Record) -> list[str]:
    """What else a qualifier may name."""
    return list(map(key, _split(" ".join([record.name, *record.places, record.author]))))


def _unmatched(words: Words, others: Words) -> set[str]:
    """Mass. is Massachusetts, Genève is Genf, and Pampelune is not far from Pamplona."""
    known = alike(others) | set(others) if words else set()
    return {
        word
        for word in alike(words) - known
        if not any(_abbreviates(word, other) or word_fit(word, other) for other in known)
    }


def _abbreviates(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 2 and (one.startswith(other) or other.startswith(one))
