"""How well two personal names fit."""

import re
from functools import lru_cache

from workshop.records.names import Fit, Name, Reading, Words
from workshop.records.spelling import same_forename, word_fit
from workshop.records.titles import FORENAME_GROUPS, SAINT

ANOTHER_NAME = re.compile(r"[aeos]|[nl][ae]|(?:in|ett|ell|ian)[ae]|i[ae]|us")
"""The endings that make another forename, such as Erika of Erik. No one abbreviates to save them."""


def personal_fit(typed: Name, recorded: Name, variant: bool = False) -> Fit:
    """The best fit of any reading. A record's name has its surname last, or before the comma."""
    if typed.numeral and typed.numeral != recorded.numeral and all(one.numeral for one in recorded.readings):
        return Fit.NONE  # a numeral is never a typo
    romanised = typed.romanised or recorded.romanised
    theirs = [one for one in recorded.readings if not one.unusual] or recorded.readings
    fit = max(_reading_fit(ours, other, variant, romanised) for ours in typed.readings for other in theirs)
    if fit < Fit.SHORTER and min(len(typed.words), len(recorded.words)) > 1:
        fit = max(fit, _parted_otherwise(typed, recorded))
    lacks_particle = typed.particle and not (recorded.particle or theirs[0].ranks)  # Isidor, Sevilla, Bischof
    return min(fit, Fit.LOOSE) if lacks_particle or typed.generation != recorded.generation else fit


def _parted_otherwise(typed: Name, recorded: Name) -> Fit:
    """Catalogues disagree on where the surname begins: Jacobsen, Louise Brix or Brix Jacobsen, Louise."""
    ours, theirs = typed.readings[0], recorded.readings[0]
    if ours.numeral or theirs.numeral:
        return Fit.NONE
    if not set(typed.words) >= set(recorded.words):
        return Fit.TYPO if _latinised(typed.words, recorded.words) else Fit.NONE
    spoken_alike = "".join(ours.forenames + ours.surname) == "".join(theirs.forenames + theirs.surname)
    if spoken_alike or typed.words == recorded.words:
        return Fit.SHORTER
    return Fit.LOOSE if min(map(len, recorded.words)) > 1 else Fit.NONE  # Qi, Chen and Chen, Qi


def _latinised(ours: Words, theirs: Words) -> bool:
    """Lauro Quirini is Laurus Quirinus."""
    if "usus" not in (ours[0][-2:] + ours[-1][-2:], theirs[0][-2:] + theirs[-1][-2:]):
        return False
    one, other = (sorted(re.sub("i?(?:us|o)$|i$", "", word) for word in words) for words in (ours, theirs))
    return one == other


def _reading_fit(typed: Reading, recorded: Reading, variant: bool, romanised: bool) -> Fit:
    surname = _surname_fit(typed.surname, recorded.surname, romanised)
    if not surname:
        return Fit.NONE
    fit = _given_fit(typed, recorded, surname, variant, romanised)
    if typed.numeral and recorded.numeral:
        if typed.numeral != recorded.numeral:
            return Fit.NONE
        fit = max(fit, Fit.LOOSE)  # their countries may be named in two languages
    ours, theirs = typed.ranks - {""}, recorded.ranks - {""}
    differs = typed.numeral != recorded.numeral or (ours and theirs and not ours & theirs)
    return min(fit, Fit.LOOSE) if differs else fit


def _given_fit(typed: Reading, recorded: Reading, surname: Fit, variant: bool, romanised: bool) -> Fit:
    if not typed.forenames:
        return _one_name_fit(typed, recorded, surname)
    forenames = _forenames_fit(typed.forenames, recorded.forenames, variant, romanised)
    if Fit.SAME in (surname, forenames) or not forenames:
        return min(surname, forenames)
    if romanised and min(surname, forenames) >= Fit.TYPO:  # one other transliteration changes every word
        return Fit.TYPO
    slip_in_each = surname > Fit.LOOSE and word_fit(
        "".join(typed.forenames), "".join(recorded.forenames), romanised
    )
    return Fit.LOOSE if forenames > Fit.LOOSE or slip_in_each else Fit.NONE  # two liberties at once


