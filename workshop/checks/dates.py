"""Dates as English, German and French write them, and whether each is a birth or a death."""

import re
from typing import NamedTuple

from workshop.records.words import fold

MONTHS = [
    "January|Januar|Jänner|janvier|Jan",
    "February|Februar|février|Feb",
    "March|März|mars|Mar",
    "April|avril|Apr",
    "May|Mai",
    "June|Juni|juin|Jun",
    "July|Juli|juillet|Jul",
    "August|août|Aug",
    "September|septembre|Sept|Sep",
    "October|Oktober|octobre|Oct|Okt",
    "November|novembre|Nov",
    "December|Dezember|décembre|Dec|Dez",
]
MONTH_NUMBERS = {fold(name): number for number, names in enumerate(MONTHS, 1) for name in names.split("|")}
MONTH, YEAR = "|".join(MONTHS), r"(?:1\d|20)\d\d"
DATE = re.compile(
    rf"""(?<![^\W_])(?:
      (?P<iso>{YEAR}-[01]\d-[0-3]\d)(?:T[\d:.]+Z?)?
    | (?P<numeric>\d\d?[./]\ ?\d\d?[./]\ ?{YEAR})
    | (?P<worded>(?:\d\d?(?:\.|st|nd|rd|th|er)?\ (?:of\ )?)?(?:{MONTH})\.?,?
                 \ (?:\d\d?(?:st|nd|rd|th)?,?\ )?{YEAR})
    | (?P<year>{YEAR})
    )(?![^\W_]|[.,]\d\d?\b)""",
    re.IGNORECASE | re.VERBOSE,
)
CUE = re.compile(
    r"(?P<birth>(?<![^\W_])(?:born|birth\w*|geboren\w*|Geburts\w+|née?s?"
    r"|naquit|naissance)\b|\b(?:b|geb)\.|(?<![*\w])\*(?= ?\d))"
    r"|(?P<death>(?<![^\W_])(?:died|death\w*|deceased|passed away"
    r"|(?:ge|ver)storben\w*|(?:ver)?starb|Tod\w*|Sterbe\w+"
    r"|morte?s?|mourut|décédée?|décès)\b|\b(?:d|gest)\.|†)"
    r"|(?P<life>\b(?:lived|life ?(?:span|time)|dates|years|lebte|Lebens\w+|vécu\w*)\b)"
    r"|(?P<event>\b(?:published|publication|founded|written"
    r"|erschien\w*|veröffentlicht|gegründet|publié|paru|fondé)e?\b)",
    re.IGNORECASE,
)
CUE_AFTER = re.compile(
    r"(?:\s+(?:in|zu|im)(?: [A-ZÄÖÜ][\w.-]+){1,3})?\s+(?:(geboren|zur Welt)|(?:ge|ver)storben)"
)
OTHER_TOPIC = re.compile(
    r"[;)]|\b(?:and|but|und|et|mais|aber|after|before|nach|après|since|seit)\b|, (?:s?he|sie|er|il|elle)\b"
)
DASH = re.compile(r"\s?[-–—‑]{1,2}\s?")
UNTIL = re.compile(r" (?:to|until|bis|à|au) ")
BETWEEN = re.compile(r"(?i)(?:between|zwischen|entre) $")
OPEN_END = re.compile(r"\s?[-–—]\s?(?:$|[)|,;.?:]|present|heute|\d\d\))")
SHORTEST_LIFE = 12
FULL_NAME_BEFORE = re.compile(r"[A-ZÀ-Ý]\w+,? [A-ZÀ-Ý][a-zà-ÿ]+[*_]* \($")
LIFE_SPAN_BEFORE = re.compile(r"(?:[(|,:;–—-]|^|[A-ZÀ-Ý]\w+)[\s*_]*$")
NO_LIFE_SPAN = re.compile(
    r"(?i)\b(?:pp?|S|pages?|Seiten?|vol|Bd|active|Wirkungs\w+|Jahren?|war|Krieg\w*)\W*$"
)


class Date(NamedTuple):
    value: str
    """"1908", "1908-05" or "1908-05-23"."""
    start: int
    end: int
    role: str = ""
    """"birth", "death", "event" (published, founded), or "" for any other year."""
    spanning: bool = False
    """Whether only a dash gives the role, as in "1908–1942"."""
    death: str = ""
    """The other end, if this is a whole life span. The role is then "birth"."""


