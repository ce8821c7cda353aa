"""Reading a person's name as cataloguers type it: surname, forenames, numeral and titles."""

import re
from functools import lru_cache
from typing import NamedTuple

from workshop.records.words import (
    BRACKET,
    NAME_WORD,
    Words,
    fold,
    name_key,
    roman,
    tidy,
    word_list,
)

PARTICLES = word_list("particles")
RULERS = {word: kind for kind in ("popes", "emperors", "kings") for word in word_list(kind)}
TITLES = word_list("titles") | word_list("titles_of_women") | set(RULERS)

DEGREE = re.compile(
    r"\b(?:(?i:dipl|univ|priv)\.[- ]?\w+\.?|(?i:prof|dr|lic|pfr)\b\.?|(?:PD|Ph\.?D|Mr|Mag\.)(?!\w)\.?)"
    r"(?:[- ]*(?:[a-z]{2,6}\.|h\. ?c\.?|Ing\.|(?:med|phil|iur|et)\b))*"
)
"""An academic degree, with its faculty: Dr. rer. nat."""
RELIGIOUS_ORDER = re.compile(r"(?<=\w\w[ ,]) ?(?:O\.? ?F\.? ?M|O\.? ?S\.? ?[AB]|O\.?Cist|OFMCap|OP|SJ)\b\.?")
GENERATIONS = {
    "junior": re.compile(r"(?<=\W)(?:[Jj]r|[Jj]unior|jun|[Ff]ils|d\. ?J|[Dd]er Jüngere|the [Yy]ounger)\b"),
    "senior": re.compile(r"(?<=\W)(?:[Ss]r|[Ss]enior|sen|[Pp]ère|d\. ?Ä|[Dd]er Ältere|the [Ee]lder)\b"),
}
BIRTH_NAME = re.compile(
    r",? \(?(?:geb(?:orene|\.)?|née|born|verh\.|épouse) ((?:von |de )?[^\W\d_a-z][^\W\d]+(?:-\w+)?)\b"
    r"(?!\.? ?\d)\)?"
)
WORD_AND_STOP = re.compile(rf"({NAME_WORD.pattern})(\.?)")
LOST_BLANK = re.compile(r"(?<=[a-zß-ÿ]{3})(?=[A-ZÄÖÜ][a-zß-ÿ])")
"""Where a blank is missing: in JakobHorner, but not in McEachern."""
FORENAME_FIRST = re.compile(r"^[^,]+, (?:(?:von|de|zu) \w|[^,]+,)")
"""`Nikolaus, von Kues` and `Anton Aloys, Hohenzollern, Fürst`"""
BEFORE_SURNAME = re.compile(r"^.+?(?= (?:von|v\.|vom|zu|de|van) )|^.+(?= )")


class Reading(NamedTuple):
    """One way to divide a name into a surname and forenames."""

    surname: Words
    """The surname, or the name of someone who has none: Aristoteles, Karl."""
    forenames: Words
    """The forenames, or what follows such a name: (von) Kues. One typed with a full stop keeps it."""


class Name(NamedTuple):
    """The parts of a person's name. All words are spelt as `name_key` spells them."""

    words: Words
    """Its words, without titles and particles such as `von`."""
    readings: tuple[Reading, ...]
    """The ways to divide it, the likeliest first. Without a comma, the surname may begin anywhere."""
    numeral: int
    generation: str
    titles: frozenset[str]
    particle: bool


