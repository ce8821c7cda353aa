"""The words to search the GND for, given a name. A service finds only records that hold every word."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from workshop.records.bodies import bare_words, other_name, units
from workshop.records.names import NUMERAL, Name, key, personal_name, words_of
from workshop.records.qualifiers import FAMILY


class Queries(NamedTuple):
    first: str
    """Few enough words to find every rival."""
    wider: list[str]
    """For when the record has the name in another form."""
    telling: str
    """The one word that says most."""
    details: list[str]
    """Words of which one can be added to a search that finds too much."""


def queries(name: str, type: str) -> Queries:
    if type == "Family" and bare_words(surname := FAMILY.sub(" ", name)):
        name = surname
    found = _for_person(name) if type == "Person" else _for_other(name)
    return found._replace(wider=[one for one in dict.fromkeys(found.wider) if one and one != found.first])


def _for_person(text: str) -> Queries:
    """The surname and one forename. Initials are left out: a service need not match them as beginnings."""
    name = personal_name(text)
    typed = {key(word): word for word in words_of(re.sub(r"\b[dD]['’]", " ", text))}

    def spelt(*words: str) -> str:
        wanted = {word.rstrip(".") for word in words if len(word) > 1}
        return " ".join(word for plain, word in typed.items() if plain in wanted)

    usual = name.readings[0]
    surname, forename = _telling(usual.surname), "".join(usual.forenames[:1])
    first = spelt(surname, forename) or " ".join(words_of(text))
    numeral = NUMERAL.search(text) if usual.numeral else None
    if numeral and forename not in map(key, words_of(text[: numeral.start()])):  # Karl V., not Henry Ford II
        first = f"{spelt(surname)} {numeral[1]}"
    surnames = _surnames(name)
    wider = [spelt(other, forename) for other in surnames] + list(map(spelt, surnames))
    wider += [spelt(*usual.forenames[:2])] * (
        min(map(len, usual.forenames[1:2]), default=0) > 1
    )  # a birth name?
    if re.search(r"\w['’]\w", text):  # the service may keep d'Ascoli as one word
        wider.insert(0, " ".join(word for word in words_of(text) if len(word) > 1))
    return Queries(first, [*wider, spelt(forename)], spelt(surname), [forename[:1]] * bool(forename))


def _telling(surname: Iterable[str]) -> str:
    """Its first word, unless that is as short as St. or Ab."""
    return min(surname, key=lambda word: len(word) < 3, default="")


def _surnames(name: Name) -> list[str]:
    """Each word that could be the surname, or half of it."""
    plain = [one for one in name.readings if len(one.surname) == 1] or name.readings[:1]
    found = [word for reading in (name.readings[0], *plain) for word in reading.surname]
    return list(dict.fromkeys(found))[:4]


def _for_other(text: str) -> Queries:
    """The longest words. `l'imagerie` is avoided, as a service may or may not split it."""
    elided = set(re.findall(r"(?<=\w['’])\w+", text))
    words = bare_words(text)
    words = [word for word in words if len(word) > 1 and word not in elided] or words
    unit = [word for word in bare_words(units(text)[-1]) if word in words]
    wider = [_longest(unit, 3), _longest(words, 2), *sorted(words, key=len, reverse=True)[:3]]
    title = other_name(text)
    place = [word for word in words_of(text) if key(word) in title.qualifier][:1]
    return Queries(_longest(words, 4), wider, _longest(words, 1), [*place, *sorted(title.years)[:1]])


def _longest(words: list[str], count: int) -> str:
    chosen = sorted(dict.fromkeys(words), key=len, reverse=True)[:count]
    return " ".join(word for word in dict.fromkeys(words) if word in chosen)
