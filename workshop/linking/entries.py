"""What a row says about whom it means: the name, the life dates, the occupation, and whatever else."""

import re
from dataclasses import dataclass, replace

from workshop.linking import cells
from workshop.records import dates
from workshop.records.bodies import other_name
from workshop.records.dates import Event, LifeDate, beside_dates, life_dates
from workshop.records.names import OTHER_SURNAME, Words, key, name_words, personal_name, words_of
from workshop.records.qualifiers import FAMILY, SMALL_WORDS
from workshop.records.titles import DEGREE, ORDER, RANKS
from workshop.records.words import fold, occupations_in

LONGEST_NAME = 300
MOST_WORDS = 12
PLACEHOLDERS = {"", "na", "nn", "nan", "null", "none", "unknown", "unbekannt", "inconnu"}
END_OF_NAME = re.compile(rf"[(\[<|;*†]|(?:\b{dates.WORDS}\s*)*(?:[-–]\s*)?(?:\bv)?\d|\b[IVX]+e s")
NICKNAME = re.compile(r' [("„«]([^\W\d]+)[)"“»](?= (?:[^\W\d]{2,}(?![.\w])))')  # Annemarie (Miro) Clarac
FORENAMES_IN_BRACKETS = re.compile(r"^([^\s,(]+),? [(\[]([^\d(),\[\]]+)[)\]]")  # Ramuz (Charles Ferdinand)
FULLER_FORM = re.compile(r"(?<=, )([^,(]*\.[^,(]*) \(([^\d(),]+)\)")  # Ramuz, C. F. (Charles Ferdinand)
SUPPLIED_LETTERS = re.compile(r"(?<=[^\W\d])\.?\[([^\W\d]+)\]")  # Gottfr[ied]
NUMBER = re.compile(r"(?:\(DE-588\)|https?://d-nb\.info/gnd/|\bGND:? ?)([\dX-]{3,})")
BIRTH_NAME_IN_BRACKETS = re.compile(r"\(((?:geb\w*\.?|née|born|nata) [^\d()]+)\)")


@dataclass(frozen=True)
class Entry:
    text: str
    """As typed."""
    type: str
    name: str = ""
    dates: tuple[LifeDate, ...] = ()
    occupation: str = ""
    extra: tuple[str, ...] = ()
    """The cell's words beside the name and the dates. A record has to account for them."""
    doubts: tuple[str, ...] = ()
    """What could not be understood. The program never links such a row by itself."""
    remarks: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    """The dates of the documents in which the name stands, as typed."""

    @property
    def number(self) -> str:
        return next(iter(NUMBER.findall(self.text)), "")

    def at(self, when: tuple[str, ...]) -> "Entry":
        return replace(self, when=tuple(when))

    def remarking(self, remark: str) -> "Entry":
        return replace(self, remarks=(*self.remarks, remark))

    @property
    def words(self) -> Words:
        return personal_name(self.name).words if self.type == "Person" else other_name(self.name).words

    @property
    def empty(self) -> bool:
        return not self.words

    @property
    def years(self) -> list[LifeDate]:
        """The dates that could confirm a record, unlike `19XX`."""
        return [date for date in self.dates if date.span <= 2 and date.event != "life"]

    def doubting(self, doubt: str) -> "Entry":
        return replace(self, doubts=(*self.doubts, doubt))

    def with_dates(self, text: str, event: Event | None) -> "Entry":
        if found := life_dates(text, event):
            return replace(self, dates=self.dates + found)
        if re.search(r"\d", text):
            return self.doubting(f"The date {text[:40]!r} was not understood and not used.")
        return self


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def read_entry(text: str, type: str = "Person") -> Entry:
    """`Keller, Gottfried (Politiker, 1873-1945)` gives a name, two dates and an occupation."""
    if len(text) > 2 * LONGEST_NAME or len(clean := cells.clean(text).replace("\n", " ")) > LONGEST_NAME:
        return Entry(text, type, doubts=("The cell is too long for one name.",))
    if letters(clean) in PLACEHOLDERS:
        return Entry(text, type)
    type = "Family" if type == "Person" and FAMILY.search(clean) else type
    numbers, clean = tuple(NUMBER.findall(clean)), cells.without_roles(NUMBER.sub("", clean))
    return _person(text, clean, numbers) if type == "Person" else Entry(text, type, clean, extra=numbers)


