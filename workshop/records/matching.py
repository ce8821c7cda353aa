"""The one matcher: how well a name, as someone typed it, fits a record."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from workshop.records.bodies import body_fit
from workshop.records.dates import find_dates, read_dates
from workshop.records.languages import occupation_fit
from workshop.records.persons import RULERS, Name, Reading, personal_name
from workshop.records.record import Record
from workshop.records.words import Fit, Words, sound, word_fit

NONE, LOOSE, SURNAME, PARTLY, TYPO, SHORTER, SAME = Fit
TWO_DOUBTS = {(PARTLY, SHORTER): LOOSE, (PARTLY, LOOSE): NONE, (LOOSE, PARTLY): NONE, (LOOSE, LOOSE): NONE}
"""A name fits as well as its surname or its forenames do, whichever is worse, except for these pairs."""

NAME_ENDING = re.compile(r"[aeos]|[nl][ae]|(?:in|ett|ell|ian)[ae]|i[ae]|us")
"""Endings that make another forename. `Erik.` is Erik with a full stop, and not short for Erika."""
LATIN_ENDING = re.compile(r"(?:us|o|i)$")  # Lauro Quirini is Laurus Quirinus


def fit_of(text: str, record: Record) -> Fit:
    """How well a name, as someone typed it, fits the record's heading or one of its other names."""
    if not record.type:  # a Wikidata hit does not say what it is
        return max(name_fit(text, record, type)[0] for type in ("Person", "Work"))
    return name_fit(text, record)[0]


def records_named(name: str, records: Iterable[Record]) -> list[Record]:
    """The records that fit the name best, once each and in their order. SHORTER counts as much as SAME."""
    unique: dict[object, Record] = {}
    for record in records:
        unique.setdefault(frozenset(record.identifiers) or record, record)
    fits = {record: min(fit_of(name, record), SHORTER) for record in unique.values()}
    best = max(fits.values(), default=NONE)
    return [record for record, fit in fits.items() if fit == best > NONE]


def name_fit(text: str, record: Record, type: str = "") -> tuple[Fit, str]:
    """The best fit, and the variant that gave it if the heading fits less well."""
    compare = _person_fit if (type or record.type) == "Person" else body_fit
    best, variant = NONE, ""
    for name in record.names:
        if (fit := compare(text, name, record)) > best:
            best, variant = fit, "" if name == record.name else name
        if best == SAME:
            break
    return best, variant


def _person_fit(text: str, name: str, record: Record) -> Fit:
    """How well the text fits `name`, which is the record's heading or one of its variants."""
    typed, recorded, heading = personal_name(text), personal_name(name), personal_name(record.name)
    abridged = _is_abridged(recorded, heading)
    ends_in_surname = "," not in name and recorded.words[-1:] == heading.readings[0].surname
    if ends_in_surname and len(typed.words) > 1:  # Georges André Malraux is not André, Georges
        recorded = recorded._replace(readings=recorded.readings[:1])
    fit = max(_best_reading_fit(typed, recorded, abridged), _fit_in_any_order(typed, recorded))
    if not fit:
        return NONE
    numeral = recorded.numeral or heading.numeral
    other_titles = typed.titles and recorded.titles and not typed.titles & recorded.titles
    rulers = all(name.titles.intersection(RULERS.values()) for name in (typed, recorded))
    # Where a condition holds, the fit is no better than the grade beside it.
    limits = [
        (NONE, typed.numeral and numeral not in (0, typed.numeral)),
        (PARTLY if typed.particle else LOOSE, typed.numeral and not numeral),
        (LOOSE, typed.generation != recorded.generation),
        (LOOSE, other_titles and rulers),
        (SURNAME, _is_only_a_surname(recorded, heading, record)),
        (PARTLY, recorded.numeral and not typed.numeral),
        (PARTLY, typed.particle and not recorded.particle and "," not in name.partition(",")[2]),
        (SHORTER, other_titles and len(typed.words) == 1),  # Meier, Duke and Meier, Prince
    ]
    if typed.numeral and fit == SURNAME:  # Karl V. is a whole name
        fit = SHORTER
    return min([fit, *(limit for limit, applies in limits if applies)])


def _is_abridged(variant: Name, heading: Name) -> bool:
    """Whether the variant has an initial, or fewer forenames than the heading."""
    fewer = len(variant.readings[0].forenames) < len(heading.readings[0].forenames)
    return variant != heading and (fewer or any(len(word) == 1 for word in variant.words))


def _is_only_a_surname(variant: Name, heading: Name, record: Record) -> bool:
    """Whether the variant is only a surname, as `Goethe` is. `Cicero` is a whole name."""
    surname, forenames = heading.readings[0]
    return bool(variant.words == surname and forenames and record.life and not before_surnames(record))


def before_surnames(record: Record) -> bool:
    """Whether the person lived before 1500, when one word was often the whole name."""
    return any(date.year < 1500 for date in read_dates(record.birth or record.death))


