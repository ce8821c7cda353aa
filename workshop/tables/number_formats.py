"""How Excel shows a number or a date, given the code of its format, such as `000000` or `dd.mm.yyyy`."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from workshop.tables.sheet import shown

TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^]]*]|general|am/pm|y+|m+|d+|h+|s+|.')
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


def formatted(number: float, code: str, from_1904: bool, exact: bool) -> str:
    """With `exact`, a date is written `1819-07-19`, and a format that only rounds or groups is ignored."""
    sections = _sections(code)
    if any(re.match(r"(?i)[ymdhs]|\[[hms]+]", token) for token in sections[0]):
        return _date(number, sections[0], from_1904, exact)
    general = typed(number) if number % 1 == 0 else f"{number:.15g}"
    if exact and re.fullmatch(r"[#,]*0?(\.[0#]*)?", code):
        return shown(general, typed(number))
    section = 1 if number < 0 else 2 if number == 0 else 0
    has_own_section = section < len(sections) and "@" not in sections[section]
    text = _number(abs(number), sections[section if has_own_section else 0], general.lstrip("-"))
    text = f"-{text}" if number < 0 and not has_own_section else text
    if re.search(r"\[[<>=]|[0#][eE][+-]|[?#]/", code) or not text:  # conditions, exponents and fractions
        text = general
    is_padded = exact and re.fullmatch("0+", code) and number % 1 == 0
    return shown(text, typed(number).zfill(len(code)) if is_padded else typed(number))


def formatted_text(text: str, code: str) -> str:
    """A format can put words around a text: `"Ms. "@`."""
    for section in _sections(code):
        if "@" in section and any(_literal(token).strip() for token in section if token != "@"):
            return shown("".join(text if token == "@" else _literal(token) for token in section), text)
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


def _number(number: float, tokens: list[str], general: str) -> str:
    places = [place for place, token in enumerate(tokens) if token in DIGITS]
    parts = [general if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if not places:
        return "".join(parts).strip()
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = [place for place in places if place < point], [place for place in places if place > point]
    value = Decimal(f"{number:.15g}") * 100 ** tokens.count("%") / 1000 ** _commas_after(tokens, places[-1])
    value = value.quantize(Decimal(10) ** -len(after), ROUND_HALF_UP, Context(prec=999))
    whole, _, fraction = f"{value:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    fraction = fraction.rstrip("0").ljust(tokens[point:].count("0"), "0")
    if "," in tokens[places[0] : min(point, places[-1])]:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    parts = ["" if token in (*DIGITS, ",") else part for token, part in zip(tokens, parts, strict=True)]
    for place, digit in zip(after, fraction, strict=False):
        parts[place] = digit
    for place in reversed(before[1:]):
        whole, parts[place] = whole[:-1], whole[-1:]
    if not fraction and "." in tokens:
        parts[point] = ""
    first = before[0] if before else point
    parts[first] = whole + parts[first]
    return "".join(parts).strip()


def _commas_after(tokens: list[str], place: int) -> int:
    """Each comma after the last digit stands for a thousand."""
    rest = "".join(tokens[place + 1 :])
    return len(rest) - len(rest.lstrip(","))


def _date(days: float, tokens: list[str], from_1904: bool, exact: bool) -> str:
    """As shown, unless that hides the century or depends on the computer's language."""
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if 0 < days < 60 else 30)
    try:
        span = timedelta(milliseconds=round(days * 86_400_000))
        moment = start + span
    except OverflowError:
        return typed(days)
    codes = [token.lower() for token in tokens]
    if any(re.match(r"\[[hms]+]", code) for code in codes):
        minutes, seconds = divmod(round(span.total_seconds()), 60)
        return shown(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", typed(span))
    value = typed(moment.time() if 0 <= days < 1 else moment)
    letters = {code[0] for code in codes if code != "am/pm"}
    has_words = re.search("mmm|ddd|am/pm", "".join(codes))
    if not has_words and ("y" not in letters or ("yyyy" in codes and not exact)):
        return shown("".join(_date_part(moment, tokens, place) for place in range(len(tokens))), value)
    if letters & {"h", "s"}:
        return value
    length = 10 if "d" in letters or "y" not in letters else 7 if "m" in letters else 4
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
