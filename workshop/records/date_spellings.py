"""Rewriting the many spellings of a date into the few that `dates` reads."""

import re
import unicodedata
from datetime import date, timedelta

from workshop.records.names import roman

MONTHS = [
    "jan|jän|gen",
    "feb|f[ée]v",
    "m[aä]r|mrz",
    "apr|avr",
    "ma[iy]|mag",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ao[uû]|ago",
    "sep|set",
    "o[ckt]t",
    "nov",
    "d[eé][cz]|dic",
]
MONTH = (
    rf"\b(?P<month>(?:{'|'.join(MONTHS)})"
    r"(?:uary?|ner|vier|naio|ruary?|rier|braio|ch|z|s|zo|ile?|gio|[eiy]|gno|let|lio|ust|t|sto"
    r"|t?emb(?:er|re)|ob(?:er|re))?)\b\.?"
)
DAY = r"(?P<day>\d\d?)(?:\.|st|nd|rd|th|er)?"
IN_WORDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){DAY}[- ]?{MONTH}[-, ]*(?P<year>\d{{4}})",
        rf"{MONTH} {DAY},? (?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}}),? {MONTH} {DAY}(?!\d)",
        rf"(?P<day>){MONTH}[- ](?P<year>\d{{4}})",
    )
]
COUNTED = r"(\d\d?|(?-i:[IVX]+))(?:\.|st|nd|rd|th|e|er|ème|°)?"
CENTURY = re.compile(
    rf"(?:\b|(?<=\bv))(?:(?:Anfang|Mitte|Ende|early|mid|late|début|fin)[- ])?"
    rf"{COUNTED}(?: ?[-/] ?{COUNTED})? ?"
    r"(?:Jh|Jhd?t|Jahrh\w*|cent|centur\w+|siècles?|sec|secolo|(?<=e )s)\b\.?"
    rf"|\b(?:sec|secolo|saec)\.? {COUNTED}(?!\w)",
    re.IGNORECASE,
)
UNKNOWN_FIGURES = re.compile(r"(?<![\d.])(?:[012]\d(?:\.\.|\?\?|xx|uu|__)|(?:1\d|20)\d[.?xu_])(?![\da-z])")
EARLY_RANGE = re.compile(r"\bv\. ?(\d{1,3}) ?- ?(v\. ?)?(\d{1,3})\b")
SPREADSHEET_EPOCH = date(1899, 12, 30)


def in_figures(text: str, whole_cell: bool = False) -> str:
    """`19. Juli 1819` gives `19.7.1819`, `19..` gives `19XX` and `17. Jh.` gives `17C`."""
    text = re.sub("[–—−‐‑]", "-", unicodedata.normalize("NFKC", text).strip())
    text = _from_spreadsheet(text) if whole_cell else text
    text = re.sub(r"(?<=\d\d)[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[AP]M|[-+]\d\d:?\d\d)?", "", text)
    for pattern in IN_WORDS:
        text = pattern.sub(_dotted, text)
    text = CENTURY.sub(_century, text)
    text = re.sub(r"\bv\. ?(?=\d)", "ca. ", EARLY_RANGE.sub(_before_christ, text))  # vers
    text = UNKNOWN_FIGURES.sub(lambda found: re.sub(r"\D", "X", found[0]), text)
    text = re.sub(r"\b(\d{3})0(?:s|er(?: Jahre)?)\b", r"\1X", text)
    return re.sub(r"\b(?:XX\.|\?\?\.)+(?:(\d\d)\.)?(?=\d{4})|(?<=\d{4})(?:-\d\d)?(?:-XX)+", "", text)


def _from_spreadsheet(text: str) -> str:
    """It may have turned 1890 into `1,890`, `1890.0` or `1.89E+03`, and a day into its serial number."""
    if re.fullmatch(r"\d{1,2}[,.'’ ]\d{3}", text):
        text = re.sub(r"\D", "", text)
    if re.fullmatch(r"-?\d{1,8}[.,]0+|\d(\.\d+)?[eE]\+?0?[34]", text):
        text = f"{float(text.replace(',', '.')):.0f}"
    if re.fullmatch(r"-?[1-9]\d{4}", text):
        return (SPREADSHEET_EPOCH + timedelta(int(text))).isoformat()
    if re.fullmatch(r"\d{4}", text) and int(text) > date.today().year:  # it could also be a mistyped year
        return f"{SPREADSHEET_EPOCH + timedelta(int(text))}?"
    text = re.sub(r"^(1\d{3}|20\d\d)([01]\d)([0-3]\d)$", r"\1-\2-\3", text)
    text = re.sub(r"^-(0\d{3})(?:-\d\d)*$", r"v\1", text)  # as the GND writes a year before Christ
    return re.sub(r"^(?:[01]?\d[-./](?=\d{4}$))|(?<=^\d{4})-(?:0\d|1[012])$", "", text)  # a month


def _dotted(found: re.Match[str]) -> str:
    month = next(n for n, name in enumerate(MONTHS, 1) if re.match(name, found["month"], re.IGNORECASE))
    return f"{found['day']}.{month}.{found['year']}" if found["day"] else found["year"]


def _before_christ(found: re.Match[str]) -> str:
    """`v. 106-v. 43` counts down, so it is German. `v. 340-v. 397` is French for "about"."""
    return f"v{found[1]}-{'v' if found[2] else ''}{found[3]}" if int(found[1]) > int(found[3]) else found[0]


def _century(found: re.Match[str]) -> str:
    numbers = [one if one.isdigit() else str(roman(one)) for one in found.groups() if one]
    return f"{'/'.join(numbers)}C"
