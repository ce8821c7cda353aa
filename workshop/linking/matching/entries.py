"""What a row says about whom it means: the name, the dates, the occupation, a number, and whatever else."""

import re
from dataclasses import dataclass, replace

from workshop.linking.matching.cells import clean, is_placeholder
from workshop.linking.matching.years import DATE_WORD, LifeDate, life_dates, words_beside_dates
from workshop.records.bodies import FAMILY, SMALL_WORDS, body_name
from workshop.records.identifiers import check_digit_ok
from workshop.records.languages import occupations_in
from workshop.records.persons import (
    BIRTH_NAME,
    DEGREE,
    GENERATIONS,
    PARTICLES,
    RELIGIOUS_ORDER,
    is_title,
    personal_name,
)
from workshop.records.words import Words, fold, name_words

LONGEST_NAME = 300
MOST_WORDS = 16
TOO_LONG = "The cell is too long for one name."
GND_NUMBER = re.compile(
    r"(?:\(DE-588\) ?|\S*(?:d-nb\.info|lobid\.org)/gnd/|\b(?i:GND)(?:-?(?i:ID|Nr\.?|Nummer))?:? ?)"
    r"(\d[\dXx-]{2,})"
)
OTHER_NUMBER = re.compile(
    r"\([A-Z][\w-]+\) ?[a-zA-Z]*\d{5}[\w-]*|https?://\S+|\b(?:VIAF|ISNI|IdRef):? ?\d\w+"
)
BARE_NUMBER = re.compile(r"\b(?:1\d{7,8}[\dX]|\d{5,8}-[\dX])\b")
ROLE = re.compile(
    r"[,(\[]\s*(?:Verfasser|Herausgeber|Mitwirkende|Adressat|Absender|Empfänger|Hrsg|Hg|author|editor"
    r"|(?-i:éd|eds?|aut))(?:[*:_]?in|r)?\.?\s*(?:[)\]]|(?=,|$))",
    re.IGNORECASE,
)
"""A role is left out, as it says what someone did for one book and not who they are."""
END_OF_NAME = re.compile(rf"[(\[<|;*†]|\b[IVX]+e s|(?:(?:{DATE_WORD})\.?\s*)*(?:[-–]\s*)?(?:\bv\.? ?)?\d")
REWRITES = [
    (r"^\W*(?:\d+[.)] +)?", ""),  # a bullet, or a list's number
    (r"(?<=[^\W\d])[?\ufffd](?=[^\W\d])", ""),  # Fu?rstenberg has lost a character
    (r"(?<=[^\W\d])\.?\[([^\W\d]+)\]", r"\1"),  # Gottfr[ied]
    (r"\bPs\.[- ]?", "Pseudo-"),
    (r"\(((?:geb\w*\.?|née|born) [^\d()]+)\)", r"\1"),
    (r"(?<=, )(\w)\.[^,()]* \((\1[^\d(),]+)\)", r"\2"),  # Ramuz, C. F. (Charles Ferdinand)
]
NICKNAME = re.compile(r' [("„«]([^\W\d]+)[)"“»](?= (?:[^\W\d]{2,}(?![.\w])))')  # Annemarie (Miro) Clarac
FORENAMES_IN_BRACKETS = re.compile(r"^([^\s,(]+),? [(\[]([^\d(),\[\]]+)[)\]]")  # Ramuz (Charles Ferdinand)


@dataclass(frozen=True)
class Entry:
    """What one row says about one name."""

    text: str
    """The cell as it was typed."""
    type: str
    name: str = ""
    dates: tuple[LifeDate, ...] = ()
    occupation: str = ""
    extra: tuple[str, ...] = ()
    """The cell's words beside the name and the dates. A record has to account for them."""
    number: str = ""
    """A GND number inside the cell."""
    when: tuple[str, ...] = ()
    """The dates of the documents in which the name stands, as typed."""
    doubts: tuple[str, ...] = ()
    """What could not be understood. The program never links such a row by itself."""
    remark: str = ""
    """A sentence on a column that was not used."""

    @property
    def words(self) -> Words:
        return personal_name(self.name).words if self.type == "Person" else body_name(self.name).words

    @property
    def empty(self) -> bool:
        return not (self.words or self.number)

    @property
    def years(self) -> list[LifeDate]:
        """The dates that could confirm a record, unlike `19XX`."""
        return [life_date for life_date in self.dates if life_date.confirms]

    def with_doubt(self, doubt: str) -> "Entry":
        return replace(self, doubts=(*self.doubts, doubt))


def read_entry(
    text: str,
    type: str = "Person",
    *,
    birth: str = "",
    death: str = "",
    dates: str = "",
    occupation: str = "",
    when: tuple[str, ...] = (),
) -> Entry:
    """`Keller, Gottfried (Politiker, 1873-1945)` gives a name, two dates and an occupation.

    The other arguments are the row's other cells, as typed.
    """
    entry = replace(_read_cell(text, type), when=when)
    if entry.type != "Person":
        return entry
    for event, cell in {"birth": birth, "death": death, "": dates}.items():
        if cell:
            entry = _with_dates(entry, clean(cell[:LONGEST_NAME]), event)
    return replace(entry, occupation=f"{entry.occupation} {clean(occupation[:LONGEST_NAME])}".strip())