def _best_reading_fit(typed: Name, recorded: Name, abridged: bool) -> Fit:
    """The best fit of any two readings. PARTLY needs the likeliest surname, or three common words."""
    best = max(_reading_fit(*pair, abridged) for pair in product(typed.readings, recorded.readings))
    if best != PARTLY or len(set(typed.words) & set(recorded.words)) > 2:
        return best
    has_surname = any(_has_word(recorded.words, word) for word in typed.readings[0].surname)
    return PARTLY if has_surname else LOOSE  # Hans Peter Müller is not Peter, Hans


def _has_word(words: Words, word: str) -> bool:
    return any(word_fit(word, other) >= TYPO for other in words)


def _reading_fit(typed: Reading, recorded: Reading, abridged: bool) -> Fit:
    surname = _surname_fit(typed.surname, recorded.surname)
    if not surname:
        return NONE
    forenames = _forenames_fit(typed.forenames, recorded.forenames, abridged)
    return TWO_DOUBTS.get((surname, forenames), min(surname, forenames))


def _fit_in_any_order(typed: Name, recorded: Name) -> Fit:
    """The fit of the words alone, for `Jacobsen, Louise Brix` and `Brix Jacobsen, Louise`."""
    if typed.words == recorded.readings[0].surname:  # García Márquez
        return SURNAME if recorded.readings[0].forenames else SAME
    if len(typed.words) < 2 or len(typed.words) != len(recorded.words):
        return NONE
    if sorted(typed.words) == sorted(recorded.words):
        return PARTLY if len(typed.words) > 2 else LOOSE
    if any(all(word.endswith("us") for word in name.words) for name in (typed, recorded)):
        ours, theirs = (sorted(LATIN_ENDING.sub("", word) for word in one.words) for one in (typed, recorded))
        return TYPO if ours == theirs else NONE
    return NONE


@lru_cache(maxsize=100_000)
def _surname_fit(typed: Words, recorded: Words) -> Fit:
    fit = word_fit("".join(typed), "".join(recorded))
    if fit >= TYPO:
        return fit
    if fit and len(typed) == len(recorded) > 1 and set(typed) & set(recorded):
        return TYPO  # the other half of the double name confirms it
    fewer, more = sorted([typed, recorded], key=len)
    return PARTLY if fewer and all(_has_word(more, word) for word in fewer) else fit


@lru_cache(maxsize=100_000)
def _forenames_fit(typed: Words, recorded: Words, abridged: bool) -> Fit:
    """How well the forenames fit. An `abridged` variant fits no fuller name: `Mann, H.` is not Hans Mann."""
    if not typed:
        return SURNAME if recorded else SAME
    if not recorded:
        return NONE
    if "".join(typed).replace(".", "") == "".join(recorded).replace(".", ""):  # Hans Peter, Hanspeter
        return SAME if any(len(word.rstrip(".")) > 1 for word in typed) else SHORTER
    fits = [_forename_fit(ours, theirs) for ours, theirs in zip(typed, recorded, strict=False)]
    if all(fits) and len(typed) <= len(recorded):
        one_is_similar = fits.count(LOOSE) == 1 and SAME in fits  # Johann Jakob, Johannes Jakob
        return PARTLY if one_is_similar else min(*fits, SHORTER)
    if _all_found_in(typed, recorded):  # Leonhard for Johann Leonhard
        return PARTLY
    if abridged:
        return NONE
    if _all_found_in(recorded, typed):
        return PARTLY
    return LOOSE if all(fits) else NONE


def _all_found_in(some: Words, others: Words) -> bool:
    """Whether each of `some` stands for one of the `others`, in the same order."""
    remaining = iter(others)
    return all(any(_forename_fit(one, other) >= TYPO for other in remaining) for one in some)


def _forename_fit(typed: str, recorded: str) -> Fit:
    ours, theirs = typed.rstrip("."), recorded.rstrip(".")
    if ours == theirs:
        return SAME
    if len(ours) > 3 and sound(ours.removesuffix("us")) == sound(theirs.removesuffix("us")):
        return TYPO  # Josef and Joseph, Modest and Modestus
    if theirs.startswith(ours):  # Joh., but not Paul(a)
        abbreviated = typed.endswith(".") and not NAME_ENDING.fullmatch(theirs[len(ours) :])
        return SHORTER if len(ours) <= 2 or abbreviated else LOOSE
    return LOOSE if len(theirs) > 2 and ours.startswith(theirs) else word_fit(ours, theirs)


def has_detail(record: Record, detail: str) -> bool:
    """Whether a year in the text is one of the record's, or an occupation in it is."""
    years = {date.year for date in find_dates(f"{record.birth}; {record.death}; {record.published}")}
    agrees = occupation_fit(detail, "; ".join(record.occupations)) == "agrees"
    return agrees or any(date.year in years for date in find_dates(detail))
