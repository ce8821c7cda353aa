"""How Excel shows a number or a date, given the code of its format, such as `000000` or `dd.mm.yyyy`."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import takewhile

from workshop.tables.sheet import shown, stored

TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^]]*]|general|am/pm|y+|m+|d+|h+|s+|.')
NOT_APPLIED = re.compile(r"\[[<>=]|[0#][eE][+-]|[?#]/")
"""A format with a condition, an exponent or a fraction is ignored."""
ONLY_ROUNDS = re.compile(r"[#,]*0?(\.[0#]*)?")
DIGITS = ("0", "#", "?")
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 20: "h:mm", 21: "h:mm:ss"}
BUILT_IN |= {14: "yyyy-mm-dd", 15: "yyyy-mm-dd", 16: "yyyy-mm-dd", 17: "yyyy-mm", 22: "yyyy-mm-dd hh:mm"}
BUILT_IN |= {18: "h:mm", 19: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss"}
"""The formats that a file gives only by number. Their dates look different on each computer."""


def typed(value: float | datetime | time | timedelta) -> str:
    """The value as someone would type it."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def true_or_false(value: bool) -> str:
    return shown(str(value).upper(), str(value))


@lru_cache(10_000)
def formatted(number: float, code: str, from_1904: bool, exact: bool) -> str:
    """With `exact`, a date is written `1819-07-19`, and a plain number is neither rounded nor grouped."""
    if units := _units(code):
        try:
            return _date(number, code, units, from_1904, exact)
        except OverflowError:  # beyond the year 9999
            return typed(number)
    text = typed(number) if number % 1 == 0 else f"{number:.15g}"
    if exact and ONLY_ROUNDS.fullmatch(code):
        whole, point, fraction = text.partition(".")
        if point:  # the shelfmark 3.10 is not 3.1
            text = f"{whole}.{fraction.ljust(code.partition('.')[2].count('0'), '0')}"
    elif not NOT_APPLIED.search(code):
        text = _signed(number, _sections(code), text.lstrip("-")) or text
    is_padded = exact and number % 1 == 0 and set(code) == {"0"}
    return shown(text, typed(number).zfill(len(code)) if is_padded else typed(number))


def formatted_text(text: str, code: str) -> str:
    """A format can put words around a text: `"Ms. "@`."""
    for section in _sections(code):
        if "@" in section and any(_literal(token).strip() for token in section if token != "@"):
            return shown(
                "".join(text if token == "@" else _literal(token) for token in section), stored(text)
            )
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
    """What a token shows that is no digit. Colours and padding show nothing, and `[$€-407]` shows `€`."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _signed(number: float, sections: list[list[str]], general: str) -> str:
    section = 1 if number < 0 else 2 if number == 0 else 0
    if section < len(sections) and "@" not in sections[section]:
        return _number(abs(number), sections[section], general)
    return ("-" if number < 0 else "") + _number(abs(number), sections[0], general)


def _number(number: float, tokens: list[str], general: str) -> str:
    """Each token gets its text. The digits go outward from the point, and the first token gets the rest."""
    parts = [general if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if places := [place for place, token in enumerate(tokens) if token in DIGITS]:
        point = tokens.index(".") if "." in tokens else len(tokens)
        whole, fraction = _digits(number, tokens, places, point)
        parts = [
            "" if token in (*DIGITS, ",", ".") else part for token, part in zip(tokens, parts, strict=True)
        ]
        first, *others = [place for place in places if place < point] or [point]
        for place in reversed(others):
            whole, parts[place] = whole[:-1], whole[-1:]
        parts[first] = whole
        if fraction:
            parts[point] += f".{fraction}"
    return "".join(parts).strip()


def _digits(number: float, tokens: list[str], places: list[int], point: int) -> tuple[str, str]:
    """Before and after the point. A comma between digits groups them, and one after them means thousands."""
    thousands = len(list(takewhile(lambda token: token == ",", tokens[places[-1] + 1 :])))
    value = Decimal(f"{number:.15g}") * 100 ** tokens.count("%") / 1000**thousands
    step = Decimal(10) ** -sum(place > point for place in places)
    whole, _, fraction = f"{value.quantize(step, ROUND_HALF_UP, Context(prec=999)):f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    if "," in tokens[places[0] : min(point, places[-1])]:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    return whole, fraction.rstrip("0").ljust(tokens[point:].count("0"), "0")


@lru_cache(1000)
def _units(code: str) -> str:
    """The parts of a date or time that a format shows, such as `dd mm yyyy`. Empty for a number."""
    tokens = [token.lower() for token in _sections(code)[0]]
    return " ".join(token for token in tokens if re.match(r"[ymdhs]|\[[hms]+]|am/pm", token))


def _date(days: float, code: str, units: str, from_1904: bool, exact: bool) -> str:
    """As shown, unless that hides the century or depends on the computer's language."""
    span = timedelta(milliseconds=round(days * 86_400_000))
    if "[" in units:  # a duration
        minutes, seconds = divmod(round(span.total_seconds()), 60)
        return shown(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", typed(span))
    moment = span + (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if 0 < days < 60 else 30))
    value = typed(moment.time() if 0 <= days < 1 else moment)
    is_clear = "y" not in units or ("yyyy" in units and not exact)
    if is_clear and not re.search("mmm|ddd|am/pm", units):
        tokens = _sections(code)[0]
        return shown("".join(_date_part(moment, tokens, place) for place in range(len(tokens))), value)
    if "h" in units:
        return value
    length = 10 if "d" in units or "y" not in units else 7 if "m" in units else 4
    return shown(moment.date().isoformat()[:length], value)


def _date_part(moment: datetime, tokens: list[str], place: int) -> str:
    """`mm` is the minute after an hour or before a second, and else the month."""
    letters = [token[0].lower() for token in tokens]
    is_minute = "h" in letters[max(place - 2, 0) : place] or "s" in letters[place : place + 3]
    values = {"y": moment.year, "m": moment.minute if is_minute else moment.month, "d": moment.day}
    values |= {"h": moment.hour, "s": moment.second}
    if letters[place] not in values:
        return _literal(tokens[place])
    return str(values[letters[place]]).zfill(len(tokens[place]))