def _read_cell(text: str, type: str) -> Entry:
    cell = text if len(text) > 4 * LONGEST_NAME else clean(text).replace("\n", " ")  # cleaning may shorten it
    if len(cell) > LONGEST_NAME:
        return Entry(text, type, doubts=(TOO_LONG,))
    cell, numbers = _take_numbers(cell)
    cell = ROLE.sub("", cell).strip()
    type = "Family" if type == "Person" and FAMILY.search(cell) else type
    entry = Entry(text, type, number=numbers[0] if numbers else "")
    if len(set(numbers)) > 1:
        entry = entry.with_doubt("The cell has several GND numbers.")
    if is_placeholder(cell):
        return entry
    return _with_person(entry, cell) if type == "Person" else replace(entry, name=cell)


def _take_numbers(cell: str) -> tuple[str, list[str]]:
    """The cell without any authority's numbers, and a list of the GND numbers that it had."""
    numbers = [number.upper() for number in GND_NUMBER.findall(cell)]
    cell = OTHER_NUMBER.sub("", GND_NUMBER.sub("", cell))
    for number in BARE_NUMBER.findall(cell):
        if check_digit_ok("gnd", number):
            cell, numbers = cell.replace(number, ""), [*numbers, number]
    return re.sub(r"\(\s*\)|\[\s*\]", "", cell), numbers


def _with_person(entry: Entry, cell: str) -> Entry:
    """The entry with the name, the dates and the further words of a person's cell."""
    name, rest = _split(_rewrite_name(NICKNAME.sub("", cell)))
    if len(name_words(name)) > MOST_WORDS:
        return entry.with_doubt(TOO_LONG)
    if not personal_name(name).words:
        return entry.with_doubt("The cell does not begin with a name.")
    entry = _with_dates(replace(entry, name=name, occupation=rest), rest, "")
    extra = [*NICKNAME.findall(cell), *_significant_words(words_beside_dates(rest))]
    if BIRTH_NAME.search(name):  # a record has to know both surnames
        extra += [*BIRTH_NAME.findall(name), *_significant_words(BIRTH_NAME.sub("", name))]
    if "?" in cell and not any(one.date.rough for one in entry.dates):
        extra.append("?")
    return replace(entry, extra=tuple(extra))


def _with_dates(entry: Entry, text: str, event: str) -> Entry:
    if found := life_dates(text, event):
        return replace(entry, dates=entry.dates + found)
    if re.search(r"\d", text):
        return entry.with_doubt(f"The date {text[:40]!r} was not understood and not used.")
    return entry


def _rewrite_name(text: str) -> str:
    """The text with the name in its usual form, and none of its parts in brackets."""
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    found = FORENAMES_IN_BRACKETS.match(text)
    return FORENAMES_IN_BRACKETS.sub(r"\1, \2", text) if found and not occupations_in(found[2]) else text


def _split(text: str) -> tuple[str, str]:
    """The name and what follows it, after a bracket, a date or a further comma."""
    found = END_OF_NAME.search(text)
    end = found.start() if found else len(text)
    first, *parts = text[:end].split(",")
    name, rest = [first], []
    for place, part in enumerate(parts):
        # `Gottfried Keller, Schriftsteller` has no forename after its comma.
        is_forename = place == 0 and not (" " in first.strip() and occupations_in(part))
        is_name = is_forename or _is_part_of_name(part) or is_title(parts[-1])  # Isidor, Sevilla, Bischof
        if is_name:
            name.append(part)
        if not is_name or (not is_forename and occupations_in(part)):  # Bischof is an occupation too
            rest.append(part)
    return ",".join(name).strip(" ,"), " ".join([*rest, text[end:]]).strip()


def _is_part_of_name(part: str) -> bool:
    """Whether a part after a further comma belongs to the name, as `von`, `fils` or `N.` does."""
    text = f"Name {part.strip()}"
    for pattern in (BIRTH_NAME, RELIGIOUS_ORDER, DEGREE, *GENERATIONS.values()):
        text = pattern.sub("", text)
    words = name_words(text)[1:]
    return all(
        is_title(word) or fold(word) in PARTICLES or re.fullmatch(r"\w|[IVX]+", word) for word in words
    )


def _significant_words(text: str) -> list[str]:
    """The words, without titles and without small words such as `in` or `de` before another."""
    words = name_words(RELIGIOUS_ORDER.sub("", DEGREE.sub(" ", f"Name {text}")))[1:]
    words = [word for word in words[:-1] if fold(word) not in SMALL_WORDS] + words[-1:]
    return [word for word in words if not is_title(word)]
