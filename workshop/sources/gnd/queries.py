"""The words to search the GND for, given a name. A service finds only records that hold every word."""

import re
from typing import NamedTuple

from workshop.records.bodies import FAMILY, body_name, core_words
from workshop.records.persons import BIRTH_NAME, LOST_BLANK, personal_name, take_numeral
from workshop.records.words import name_key, name_words


class Queries(NamedTuple):
    """The searches that may find one name."""

    first: str  # few enough words to find every namesake
    wider: list[str]  # for when the record has the name in another form
    telling: str  # the one word that says most
    details: list[str]  # words of which one can be added to a search that finds too much


def queries(name: str, type: str) -> Queries:
    if type == "Family" and core_words(surname := FAMILY.sub(" ", name)):
        name = surname
    found = _for_person(name) if type == "Person" else _for_body(name)
    return found._replace(wider=[one for one in dict.fromkeys(found.wider) if one and one != found.first])


def _for_person(text: str) -> Queries:
    """Searches by the surname and one forename. Initials are left out, as a service may not match them."""
    typed = {
        name_key(word): word for word in name_words(re.sub(r"\b[dD]['’]", " ", LOST_BLANK.sub(" ", text)))
    }

    def spelt(*words: str) -> str:
        """These words in the spelling and order in which they were typed."""
        wanted = {word.rstrip(".") for word in words}
        return " ".join(word for plain, word in typed.items() if plain in wanted and len(plain) > 1)

    name = personal_name(text)
    surnames, forenames = name.readings[0]
    surname = next((word for word in surnames if len(word) > 2), "".join(surnames))  # not St. or Ab
    forename = "".join(forenames[:1])
    first = f"{spelt(surname)} {take_numeral(text)[1]}" if name.numeral else spelt(surname, forename)
    as_typed = " ".join(word for word in name_words(text) if len(word) > 1)  # d'Ascoli may be one word there
    others = [*surnames, *map(name_key, BIRTH_NAME.findall(text)), *name.words[::-1]][:6]
    wider = [as_typed] if re.search(r"\w['’]\w", text) or LOST_BLANK.search(text) else []
    wider += [spelt(word, forename) for word in others if word != forename]
    wider += [spelt(surname), spelt(forename)]
    return Queries(first or " ".join(name_words(text)), wider, spelt(surname), list(forename[:1]))


def _for_body(text: str) -> Queries:
    """Searches by the longest words. `l'imagerie` is avoided, as a service may or may not split it."""
    elided = set(re.findall(r"(?<=\w['’])\w+", text))
    words = core_words(text)
    words = [word for word in words if len(word) > 1 and word not in elided] or words
    wider = [_longest(words, 2), *sorted(words, key=len, reverse=True)[:3]]
    name = body_name(text)
    place = [word for word in name_words(text) if name_key(word) in name.qualifier][:1]
    return Queries(_longest(words, 4), wider, _longest(words, 1), [*place, *sorted(name.years)[:1]])


def _longest(words: list[str], count: int) -> str:
    chosen = sorted(dict.fromkeys(words), key=len, reverse=True)[:count]
    return " ".join(word for word in dict.fromkeys(words) if word in chosen)
