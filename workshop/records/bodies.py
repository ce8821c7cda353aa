"""The names of bodies, conferences, families, places, subjects and works, and how well two of them fit."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from workshop.records.record import Record
from workshop.records.words import BRACKET, Fit, Words, fold, name_key, name_words, roman, word_fit, word_list

SMALL_WORDS = word_list("small_words")
LEGAL_FORMS = word_list("legal_forms")
REGIONS = word_list("regions")
FAMILY = re.compile(r"\b(?:famil(?:ie|y|le)|famiglia)\b", re.IGNORECASE)
DOTTED = re.compile(r"\b(?:[^\W\d]\.)+[^\W\d]\b\.?")  # O.R.P.A., e.V.
ELIDED = re.compile(r"(?i)\b(?:[dl]|dell|all|nell|sull)['’]")
YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
ORDINAL = r"(?:\.|st|nd|rd|th|e|er|re|ème|[oaº°])"
COUNT = re.compile(
    rf"^(\d{{1,3}}){ORDINAL} |^([IVXL]{{2,}}){ORDINAL}? |[,.] (\d{{1,3}}){ORDINAL}?(?=,|\s*$|\s+\()"
    rf"|(?<=[(<])0*(\d{{1,3}}){ORDINAL}?(?= ?[:;,)>])"
)
"""`8th Conference`, `VIIIe Congrès`, `Tagung, 8`, `Tagung (8. : 2004 : Bern)`"""


class BodyName(NamedTuple):
    """The parts of a name such as `Tagung der Archivare (8. : 2004 : Bern, Schweiz)`, spelt by `name_key`."""

    words: Words
    """All its words, in order."""
    core: Words
    """The words outside the brackets, without articles and legal forms: tagung, archivare."""
    qualifier: Words
    """The words inside the brackets, without figures and countries: bern."""
    countries: frozenset[str]
    """The codes of the countries inside the brackets: CH."""
    number: int
    years: frozenset[str]


@lru_cache(maxsize=50_000)
def body_name(text: str) -> BodyName:
    text = re.sub(r"(?i)\bcantone?\b", "Kanton", text)
    number = next(filter(None, found.groups())) if (found := COUNT.search(text)) else "0"
    pieces = re.split(r" ?[,:;] ?", ",".join(BRACKET.findall(text)))
    qualifier = [word for piece in pieces if not _country(piece) for word in _split(piece)]
    return BodyName(
        tuple(map(name_key, _split(text))),
        tuple(map(name_key, core_words(text))),
        tuple(name_key(word) for word in qualifier if _is_significant(word) and not word[0].isdigit()),
        frozenset(filter(None, map(_country, pieces))),
        int(number) if number.isdigit() else roman(number),
        frozenset(YEAR.findall(text)),
    )


def core_words(text: str) -> list[str]:
    """The words outside the brackets, as they were typed, without articles and legal forms."""
    words = _split(BRACKET.sub(" ", COUNT.sub(" ", text))) or _split(text)
    return list(filter(_is_significant, words)) or words


def _is_significant(word: str) -> bool:
    return not (fold(word) in SMALL_WORDS or fold(word) in LEGAL_FORMS or YEAR.fullmatch(word))


def _split(text: str) -> list[str]:
    return name_words(ELIDED.sub(" ", DOTTED.sub(lambda found: found[0].replace(".", "") + " ", text)))


def _country(text: str) -> str:
    """`Schweiz` gives `CH`, and any other text ""."""
    return _countries().get(fold(text.strip()), "") if text else ""


@cache
def _countries() -> dict[str, str]:
    from babel import Locale

    names = (Locale(language).territories.items() for language in ("en", "de", "fr", "it", "es"))
    return {fold(name): code for pairs in names for code, name in pairs} | {"usa": "US"}


def body_fit(text: str, name: str, record: Record) -> Fit:
    """How well the text fits `name`, a heading or a variant. The worst of three comparisons counts."""
    if record.type == "Family":
        text, name = FAMILY.sub(" ", text), FAMILY.sub(" ", name)
    typed, recorded = body_name(text), body_name(name)
    if not (fit := _core_fit(typed, recorded)):
        return Fit.NONE
    return min(fit, _event_fit(typed, recorded, record), _qualifier_fit(typed, recorded, record))


def _core_fit(typed: BodyName, recorded: BodyName) -> Fit:
    if "".join(typed.core) == "".join(recorded.core):
        same_articles = SMALL_WORDS.intersection(typed.words) == SMALL_WORDS.intersection(recorded.words)
        return Fit.SAME if same_articles else Fit.SHORTER
    shared = set(typed.core + typed.qualifier) & set(recorded.core)
    lacking, surplus = set(recorded.core) - set(typed.words), set(typed.core) - set(recorded.words)
    if set(typed.core) & shared and not (lacking or surplus):  # Kunsthaus Zürich, Kunsthaus (Zürich)
        return Fit.SHORTER
    if shared and len(lacking) == len(surplus) == 1:
        shorter, longer = sorted([*surplus, *lacking], key=len)
        other_ending = len(shorter) > 3 and longer.startswith(shorter) and len(longer) - len(shorter) < 3
        return Fit.TYPO if other_ending else word_fit(shorter, longer)
    return word_fit("".join(typed.core), "".join(recorded.core))


def _event_fit(typed: BodyName, recorded: BodyName, record: Record) -> Fit:
    """Compares the numbers and years. One conference fits neither another one nor the whole series."""
    heading, conference = body_name(record.name), record.type == "ConferenceOrEvent"
    number = recorded.number or heading.number
    years = recorded.years | heading.years | set(YEAR.findall(" ".join(record.values("held"))))
    if typed.number and number not in (0, typed.number):
        return Fit.NONE
    if typed.years and years and not typed.years & years:
        return Fit.NONE if conference else Fit.LOOSE
    if typed.years & years or (typed.number and number):
        return Fit.SAME
    one_event = conference and "series" not in record.values("form")
    if (typed.number or (typed.years and record.type != "CorporateBody")) and not one_event:
        return Fit.LOOSE
    return Fit.SHORTER if number or years or typed.number else Fit.SAME


def _qualifier_fit(typed: BodyName, recorded: BodyName, record: Record) -> Fit:
    """Compares what is in brackets, mostly a place. A variant without brackets has the heading's."""
    qualified = recorded if recorded.qualifier or recorded.countries else body_name(record.name)
    if typed.countries and qualified.countries and not typed.countries & qualified.countries:
        return Fit.LOOSE
    known = _split(" ".join([*record.names, *record.places, record.author])) if typed.qualifier else []
    only_typed = _words_not_among(typed.qualifier, list(map(name_key, known)))
    only_recorded = _words_not_among(qualified.qualifier, list(typed.words))
    if not only_typed:
        return Fit.SHORTER if only_recorded else Fit.SAME
    elsewhere = only_recorded or (record.places and len(only_typed) == len(typed.qualifier))
    another_thing = REGIONS.intersection(map(fold, only_typed)) or record.type in ("SubjectHeading", "Work")
    return Fit.LOOSE if elsewhere or another_thing else Fit.SHORTER


def _words_not_among(words: Words, others: list[str]) -> list[str]:
    """The words that are like none of the others. Mass. is like Massachusetts, and Berne like Bern."""

    def alike(one: str, other: str) -> bool:
        shorter, longer = sorted([one, other], key=len)
        return bool(word_fit(one, other)) or (len(shorter) > 2 and longer.startswith(shorter))

    return [word for word in words if not any(alike(word, other) for other in others)]