def _person(text: str, clean: str, numbers: tuple[str, ...]) -> Entry:
    name, rest = _split(_in_order(NICKNAME.sub("", clean)))
    if len(name.split()) > MOST_WORDS:
        return Entry(text, "Person", doubts=("The cell is too long for one name.",))
    if not personal_name(name).words:
        return Entry(text, "Person", doubts=("The cell does not begin with a name.",))
    entry = Entry(text, "Person", name, occupation=rest).with_dates(_dates_in(rest), None)
    beside = [*NICKNAME.findall(clean), *_telling_words(beside_dates(rest)), *numbers]
    if OTHER_SURNAME.search(name):  # a record has to know both surnames
        beside += [*OTHER_SURNAME.findall(name), *name_words(OTHER_SURNAME.sub("", name))]
    unsure = ["?"] if "?" in clean and not any(date.rough for date in entry.dates) else []
    return replace(entry, extra=(*beside, *unsure))


def _dates_in(rest: str) -> str:
    return re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})", " ", rest)  # the hyphen in Basel-Stadt is no death


def _telling_words(text: str) -> list[str]:
    """Without titles, and without the small words that lead to another: `in Zürich`, `roi de France`."""
    words = words_of(DEGREE.sub(" ", text))
    return [word for word in words[:-1] if _tells(word) and key(word) not in SMALL_WORDS] + [
        *filter(_tells, words[-1:])
    ]


def _tells(word: str) -> bool:
    return key(word) not in RANKS and not ORDER.fullmatch(f"x {word}", 2)


def _in_order(text: str) -> str:
    """The name without a bullet or a list number, and with the parts that stood in brackets."""
    text = SUPPLIED_LETTERS.sub(r"\1", re.sub(r"^\W*(?:\d+[.)] +)?", "", text))
    text = BIRTH_NAME_IN_BRACKETS.sub(r"\1", re.sub(r"\bPs\.[- ]?", "Pseudo-", text))
    text = FULLER_FORM.sub(lambda found: found[2] if _same_initials(found[1], found[2]) else found[0], text)
    return FORENAMES_IN_BRACKETS.sub(
        lambda found: found[0] if occupations_in(found[2]) else found.expand(r"\1, \2"), text
    )


def _same_initials(short: str, full: str) -> bool:
    ours, theirs = name_words(short), name_words(full)
    return len(ours) == len(theirs) and all(map(str.startswith, theirs, ours))


def _split(text: str) -> tuple[str, str]:
    """The name and what follows it, after a bracket, a date or a further comma."""
    end = found.start() if (found := END_OF_NAME.search(text)) else len(text)
    first, *parts = text[:end].split(",")
    # `Gottfried Keller, Schriftsteller` has no forename after its comma.
    occupied = parts and " " in first.strip() and occupations_in(parts[0]) and not _goes_on(parts[0])
    forenames = [] if occupied else parts[:1]
    more = [part for part in parts[len(forenames) :] if _goes_on(part)]
    rest = [part for part in parts[len(forenames) :] if part not in more]
    titles = [part for part in more if occupations_in(part)]  # Bischof is an occupation too
    return ",".join([first, *forenames, *more]).strip(" ,"), " ".join([*rest, *titles, text[end:]]).strip()


def _goes_on(part: str) -> bool:
    """`Goethe, Johann Wolfgang, von`, `Leo, VIII., Papst` and `Dertouzos, James, N.` are all name."""
    words = name_words(OTHER_SURNAME.sub("", ORDER.sub("", f"x {part.strip()}"))[1:])
    return all(not _tells(word) or re.fullmatch(r"[^\W\d]|[IVX]+", word) for word in words)
