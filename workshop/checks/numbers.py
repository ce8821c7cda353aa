"""Numbers: a computed one that is miscopied, and a count or an age that the results do not support."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from rapidfuzz.distance import OSA

from workshop.checks.claims import Prose
from workshop.checks.evidence import Evidence, Retrieved
from workshop.records.words import Span
from workshop.transcript import Message, current_calls, parsed, persons_words, results

NUMBER = re.compile(r"(?<![\w.,/-])-?\d+(?:[.,'’\u202f\u00a0]\d+| \d{3}\b)*(?![\w/]|-\d)")
SCALED = re.compile(r"(?i) ?(?:%|per ?cent|Prozent|thousand|tausend|[mb]illi|Mio|Mrd|[×x*] ?10)")
ROW_NUMBER = re.compile(r"(?m)(?:^[ *#|(]*(?=\d+\W*[.):|])|\[)(\d+)")
SMALL = re.compile(r"(?<![\w.,:/°º#–-])(?<!\[)(?<!\d, )[1-9]\d?(?![\w%°º/]|[.,:–-]\w|\.\s+(?:Jh|Jahrh))")
ISO_DAY = re.compile(r"(?<=\d{4})-\d\d-\d\d")
FEWEST_DIGITS = 4
MOST_DIGITS = 400


def miscopied_results(answer: str, messages: Sequence[Message]) -> Iterator[tuple[Span, str]]:
    """Each number that takes the place of a tool's result, with the reason for its marker."""
    returned = [call for call in current_calls(messages) if not call.failed]
    computed = {value: call.tool for call in returned if (value := _lone_number(call.content))}
    if not computed:
        return
    others = " ".join([*persons_words(messages), *(result.content for result in results(messages))])
    known = {value for written in NUMBER.findall(others) for value in _readings(written)}
    written = [one for one in _without_row_numbers(NUMBER, answer) if not SCALED.match(answer, one.end())]
    new = [found for found in written if known.isdisjoint(_readings(found[0]))]
    for value, tool in computed.items():
        if any(_rounds_to(value, reading) for found in written for reading in _readings(found[0])):
            continue
        for found in new:
            digits, right = re.sub(r"\D", "", found[0]), re.sub(r"\D", "", f"{value:f}")
            is_near = len(digits) >= FEWEST_DIGITS and OSA.distance(digits, right) <= 1
            if is_near or len(new) == len(returned) == 1:  # nothing else could be the result
                yield Span(*found.span()), f"is not what {tool or 'the tool'} gave: {value:f}"


def unsupported_counts(answer: Prose, evidence: Evidence) -> Iterator[Span]:
    """Numbers below 100 that no result has, and that are neither a count of results nor someone's age."""
    named = [one for one in evidence.records if one.record.name]
    written = _without_row_numbers(SMALL, answer.rest)
    if not written or not named:
        return
    mentioned = {one for mention in answer.mentions for one in mention.records}
    known = set(map(int, re.findall(r"(?<!\d)0*(\d\d?)(?!\d)", ISO_DAY.sub("", evidence.text))))
    known |= _counts(answer, evidence, mentioned)
    years = [one.year for one in answer.dates if one.year]
    known.update(*(_ages(one, years) for one in mentioned or named))
    counted = 0
    for found in written:
        if int(found[0]) == counted + 1:  # 1, 2, 3 are a numbering, however it is laid out
            counted += 1
        elif int(found[0]) not in known:
            yield Span(*found.span())


def _without_row_numbers(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    row_numbers = {found.start(1) for found in ROW_NUMBER.finditer(text)}
    return [found for found in pattern.finditer(text) if found.start() not in row_numbers]


def _counts(answer: Prose, evidence: Evidence, mentioned: set[Retrieved]) -> set[int]:
    """What can be counted: a result's rows, a record's relatives, the answer's people or items."""
    links = [link for one in evidence.records for link in one.linked_from]
    tally: Counter[object] = Counter([*links, *(link[:2] for link in links)])
    tally.update((one, field) for one in evidence.records for field, _ in one.facts)
    tally.update(one.is_person for one in mentioned)
    namesakes = [len(one.records) for one in answer.mentions]
    items = len(ROW_NUMBER.findall(answer.rest))
    return {*evidence.row_counts, *tally.values(), len(mentioned), *namesakes, items}


def _ages(retrieved: Retrieved, years: list[int]) -> set[int]:
    """The age of a person or body at its end or today, and in each of the years."""
    dates = dict(retrieved.dates)
    first, last = dates.get("birth") or dates.get("founded"), dates.get("death") or dates.get("dissolved")
    if not first:
        return set()
    end = last[:3] if last else date.today().timetuple()[:3]
    ages = {other - first.year - early for other in years if other != end[0] for early in (0, 1)}
    span = end[0] - first.year
    if first.day and end[2]:
        return ages | {span - 1 if end[1:] < first[1:3] else span}
    return ages | {span, span - 1}


def _lone_number(content: str) -> Decimal | None:
    """The number in a result such as `62738` or `{"result": 62738.0}`."""
    value = parsed(content)
    if isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    text = str(value).removesuffix(".0")
    return Decimal(text) if re.fullmatch(rf"-?[1-9]\d{{0,{MOST_DIGITS}}}(?:\.\d+)?|-?0\.\d+", text) else None


def _readings(written: str) -> list[Decimal]:
    """What a number may mean, without its sign: 1,234 is 1234 in English and 1.234 in German."""
    text = re.sub(r"[^\d.,]", "", written)
    spellings = [text, text.translate(str.maketrans(".,", ",."))]
    valid = [text for text in spellings if re.fullmatch(r"(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?", text)]
    return [Decimal(text.replace(",", "")) for text in valid]


def _rounds_to(value: Decimal, reading: Decimal) -> bool:
    """Whether the reading is the value, rounded or cut off: 62740 for 62738, 2.7182 for 2.71828."""
    whole, point, decimals = f"{reading:f}".partition(".")
    places = len(decimals) if point else len(whole.rstrip("0")) - len(whole)
    gap, step = abs(value.copy_abs() - reading), Decimal(1).scaleb(-places)
    return gap < step if point else gap <= min(step / 2, max(value.copy_abs() / 10, Decimal("0.5")))
