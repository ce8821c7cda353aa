"""Finding years and dates by their digits, with the months' names of a dozen languages."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from workshop.checks.vocabulary import table
from workshop.records.words import latin_only

LANGUAGES = ("en", "de", "de_AT", "fr", "it", "es", "pt", "nl", "rm", "sv", "da", "pl", "cs")
YEAR = r"(?:1\d|20)\d\d"
DAY = r"[0-3]?\d"
ORDINAL = r"(?:\.|st|nd|rd|th|er|º|°)?"
DATE = re.compile(
    rf"""(?<![^\W_])(?<!\d[.,'’])(?:
        (?P<year1>{YEAR})-(?P<month1>[01]\d)-(?P<day1>[0-3]\d)(?:T[\d:]+Z)?
      | (?P<day2>{DAY})(?P<sign>[./-])\ ?(?P<month2>{DAY})(?P=sign)\ ?(?P<year2>{YEAR})
      | (?P<day3>{DAY}){ORDINAL}\ (?:of\ |de\ )?(?P<month3>[^\W\d_]{{3,}})
        (?:\.?,?\ (?:del?\ )?(?P<year3>{YEAR}))?
      | (?P<month4>[^\W\d_]{{3,}})\.?[ ]
        (?:(?P<day4>{DAY}){ORDINAL}(?:,?\ (?P<year4>{YEAR}))?|(?:del?\ )?(?P<year5>{YEAR}))
      | (?P<year6>{YEAR})
    )(?![^\W_]|[.,'’]\d{{3}}(?!\d))""",
    re.VERBOSE,
)
DASH = re.compile(r"\s?[-–—]\s?")


class Date(NamedTuple):
    year: int
    """0 stands for a part that is not given."""
    month: int
    day: int
    start: int = 0
    end: int = 0
    either_way: bool = False
    """Written in digits, so that day and month may be the other way round."""
    events: frozenset[str] = frozenset()
    """`birth` or `death`, if a word or a dash beside it says so."""

    def agrees(self, recorded: "Date") -> bool:
        """Whether the record has every part of it."""
        ways = [self[:3], (self.year, self.day, self.month)][: 1 + self.either_way]
        return any(
            all(ours in (0, theirs) for ours, theirs in zip(way, recorded, strict=False)) for way in ways
        )


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip(".").split()[-1]: number
        for language in reversed(LANGUAGES)
        for width in ("abbreviated", "wide")
        for number, name in get_month_names(width, locale=language).items()
    } | {"sept": 9}


def find_dates(text: str) -> Iterator[Date]:
    place, text = 0, latin_only(text)
    while found := DATE.search(text, place):
        parts = {name[:-1]: value for name, value in found.groupdict().items() if value}
        month = parts.get("month", "0")
        number = int(month) if month.isdigit() else _months().get(month.lower())
        if number is None or (len(month) < 4 and "year" not in parts):  # just a word beside a number
            place = found.start() + 1
            continue
        place = found.end()
        yield Date(
            int(parts.get("year", 0)), number, int(parts.get("day", 0)), *found.span(), bool(found["sign"])
        )


def recorded_date(text: str) -> Date | None:
    """`1908-05-23`, `1908-05` or `1908`."""
    found = re.fullmatch(r"(\d{3,4})(?:-(\d\d))?(?:-(\d\d))?", text)
    return Date(int(found[1]), int(found[2] or 0), int(found[3] or 0)) if found else None


@cache
def _event_words() -> re.Pattern[str]:
    def either(starts: list[str]) -> str:
        return "|".join(re.escape(start.strip()) + r"(?![^\W\d_])" * start.endswith(" ") for start in starts)

    events = "|".join(f"(?P<{event}>{either(starts)})" for event, starts in table()["events"].items())
    return re.compile(rf"(?<![^\W_])(?<!\*)(?:{events})(?!\*)", re.IGNORECASE)


def events_in(text: str, start: int = 0, end: int | None = None) -> list[re.Match[str]]:
    found = _event_words().finditer(text, start, len(text) if end is None else end)
    # A star is also a bullet or emphasis, and `d.` an initial: these count only right before a date.
    return [
        word for word in found if word[0][-1].isalpha() or re.match(r" ?(?:am |on )?\d", text[word.end() :])
    ]


def with_events(dates: list[Date], text: str, start: int, end: int) -> Iterator[Date]:
    """The dates of one sentence. Each takes the words before it or, as in German, the next one after it."""
    for place, date in enumerate(dates):
        following = dates[place + 1] if place + 1 < len(dates) else None
        before = dates[place - 1] if place else None
        if following and DASH.fullmatch(text, date.end, following.start):
            events = {"birth"}
        elif before and DASH.fullmatch(text, before.end, date.start):
            events = {"death"}
        else:
            words = events_in(text, start, date.start)
            if not words:
                clause = re.split(
                    r"[,;(]| (?:and|et|e|y|und) ", text[date.end : following.start if following else end]
                )
                words = events_in(text, date.end, date.end + len(clause[0]))[:1]
                start = max([start, *(word.end() for word in words)])
            events = {str(word.lastgroup) for word in words}
        start = max(start, date.end)
        yield date._replace(events=frozenset(events))
