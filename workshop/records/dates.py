"""Life dates as people write them. Only the year decides, so 01/02/1900 needs no guess about the month."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from workshop.records.date_spellings import in_figures

Event = Literal["birth", "death", "life"]
"""`life` is some time at which the person lived: `fl. 1650`, `17. Jh.`."""

DATE = re.compile(
    r"""(?<![\d'’])(?:
        (?P<day>\d{4}(?P<sign>[-/.])\d\d?(?P=sign)\d\d?             # 1819-07-19
          | \d\d?(?P<mark>[-/.])\ ?\d\d?(?P=mark)\ ?\d{4})          # 19.7.1819
      | (?P<bc>\bv)?(?:(?P<vague>\d{1,3}X+)                         # 19XX
          | (?P<century>\d\d?)(?:/(?P<last>\d\d?))?C                # as `in_figures` writes 17. Jh.
          | (?P<year>\d{1,4})(?:/(?P<other>\d{1,4}))?)              # 1819/20
    )(?![\dXx])""",
    re.VERBOSE,
)
SHORT_RANGE = re.compile(r"\b(1\d{3}|20\d\d)-(\d\d)(?![-./\dX])")
SIGNS = {
    "death": r"[-†+✝]|\b(?:d|gest\w*|died|morte?|mort[oa]|décédée?|bis|to)\b",
    "birth": r"[*°]|\b(?:b|geb\w*|born|née?|nat[oa])\b",
    "rough": r"[?~]|\b(?:ca?|circa|um|etwa|vers|env|about|approx\w*|gegen|verso)\b",
    "life": r"\b(?:fl|floruit|active?|actif|tätig|wirk\w*|erw\w*|belegt)\b",
    "before": r"\b(?:vor|before|avant|av|ante|prima del)\b",
    "after": r"\b(?:nach|after|après|post|dopo il)\b",
    "BC": r"\b(?:b\.? ?c\.?(?: ?e)?|v(?:or)?\.? ?chr\w*|av(?:ant)?\.? ?j\.?-?c|a\. ?c)\b",
    "AD": r"\b(?:a\.? ?d|c\.?e|n(?:ach)?\.? ?chr\w*|apr?(?:ès)?\.? ?j\.?-?c|d\. ?c)\b",
}
SIGN = {meaning: re.compile(pattern, re.IGNORECASE) for meaning, pattern in SIGNS.items()}
ERA = re.compile(f"{SIGNS['BC']}|{SIGNS['AD']}", re.IGNORECASE)
LEAD = re.compile(rf"(?:{'|'.join(SIGNS.values())}|\b(?:am|im|le|en|il|on|in)\b|[^\w#])*+#", re.IGNORECASE)
WORDS = (
    r"(?:b|d|ca?|fl|geb|gest|born|died|geboren|gestorben|née?|morte?|nat[oa]|um|circa|vers|vor|nach|avant"
    r"|après|before|after|active|approximately)\b\.?"
)
"""What may stand before a date that follows a name."""
OPEN_END = 100


class LifeDate(NamedTuple):
    event: Event
    year: int
    """Negative before Christ."""
    day: frozenset[int] = frozenset()
    """The numbers of day and month, in either order."""
    rough: bool = False
    span: int = 0
    """How many years later it may have been: 99 for `19XX`."""

    def __str__(self) -> str:
        first, last = (
            f"{-year} BC" if year < 0 else str(year) for year in (self.year, self.year + self.span)
        )
        return f"between {first} and {last}" if self.span else first

    def years_from(self, other: "LifeDate") -> int:
        """0 if the two may be the same year."""
        return max(0, self.year - other.year - other.span, other.year - self.year - self.span)


@lru_cache(maxsize=50_000)
def life_dates(text: str, event: Event | None = None) -> tuple[LifeDate, ...]:
    """`1819-1890`, `*1819`, `19..-`, `v516-v451`. A lone date is of `event`, or else a birth.

    If any figure in the text is not understood, no date is given.
    """
    text = in_figures(text, whole_cell=bool(event))
    text = text if event else SHORT_RANGE.sub(_in_full, text)
    found = list(DATE.finditer(text))
    if not 0 < len(found) <= 2 or not _plausible(found, text):
        return ()
    starts = [0, *(match.end() for match in found)]
    leads = [ERA.sub(" ", text[start : match.start()]) for start, match in zip(starts, found, strict=False)]
    dates = tuple(
        _life_date(match, lead, kind, text)
        for match, lead, kind in zip(found, leads, _events(found, leads, event, text), strict=False)
    )
    return dates if all(one.year <= date.today().year and (one.year or one.span) for one in dates) else ()


def beside_dates(text: str) -> str:
    """The text without its dates and the words that belong to them."""
    marked = DATE.sub("#", in_figures(text))
    return LEAD.sub(" ", ERA.sub(" ", marked)) if "#" in marked else marked


def _in_full(found: re.Match[str]) -> str:
    """`1878-56` means 1878-1956."""
    birth = int(found[1])
    return f"{birth}-{birth + (int(found[2]) - birth) % 100}"


def _plausible(found: list[re.Match[str]], text: str) -> bool:
    """`19.07` is no pair of years. A year of two figures needs its era, or a longer year after it."""
    if re.search(r"\d", DATE.sub("", text)):
        return False
    short = [match for match in found if match["year"] and len(match["year"]) < 3 and not match["bc"]]
    early = len(found) == 2 and re.search(r"(?:\bv\d+|\b\d\d) ?- ?(?:1\d\d|\d\d?)\b(?!-)", text)
    return not short or bool(ERA.search(text) or (early and len(short) == 1))


def _events(found: list[re.Match[str]], leads: list[str], event: Event | None, text: str) -> list[Event]:
    if SIGN["life"].search(text) or (not event and any(match["century"] for match in found)):
        return ["life", "life"]
    if len(found) == 2:
        died_first = "†" in leads[0] and "*" in leads[1]
        return ["death", "birth"] if died_first else ["birth", "death"]
    died = SIGN["death"].search(leads[0]) and not SIGN["birth"].search(leads[0])
    return [event or ("death" if died else "birth")]


def _life_date(match: re.Match[str], lead: str, event: Event, text: str) -> LifeDate:
    first, last = _years(match)
    era = ERA.search(text, match.end())  # in `384-322 BC`, it holds for both
    if match["bc"] or (era and SIGN["BC"].match(era[0])):
        first, last = -last, -first
    if SIGN["before"].search(lead):
        first -= OPEN_END
    elif SIGN["after"].search(lead):
        last += OPEN_END
    day = frozenset(map(int, re.findall(r"\d+", match["day"] or ""))) - {first, 0}
    rough = bool(SIGN["rough"].search(ERA.sub(" ", text)) or match["other"])
    return LifeDate(event, first, day, rough, last - first)


def _years(match: re.Match[str]) -> tuple[int, int]:
    """The earliest and the latest year that it may mean."""
    if match["century"]:
        return int(match["century"]) * 100 - 100, int(match["last"] or match["century"]) * 100
    if match["vague"]:
        return int(match["vague"].replace("X", "0")), int(match["vague"].replace("X", "9"))
    if match["other"]:
        years = int(match["year"]), int(match["year"][: -len(match["other"])] + match["other"])
        return min(years), max(years)
    year = max(map(int, re.findall(r"\d+", match[0])))
    return year, year
