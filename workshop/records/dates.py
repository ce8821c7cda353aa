"""The one date reader: `find_dates` for running text, and `read_dates` for a cell or a record's field."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from workshop.records.words import blank_out, roman, without_accents

MONTH_LANGUAGES = ("en", "de", "de_AT", "fr", "it", "es", "pt", "nl", "rm", "sv", "da", "pl", "cs")
SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)

YEAR = r"(?P<year>[012]\d{3})"
DAY = r"(?P<day>[0-3]?\d)(?:\.|st|nd|rd|th|er|º|°)?"
MONTH = r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,}+)\.?"
COUNT = r"(?:\.|st|nd|rd|th|e|er|ème|°)?"
IN_TEXT = [
    rf"{YEAR}(?P<sign>[-/.])(?P<month>\d\d?|XX)(?P=sign)(?P<day>\d\d?|XX)(?:[T ]\d\d?:[\d:.+]+Z?)?",
    rf"(?P<day>\d\d?|XX)(?P<mark>[-/.]) ?(?P<month>\d\d?|[IVX]+)(?P=mark) ?{YEAR}"
    r"(?: \d\d?:[\d:]+(?: [AP]M)?)?",
    rf"{DAY}[- ]?(?:of |de )?{MONTH}[-, ]+(?:del? )?{YEAR}",  # 19 de julio de 1819
    rf"{MONTH} {DAY},? {YEAR}",
    rf"{YEAR},? {MONTH} {DAY}",
    rf"{MONTH}[- ](?:del? )?{YEAR}",
    rf"{DAY} (?:of |de )?(?=\w{{4}}){MONTH}(?<!\.)",  # without a year, "12 set" is no date
    rf"(?=\w{{4}}){MONTH} {DAY}(?<!\.)",
    r"(?P<year>(?:1\d|20)\d\d)",
]
IN_CELL = [
    rf"^\d\d?\.?[-/]{IN_TEXT[2]}",  # 3.-5. März 1842
    *IN_TEXT[:6],
    rf"^{YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)$",
    rf"^{YEAR}-(?P<month>0[1-9]|1[012])$",
    rf"^(?P<month>0?[1-9]|1[012])[-./]{YEAR}$",
    rf"(?:(?P<from>\d\d?){COUNT} ?[-/] ?)?(?P<century>\d\d?|[IVX]+){COUNT} ?"
    r"(?:[Jj]a?h|[Cc]ent|si?\b|siè|sec)\w*",
    # 19.., 184-, 1850er, 19XX
    r"(?P<figures>[012]\d(?:\.\.|\?\?|--|xx|uu)|(?:1\d|20)\d(?:[.?xu]|-(?=\W*$)|0(?:s|er))|\d{1,3}X+)",
    r"(?P<year>\d{1,4})(?:/(?P<other>\d{1,4}))?",  # 1819/20
]
FIGURE = re.compile(r"[\dIVX]")
ROUGH = re.compile(r"(?i)[?~]|\b(?:ca?|circa|um|etwa|vers|about|approx\w*)\b|\bv\. ?1\d{3}")
LIMIT = re.compile(r"(?i)\b(?:(?P<before>vor|before|avant|ante)|(?P<after>nach|after|après|post))\W*$")
ERA = re.compile(
    r"(?i)\b(?:(?P<bc>b\.? ?c\.?e?|v(?:or)?\.? ?chr\w*|av(?:ant)?\.? ?j\.?-?c|a\. ?c)"
    r"|a\.? ?d|n(?:ach)?\.? ?chr\w*|apr(?:ès)?\.? ?j\.?-?c|d\. ?c)\b"
)


class Date(NamedTuple):
    """A date that was read from a text. A part that is not given is 0. A year before Christ is negative."""

    year: int
    month: int = 0
    day: int = 0
    start: int = 0
    end: int = 0
    """With `start`, where it stands in the text."""
    either_way: bool = False
    """Day and month may be the other way round, as in 3/4/1819."""
    span: int = 0
    """How many years later it may have been: 99 for `19XX`."""
    rough: bool = False
    limit: str = ""
    """`before` or `after`, if the year is only a limit."""

    def __str__(self) -> str:
        first, last = (f"{-year} BC" if year < 0 else year for year in (self.year, self.year + self.span))
        return f"between {first} and {last}" if self.span else f"{self.limit} {first}".strip()

    def agrees(self, recorded: "Date") -> bool:
        """Whether the recorded date has every part that this one gives."""
        ways = [(self.month, self.day), (self.day, self.month)] if self.either_way else [self[1:3]]
        return self.year in (0, recorded.year) and any(
            month in (0, recorded.month) and day in (0, recorded.day) for month, day in ways
        )


def find_dates(text: str) -> list[Date]:
    """The dates in running text, in their order. Years run from 1000 to 2099."""
    return _scan(text, in_cell=False)


@lru_cache(maxsize=50_000)
def read_dates(text: str) -> tuple[Date, ...]:
    """The one or two dates of a cell, vague and ancient ones too. Empty if a figure is not understood."""
    dates = _scan(text, in_cell=True)
    if len(dates) > 2 or re.search(r"\d", without_dates(text, dates)):
        return ()
    is_span = len(dates) == 2 and text[dates[0].end : dates[1].start] == "-"
    if is_span and dates[0].year >= 1000 and dates[1].year < 100:
        dates[1] = dates[1]._replace(year=dates[0].year + (dates[1].year - dates[0].year) % 100)  # 1878-56
    elif any(date.end - date.start < 3 for date in dates) and not re.search(r"\d ?[-–] ?[v\d]|\bv\d", text):
        dates = dates if ERA.search(text) else []  # 19.07 is no pair of years
    dates = [_with_signs(date, text, dates) for date in dates]
    return tuple(dates) if all(date.year <= datetime.date.today().year for date in dates) else ()


def from_spreadsheet(cell: str) -> str:
    """The date as it was typed. A spreadsheet makes `1,890` or `1890.0` of a year, and a number of a day."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if re.fullmatch(r"\d{1,2}[,.'’ ]\d{3}", text):
        text = re.sub(r"\D", "", text)
    if re.fullmatch(r"-?\d{1,8}[.,]0+|\d(\.\d+)?[eE]\+?0?[34]", text):
        text = f"{float(text.replace(',', '.')):.0f}"
    if re.fullmatch(r"-?[1-9]\d{4}", text):
        return str(SPREADSHEET_EPOCH + datetime.timedelta(int(text)))
    if re.fullmatch(r"\d{4}", text) and int(text) > datetime.date.today().year:  # or a mistyped year
        return f"{SPREADSHEET_EPOCH + datetime.timedelta(int(text))}?"
    return text


def without_dates(text: str, dates: Iterable[Date]) -> str:
    """The text with `#` for each character of the dates."""
    return blank_out(text, dates, "#")


def _scan(text: str, in_cell: bool) -> list[Date]:
    """The dates in the text. The longer spellings are tried first, and nothing is read twice."""
    dates: list[Date] = []
    for spelling in _spellings(in_cell):
        if not FIGURE.search(text):
            break
        if found := [date for date in map(_date, spelling.finditer(text)) if date]:
            text = without_dates(text, found)
            dates += found
    return sorted(dates, key=lambda date: date.start)


@cache
def _spellings(in_cell: bool) -> list[re.Pattern[str]]:
    """The patterns of a date, compiled so that none matches inside a longer number or, in text, a word."""
    if in_cell:
        return [re.compile(rf"(?<!\d){one}(?![\dX])") for one in IN_CELL]
    before, after = r"(?<![\dA-Za-z])(?<!\d[.,'’])", r"(?![\dA-Za-z]|[.,'’]\d{3}\b)"
    return [re.compile(before + one + after) for one in IN_TEXT]


def _date(found: re.Match[str]) -> Date | None:
    parts = {name: value for name, value in found.groupdict().items() if value and value != "XX"}
    month, day = _month(parts.get("month", "0")), int(parts.get("day", 0))
    if "mark" in parts and month > 12:
        month, day = day, month
    if not (0 <= month <= 12 and day <= 31):  # or just a word beside a number
        return None
    first, last = _years(parts)
    either_way = parts.get("mark", ".") != "." and day <= 12
    return Date(first, month, day, *found.span(), either_way, last - first, rough="other" in parts)


def _years(parts: dict[str, str]) -> tuple[int, int]:
    """The earliest and the latest year that is meant."""
    if century := parts.get("century"):
        last = int(century) if century.isdigit() else roman(century)
        return int(parts.get("from", last)) * 100 - 100, last * 100
    if figures := re.sub("0(?:s|er)", "X", parts.get("figures", "")):
        return int(re.sub(r"\D", "0", figures)), int(re.sub(r"\D", "9", figures))
    year, other = parts.get("year", "0"), parts.get("other")
    years = [int(year), int(year[: -len(other)] + other)] if other else [int(year)]
    return min(years), max(years)


def _month(text: str) -> int:
    """The month's number, or -1 for a word that is no month."""
    if re.fullmatch("[IVX]+", text):
        return roman(text)
    return int(text) if text.isdigit() else _months().get(without_accents(text), -1)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        without_accents(name).rstrip(".").split()[-1]: number
        for language in reversed(MONTH_LANGUAGES)
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    } | {"maerz": 3, "mrz": 3}


def _with_signs(date: Date, text: str, dates: list[Date]) -> Date:
    """The date with what the words around it say: `ca.`, `vor`, `v. Chr.`"""
    lead, era = text[: date.start], ERA.search(text, date.end)  # in `384-322 BC` the era holds for both
    counts_down = dates[-1].year < dates[0].year < 1000  # v. 106-v. 43
    as_the_gnd_writes = re.search(r"\bv$", lead) or re.fullmatch(r"-0\d{3}(?:-\d\d)*", text)
    is_before_christ = era["bc"] if era else (counts_down or as_the_gnd_writes)
    if is_before_christ:
        date = date._replace(year=-date.year - date.span)
    limit, rough = LIMIT.search(lead), ROUGH.search(ERA.sub(" ", text))
    return date._replace(limit=str(limit.lastgroup) if limit else "", rough=date.rough or bool(rough))