def _one_name_fit(typed: Reading, recorded: Reading, surname: Fit) -> Fit:
    """Aristoteles and Karl V. are whole names. Keller is a surname."""
    if not recorded.forenames:
        return surname
    if typed.numeral or (typed.ranks and recorded.ranks):
        return min(surname, Fit.SHORTER)
    if surname >= Fit.TYPO:
        return Fit.SURNAME
    long_and_misspelt = len(typed.surname) == len(recorded.surname) and len("".join(recorded.surname)) >= 8
    return Fit.LOOSE if long_and_misspelt else Fit.NONE


@lru_cache(maxsize=50_000)
def _surname_fit(typed: Words, recorded: Words, romanised: bool) -> Fit:
    ours, theirs = ("".join(SAINT.get(word, word) for word in words) for words in (typed, recorded))
    fit = word_fit(ours, theirs, romanised)
    if fit == Fit.LOOSE and len(typed) == len(recorded) > 1 and set(typed) & set(recorded):
        return Fit.TYPO  # the other half of the double name bears it out
    half_of_double_name = set(typed) <= set(recorded) or set(recorded) < set(typed)
    return fit or (Fit.LOOSE if half_of_double_name and typed and recorded else Fit.NONE)


@lru_cache(maxsize=50_000)
def _forenames_fit(typed: Words, recorded: Words, variant: bool, romanised: bool) -> Fit:
    if not recorded:
        return Fit.NONE
    if "".join(typed).replace(".", "") == "".join(recorded).replace(".", ""):  # also Hans Peter and Hanspeter
        return Fit.SAME if max(map(len, typed)) > 1 else Fit.SHORTER
    in_step = [_forename_fit(*pair, variant, romanised) for pair in zip(typed, recorded, strict=False)]
    if in_step[0] == Fit.SAME and len(typed) == len(recorded) and _begin_with(typed, recorded):
        return Fit.LOOSE if variant else Fit.SHORTER  # Jack Hall, where the heading has Jack H.
    if all(in_step) and len(typed) <= len(recorded):
        slips = in_step.count(Fit.TYPO)
        return Fit.LOOSE if slips > 1 and not romanised else min(*in_step, Fit.SHORTER)
    # More forenames than the record has, or not its first. A variant has often lost some.
    if (all(in_step) and not variant) or _among(typed, recorded) or (not variant and _among(recorded, typed)):
        return Fit.LOOSE
    return Fit.NONE


def _begin_with(typed: Words, initials: Words) -> bool:
    return all(other in (one, one[0]) for one, other in zip(typed, initials, strict=True))


def _among(some: Words, others: Words) -> bool:
    remaining = iter(others)
    return all(
        any(_forename_fit(one, other, True, False) >= Fit.SHORTER for other in remaining) for one in some
    )


def _forename_fit(typed: str, recorded: str, variant: bool, romanised: bool) -> Fit:
    ours, theirs = typed.rstrip("."), recorded.rstrip(".")
    if ours == theirs:
        return Fit.SAME
    if romanised and word_fit(ours, theirs, romanised) == Fit.TYPO and ours.rstrip("a") != theirs.rstrip("a"):
        return Fit.TYPO
    if same_forename(ours, theirs):
        return Fit.TYPO
    if theirs.startswith(ours):  # Joh., but not Paul(a)
        abbreviated = ours != typed and not ANOTHER_NAME.fullmatch(theirs[len(ours) :])
        return Fit.SHORTER if len(ours) <= 2 or abbreviated else Fit.LOOSE
    if ours.startswith(theirs):
        return Fit.NONE if variant else Fit.LOOSE  # the variant `H. Mann` does not make Heinrich a Hans
    fit = word_fit(ours, theirs, romanised)
    if not fit and FORENAME_GROUPS.get(ours, -1) == FORENAME_GROUPS.get(theirs):
        return Fit.LOOSE
    other_sex = ours[:-1] == theirs[:-1]  # Francesco and Francesca
    return min(fit, Fit.LOOSE) if other_sex else fit
