"""How Excel shows a number or a date, given the code of its format, such as `000000` or `dd.mm.yyyy`."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache

from workshop.tables.table import shown, stored

TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^]]*]|general|am/pm|y+|m+|d+|h+|s+|.')
IGNORED = re.compile(r"\[[<>=]|[0#][eE][+-]|[?#]/")  # a format with a condition, an exponent or a fraction
ONLY_ROUNDS = re.compile(r"[#,]*0?(\.[0#]*)?")
DIGITS = ("0", "#", "?")
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 20: "h:mm", 21: "h:mm:ss"}
BUILT_IN |= {14: "yyyy-mm-dd", 15: "yyyy-mm-dd", 16: "yyyy-mm-dd", 17: "yyyy-mm", 22: "yyyy-mm-dd hh:mm"}
BUILT_IN |= {18: "h:mm", 19: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss"}
"""The formats that a file gives only by number. Their dates look different on each computer."""


def unformatted(value: float | datetime | time) -> str:
    """The value as someone would type it: `3` and not `3.0`, and a day without `00:00:00`."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def true_or_false(value: bool) -> str:
    """A cell that shows TRUE or FALSE."""
    return shown(str(value).upper(), str(value))


@lru_cache(10_000)
def formatted(number: float, code: str, from_1904: bool, exact: bool) -> str:
    """What the cell shows. With `exact`, a date is `1819-07-19`, and a plain number keeps all its digits."""
    sections, value = _sections(code), unformatted(number)
    if _date_units(code):
        try:
            return _date(number, code, from_1904, exact)
        except OverflowError:  # beyond the year 9999
            return value
    text = value if number % 1 == 0 else f"{number:.15g}"
    if exact and ONLY_ROUNDS.fullmatch(code):
        whole, point, fraction = text.partition(".")
        if point:  # the shelfmark 3.10 is not 3.1
            text = f"{whole}.{fraction.ljust(code.partition('.')[2].count('0'), '0')}"
    elif not IGNORED.search(code):
        index = 0  # the sections are for a positive number, a negative one and zero
        if number <= 0:
            index = 1 if number < 0 else 2
        has_own_section = index < len(sections) and "@" not in sections[index]
        tokens = sections[index] if has_own_section else sections[0]
        sign = "-" if number < 0 and not has_own_section else ""
        text = sign + _number(abs(number), tokens, text.lstrip("-")) or text
    is_padded = exact and number % 1 == 0 and set(code) == {"0"}
    return shown(text, value.zfill(len(code)) if is_padded else value)


def formatted_text(text: str, code: str) -> str:
    """The text with the words that a format such as `"Ms. "@` puts around it."""
    for tokens in _sections(code):
        if "@" in tokens and any(_literal(token).strip() for token in tokens if token != "@"):
            return shown("".join(text if token == "@" else _literal(token) for token in tokens), stored(text))
    return text


@lru_cache(1000)
def _sections(code: str) -> list[list[str]]:
    """The tokens for a positive number, and perhaps for a negative one, for zero and for text."""
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    """The fixed text that a token shows. Colours and padding show nothing, and `[$€-407]` shows `€`."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _number(number: float, tokens: list[str], general: str) -> str:
    """The number, with its digits in the places of `0`, `#` and `?`. The first of them gets what is left."""
    parts = [general if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if any(token in DIGITS for token in tokens):
        marks = {place: token for place, token in enumerate(tokens) if token in (*DIGITS, ",", ".")}
        whole, fraction = _digits(number, "".join(marks.values()), tokens.count("%"))
        parts = ["" if place in marks else part for place, part in enumerate(parts)]
        point = tokens.index(".") if "." in tokens else len(tokens)
        first, *others = [place for place in range(point) if tokens[place] in DIGITS] or [point]
        for place in reversed(others):
            whole, parts[place] = whole[:-1], whole[-1:]
        parts[first] = whole
        if fraction:
            parts[point] += f".{fraction}"
    return "".join(parts).strip()


def _digits(number: float, pattern: str, percent_signs: int) -> tuple[str, str]:
    """The digits before and after the point, for a pattern like `#,##0.00`. A last comma means thousands."""
    before, _, after = pattern.rstrip(",").partition(".")
    value = Decimal(f"{number:.15g}") * 100**percent_signs / 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, fraction = f"{value:.{len(after)}f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    if "," in before.strip(","):
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    return whole, fraction.rstrip("0").ljust(after.count("0"), "0")


@lru_cache(1000)
def _date_units(code: str) -> str:
    """The parts of a date or time that a format shows, such as `dd mm yyyy`. Empty for a number."""
    tokens = [token.lower() for token in _sections(code)[0]]
    return " ".join(token for token in tokens if re.match(r"[ymdhs]|\[[hms]+]|am/pm", token))


def _date(days: float, code: str, from_1904: bool, exact: bool) -> str:
    """The date as shown, unless that hides the century or depends on the computer's language."""
    span, units = timedelta(milliseconds=round(days * 86_400_000)), _date_units(code)
    if "[" in units:  # a duration
        minutes, seconds = divmod(round(span.total_seconds()), 60)
        return shown(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", str(span))
    moment = span + (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if 0 < days < 60 else 30))
    value = unformatted(moment.time() if 0 <= days < 1 else moment)
    is_clear = "y" not in units or ("yyyy" in units and not exact)
    if is_clear and not re.search("mmm|ddd|am/pm", units):
        tokens = _sections(code)[0]
        return shown("".join(_date_part(moment, tokens, place) for place in range(len(tokens))), value)
    if "h" in units:
        return value
    day = moment.date().isoformat()
    if "d" in units or "y" not in units:
        return shown(day, value)
    return shown(day[:7] if "m" in units else day[:4], value)  # the month, or only the year


def _date_part(moment: datetime, tokens: list[str], place: int) -> str:
    """What one token shows. `mm` is the minute after an hour or before a second, and else the month."""
    letters = [token[0].lower() for token in tokens]
    is_minute = "h" in letters[max(place - 2, 0) : place] or "s" in letters[place : place + 3]
    values = {"y": moment.year, "m": moment.minute if is_minute else moment.month, "d": moment.day}
    values |= {"h": moment.hour, "s": moment.second}
    if letters[place] not in values:
        return _literal(tokens[place])
    return str(values[letters[place]]).zfill(len(tokens[place]))
