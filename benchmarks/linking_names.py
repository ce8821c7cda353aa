"""Name strings for the linking benchmark, derived by rule from the fact sheet's persons."""

import string
import unicodedata
from itertools import count, islice
from typing import NamedTuple

from workshop.checks.identifiers import check_digit_ok
from workshop.records.record import Record

UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})
DETAILS = ("nothing", "dates in the name", "date columns", "birth year", "occupation")


class Case(NamedTuple):
    name: str
    birth: str
    death: str
    occupation: str
    gnd: str
    present: bool
    decidable: bool
    """The person is in the data, and the row tells them from everyone else there."""
    lookalike: bool
    """The person is absent, the row has no dates, and someone in the data bears the name as typed."""


def parts(name):
    """Surname and forenames."""
    return name.split(", ", 1) if ", " in name else name.rpartition(" ")[::-2]


def without_accents(text):
    return "".join(sign for sign in unicodedata.normalize("NFD", text) if not unicodedata.combining(sign))


def initials(forenames):
    return " ".join(f"{word[0]}." for word in forenames.split() if word[0].isupper())


def typo(word, random):
    at, letter = random.randrange(1, max(2, len(word) - 1)), random.choice(string.ascii_lowercase)
    dropped, added = word[:at] + word[at + 1 :], word[:at] + letter + word[at:]
    swapped = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    return random.choice([dropped, added, swapped, word[:at] + letter + word[at + 1 :]])


def spellings(person, random):
    surname, forenames = parts(person.name)
    forms = {
        "heading": person.name,
        "natural order": f"{forenames} {surname}",
        "surname first": f"{surname.upper()} {forenames}",
        "plain letters": without_accents(person.name.translate(UMLAUTS)),
        "initials": f"{surname.upper()}, {initials(forenames)}",
        "typo": f"{typo(surname, random)}, {forenames}",
    }
    return forms | ({"variant": random.choice(person.variants)} if person.variants else {})


def bears(other, person, form, text):
    """Plain string comparison, apart from the product's own: does `other` go by the name as typed?"""
    names = [parts(name) for name in (other.name, *other.variants)]
    surname, forenames = parts(text if form == "variant" else person.name)
    if form == "initials":
        return any(one == surname and initials(rest).startswith(initials(forenames)) for one, rest in names)
    return any(one == surname and f"{rest} ".startswith(f"{forenames} ") for one, rest in names)


def cases(persons, present, random):
    """Each person in each spelling, with one kind of detail drawn at random."""
    for person in persons:
        for form, text in spellings(person, random).items():
            others = [one for one in present if one != person and bears(one, person, form, text)]
            yield case(person, text, random.choice(DETAILS), person in present, others, random)


def case(person, text, detail, present, others, random):
    birth, death = person.birth[:4], person.death[:4]
    dated = bool(birth) and detail in DETAILS[1:4]
    occupation = random.choice(person.occupations) if detail == "occupation" and person.occupations else ""
    if dated:
        rivals = [one for one in others if one.birth[:4] == birth]
    else:
        rivals = [
            one for one in others if not occupation or occupation in one.occupations or not one.occupations
        ]
    return Case(
        f"{text} ({birth}-{death})" if dated and detail == "dates in the name" else text,
        {"date columns": person.birth, "birth year": birth}.get(detail, ""),
        person.death if detail == "date columns" else "",
        occupation,
        person.gnd,
        present,
        decidable=present and not rivals and " " in text,
        lookalike=not present and not dated and bool(rivals),
    )


def distinct_names(persons, wanted, random):
    """Real surnames with other people's forenames, and with typos."""
    names = {}
    while len(names) < wanted:
        surname, forenames = parts(random.choice(persons).name)
        other = parts(random.choice(persons).name)[1]
        forms = [
            f"{surname}, {other}",
            f"{typo(surname, random)}, {forenames}",
            f"{other} {typo(surname, random)}",
        ]
        names[random.choice(forms)] = None
    return list(names)


def invented_namesakes(total):
    """Records for a stand-in server only, with made-up numbers that have a valid check digit."""
    numbers = (f"{body}{digit}" for body in count(199_000_000) for digit in string.digits)
    valid = (number for number in numbers if check_digit_ok("gnd", number))
    return [
        Record(
            number, "Person", "Muster, Hans", birth=str(1700 + n % 250), death=str(1760 + n % 250 + n // 250)
        )
        for n, number in enumerate(islice(valid, total))
    ]
