"""Life dates as people write them. Only the year decides, so 01/02/1900 needs no guess about the month."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

Event = Literal["birth", "death"]

DATE = re.compile(
    r"""(?<![\d.,'’])(?:
        (?P<iso>\d{4}(?P<sign>[-/.])\d\d?(?P=sign)\d\d?)    # 1819-07-19
      | (?P<dotted>\d\d?(?P<mark>[-/.])\ ?\d\d?(?P=mark)\ ?\d{4})  # 19.7.1819
      | (?P<year>\d{3,4})
    )(?![\dXx])""",
    re.VERBOSE,
)
GROUPED_YEAR = re.compile(r"([12])[,.'’ ](\d{3})")
SHORT_RANGE = re.compile(r"\b(\d{4})[-–](\d\d)(?![-./\dXx])")
DEATH_SIGN = re.compile(r"[-–—−‐†+✝]|\b(?:d|gest\w*|died|mort\w*|bis|to)\b", re.IGNORECASE)
BIRTH_SIGN = re.compile(r"\*|\b(?:b|geb\w*|born|née?)\b", re.IGNORECASE)
ROUGH = re.compile(
    r"[?~]|\d{4}/\d\d?(?![/\d])|\b(?:ca?|circa|um|etwa|vers|env|about|approx)\b", re.IGNORECASE
)
NO_LIFE_DATE = re.compile(
    r"\b(?:fl|floruit|active|tätig|wirk\w*|erw\w*|vor|nach|before|after|avant|après)\b"
    r"|\b(?:bce?|v\. ?chr)\b|\d0(?:s|er)\b",
    re.IGNORECASE,
)
WORDS = r"(?:b|d|ca?|fl|geb|gest|born|died|geboren|gestorben|née?|morte?|um|circa|vor|nach|active)\b\.?"
"""What may stand before a date that follows a name."""


class LifeDate(NamedTuple):
    event: Event
    year: int
    day: frozenset[int] = frozenset()
    """The numbers of day and month, in either order."""
    rough: bool = False


def life_dates(text: str, event: Event | None = None) -> tuple[LifeDate, ...]:
    """`1819-1890`, `*1819`, `gest. 15.7.1890`. A lone date is of `event`, or else a birth."""
    text = _without_number_format(unicodedata.normalize("NFKC", text).strip())
    text = text if event else SHORT_RANGE.sub(_in_full, text)
    found = list(DATE.finditer(text))
    if NO_LIFE_DATE.search(text) or len(found) > 2 or (event and text.startswith("-0")):
        return ()
    rough = bool(ROUGH.search(text))
    dates = tuple(
        _life_date(match[0], kind, rough)
        for match, kind in zip(found, _events(text, found, event), strict=False)
    )
    return dates if all(0 < one.year <= date.today().year for one in dates) else ()


def _without_number_format(text: str) -> str:
    """A spreadsheet may have turned 1890 into `1,890`, `1890.0` or `1.89E+03`."""
    if grouped := GROUPED_YEAR.fullmatch(text):
        return grouped[1] + grouped[2]
    if re.fullmatch(r"\d+\.0+|\d(\.\d+)?[eE]\+?0?3", text):
        return f"{float(text):.0f}"
    return re.sub(r"(?<=[^\W\d]\.)(?=\d)|(?<=^\d\d\.)(?=\d{4}$)|(?<=^\d\.)(?=\d{4}$)", " ", text)


def _in_full(found: re.Match[str]) -> str:
    """`1878-56` means 1878-1956."""
    birth = int(found[1])
    return f"{birth}-{birth + (int(found[2]) - birth) % 100}"


def _events(text: str, found: list[re.Match[str]], event: Event | None) -> Iterator[Event]:
    if len(found) == 1:
        before = text[: found[0].start()]
        yield event or ("death" if DEATH_SIGN.search(before) and not BIRTH_SIGN.search(before) else "birth")
    elif found and event and "/" in text[found[0].end() : found[1].start()]:  # 1819/1820: one event, unsure
        return
    else:
        yield from ("birth", "death")


def _life_date(text: str, event: Event, rough: bool) -> LifeDate:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    year = max(numbers)
    return LifeDate(event, year, frozenset(numbers) - {year, 0}, rough)