@lru_cache(maxsize=50_000)
def personal_name(text: str) -> Name:
    """The parts of a person's name, in whatever form it was typed."""
    text = LOST_BLANK.sub(" ", tidy(text))
    birth_names = BIRTH_NAME.findall(text)
    text = RELIGIOUS_ORDER.sub(" ", DEGREE.sub(" ", BRACKET.sub(" ", BIRTH_NAME.sub(" ", text))))
    generation = next((name for name, pattern in GENERATIONS.items() if pattern.search(text)), "")
    if generation:
        text = GENERATIONS[generation].sub(" ", text)
    text, numeral = take_numeral(text)
    text = re.sub(r"\b([dD])'", r"\1 ", text)
    untitled = _without_titles(text)
    parts = _parts(untitled)
    readings = _readings(untitled if numeral else untitled.rstrip(" ,"))
    if not numeral and untitled != text:  # the title may be a name
        readings += _readings(text)
    if len(parts) > 1 and (numeral or FORENAME_FIRST.search(text)):
        readings.append(Reading(parts[1], parts[0]))
    readings += [Reading(_parts(name)[0], readings[0].forenames) for name in birth_names]
    words = tuple(word.rstrip(".") for part in parts for word in part)
    left_out = {fold(word) for word in NAME_WORD.findall(text) if name_key(word) not in words}
    titles = frozenset(RULERS.get(word, word) for word in left_out & TITLES)
    has_particle = bool(left_out & PARTICLES)
    return Name(words, tuple(dict.fromkeys(readings)), roman(numeral), generation, titles, has_particle)


def take_numeral(text: str) -> tuple[str, str]:
    """The text with a comma in place of a ruler's numeral, and the numeral. `Müller, Hans V.` has none."""
    for found in re.finditer(r"(?<=[\w,] )[IVX]+\b(?![-'])\.?", text):
        before, after, numeral = text[: found.start()], text[found.end() :], found[0].rstrip(".")
        following = [fold(word) for word in NAME_WORD.findall(after)]
        ends_name = not following or following[0] in PARTICLES | TITLES or after.startswith(",")
        if len(numeral) > 1 or (ends_name and "," not in before):
            return f"{before},{after}", numeral
    return text, ""


def is_title(word: str) -> bool:
    return fold(word.strip(". ")) in TITLES


def _without_titles(text: str) -> str:
    """The text without titles. The last word before a comma always stays: `Oskar Maria Graf`."""
    first, comma, rest = text.partition(",")
    *opening, last = first.split() or [""]
    kept = [word for word in opening if not is_title(word)]
    rest = re.sub(r"[\w-]+\.?", lambda word: "" if is_title(word[0]) else word[0], rest)
    return f"{' '.join([*kept, last])}{comma}{rest}"


def _parts(text: str) -> list[Words]:
    """The words between the commas. The first part is there even if it is a particle: `Le, Thanh`."""
    first, *others = text.split(",")
    surname = _words(first) or tuple(map(name_key, NAME_WORD.findall(first)))
    return [surname, *filter(None, (_words(part, after_comma=True) for part in others))]


@lru_cache(maxsize=50_000)
def _words(text: str, after_comma: bool = False) -> Words:
    """The words without particles. With a capital, `V.` is an initial, and `Kim, Da` has a forename."""
    return tuple(
        name_key(word) + stop
        for word, stop in WORD_AND_STOP.findall(text)
        if fold(word) not in PARTICLES
        or (word.istitle() and word != "Von" and (after_comma or len(word) == 1))
    )


def _readings(text: str) -> list[Reading]:
    """Each way to divide the name into a surname and forenames, the likeliest first."""
    first, *others = _parts(text)
    bare = tuple(word.rstrip(".") for word in first)
    if others:  # `Cato, Marcus, Censorius` may be written without its third part
        return [Reading(bare, sum(others, ())), Reading(bare, others[0])]
    opening = BEFORE_SURNAME.match(text.strip(" ,"))
    likeliest = len(_words(opening[0])) if opening else 0
    at_blanks = {len(_words(text[: blank.start()])) for blank in re.finditer(r"[ .]", text)}
    cuts = sorted(at_blanks.intersection(range(1, len(first))), key=lambda cut: (cut != likeliest, -cut))
    readings = [Reading(bare[cut:], first[:cut]) for cut in cuts]
    readings += [Reading(bare[:cut], first[cut:]) for cut in cuts]  # KELLER Gottfried
    readings = [one for one in readings if min(map(len, one.surname)) > 1]
    return [Reading(bare, ())] if "," in text or not readings else readings