def find_dates(text: str) -> list[Date]:
    """The dates of one sentence or field."""
    dates = [Date(_value(match), *match.span()) for match in DATE.finditer(text)]
    for place, date in enumerate(dates):
        earlier = dates[place - 1] if place else None
        later = dates[place + 1] if place + 1 < len(dates) else None
        dates[place] = _with_role(text, date, earlier, later)
    return dates


def with_spans_joined(text: str, dates: list[Date]) -> list[Date]:
    """ "1906–1999" as one value, which is how a reader sees it."""
    joined: list[Date] = []
    for date in dates:
        last = joined[-1] if joined else None
        if (
            last
            and (last.role, date.role) == ("birth", "death")
            and DASH.fullmatch(text, last.end, date.start)
        ):
            joined[-1] = last._replace(end=date.end, death=date.value)
        else:
            joined.append(date)
    return joined


def role_named(text: str) -> str:
    """What a heading such as "Date of birth" says about the dates under it."""
    roles = {str(cue.lastgroup) for cue in CUE.finditer(text)}
    roles = roles - {"life"} or roles
    return roles.pop() if len(roles) == 1 else ""


def agrees(date: str, held: set[str] | frozenset[str]) -> bool:
    """Whether one of the held dates says at least as much: 1908-05-23 bears out 1908, but not the reverse."""
    return any(other.startswith(date) for other in held)


def _value(match: re.Match[str]) -> str:
    if match["iso"] or match["year"]:
        return match["iso"] or match["year"]
    *numbers, year = map(int, re.findall(r"\d+", match[0]))
    if match["worded"]:
        words = map(fold, re.findall(r"[^\W\d]+", match[0]))
        numbers.append(next((MONTH_NUMBERS[word] for word in words if word in MONTH_NUMBERS), 0))
    elif numbers[1] > 12:
        numbers.reverse()  # 5/23/1908
    return "-".join([str(year), *(f"{number:02}" for number in reversed(numbers))])


def _with_role(text: str, date: Date, earlier: Date | None, later: Date | None) -> Date:
    before = text[max(earlier.end if earlier else 0, date.start - 100) : date.start]
    if earlier and _is_a_span(text, earlier, date):
        return date._replace(role="death" if earlier.role == "birth" else "", spanning=earlier.spanning)
    cue = _cue(before + text[date.start], text[date.end : date.end + 60])
    if later and _is_a_span(text, date, later):
        return _as_start_of_span(text, date, later, before, cue)
    if not cue and OPEN_END.match(text, date.end):
        return date._replace(role="birth", spanning=True)
    if not cue and re.search(r"(?:^|[(|?] ?)[-–]$", before):
        return date._replace(role="death", spanning=True)
    return date._replace(role=cue if cue != "life" else "")


def _is_a_span(text: str, first: Date, second: Date) -> bool:
    if BETWEEN.search(text, max(0, first.start - 10), first.start):
        return text[first.end : second.start] in (" and ", " und ", " et ")
    return any(link.fullmatch(text, first.end, second.start) for link in (DASH, UNTIL))


def _as_start_of_span(text: str, date: Date, later: Date, before: str, cue: str) -> Date:
    """A life, unless it is a stay somewhere, a few years without a name before them, or a subtraction."""
    if text.startswith(" =", later.end):
        return date
    is_long = abs(int(later.value[:4]) - int(date.value[:4])) >= SHORTEST_LIFE
    is_lived = cue == "life" or text.startswith((" lebte", " gelebt"), later.end)
    is_a_stay = re.search(r"\b(?:in|à) \w", before) or text.startswith((" in ", " à "), later.end)
    if cue in ("birth", "death") or (is_lived and is_long and not is_a_stay):
        return date._replace(role="birth")
    is_set_apart = LIFE_SPAN_BEFORE.search(before) and not NO_LIFE_SPAN.search(before)
    if (
        is_set_apart
        and not before.endswith(("From ", "Von ", "De ", "Between "))
        and (is_long or FULL_NAME_BEFORE.search(before))
    ):
        return date._replace(role="birth", spanning=True)
    return date


def _cue(before: str, after: str) -> str:
    if following := CUE_AFTER.match(after):
        return "birth" if following[1] else "death"
    cues = list(CUE.finditer(before))
    if not cues or OTHER_TOPIC.search(before, cues[-1].end()):
        return ""
    if cues[-1].lastgroup == "life" and len(cues) > 1 and cues[-1].start() - cues[-2].end() < 3:
        return str(cues[-2].lastgroup)  # "birth dates"
    return str(cues[-1].lastgroup)
