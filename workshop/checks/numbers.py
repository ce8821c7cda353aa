"""Numbers: a computed one that is miscopied, and a count or an age that the results contradict."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from workshop.checks.claims import Reading
from workshop.checks.evidence import Evidence, Held
from workshop.checks.verdicts import Verdict
from workshop.transcript import Message, last_question, parsed, persons_words, results

NUMBER = re.compile(r"(?<![\w.,/-])-?\d+(?:[.,'’\u202f\u00a0]\d+| \d{3}\b)*(?![\w/]|-\d)")
SCALED = re.compile(r"(?i) ?(?:%|per ?cent|Prozent|thousand|tausend|[mb]illi|Mio|Mrd|[×x*] ?10)")
LIST_NUMBER = re.compile(r"(?m)(?:^[ *#]*(?=\d+[.)] )|\[)(\d{1,2})[.)\]]")
SMALL = re.compile(r"(?<![\w.,:/°º#–-])(?<!\[)(?<!\d, )[1-9]\d?(?![\w%°º/]|[.,:–-]\w|\.\s+(?:Jh|Jahrh))")
FEWEST_DIGITS = 4
MOST_DIGITS = 400


def miscopied(answer: str, messages: Sequence[Message]) -> Iterator[tuple[int, int, Verdict]]:
    """Numbers that stand in for a tool's, in an answer that nowhere has that number right."""
    returned = list(results(messages[last_question(messages) :]))
    computed = {value: result.tool for result in returned if (value := _lone_number(result.content))}
    if not computed:
        return
    from rapidfuzz.distance import OSA

    others = " ".join([*persons_words(messages), *(result.content for result in results(messages))])
    known = {value for written in NUMBER.findall(others) for value in _readings(written)}
    labels = {found.start(1) for found in LIST_NUMBER.finditer(answer)}
    written = [
        found
        for found in NUMBER.finditer(answer)
        if found.start() not in labels and not SCALED.match(answer, found.end())
    ]
    new = [found for found in written if known.isdisjoint(_readings(found[0]))]
    for value, tool in computed.items():
        if any(_rounds_to(value, reading) for found in written for reading in _readings(found[0])):
            continue
        for found in new:
            digits = _digits(found[0])
            is_near = len(digits) >= FEWEST_DIGITS and OSA.distance(digits, _digits(f"{value:f}")) <= 1
            if is_near or len(new) == len(returned) == 1:  # nothing else could be the result
                yield *found.span(), Verdict("MISMATCH", f"is not what {tool or 'the tool'} gave: {value:f}")


def contradicted(answer: Reading, evidence: Evidence) -> Iterator[tuple[int, int, Verdict]]:
    """Numbers below 100 that no result has, and that are neither a count of results nor someone's age."""
    labels = {found.start(1) for found in LIST_NUMBER.finditer(answer.plain)}
    written = [found for found in SMALL.finditer(answer.plain) if found.start() not in labels]
    if not written or not evidence.named:
        return
    spoken_of = {held for mention in answer.mentions for held in mention.bearers}
    counts = (
        evidence.counts
        | {len(mention.bearers) for mention in answer.mentions}
        | {len(labels), len(spoken_of)}
    )
    counts |= {sum(held.is_person == sort for held in spoken_of) for sort in (True, False)}
    years = [one.year for one in answer.dates if one.year]
    ages = {age for held in spoken_of or evidence.named for age in _ages(held, years)}
    known = counts | ages | set(map(int, re.findall(r"(?<!\d)\d\d?(?!\d)", evidence.text)))
    for found in written:
        if int(found[0]) not in known:
            yield *found.span(), Verdict("UNSUPPORTED", "is in no result, nor a count or an age that follows")


def _ages(held: Held, years: list[int]) -> set[int]:
    """At death or today, and in any other year that the answer names."""
    life = dict(held.dates)
    if not (birth := life.get("birth")):
        return set()
    end = life["death"][:3] if "death" in life else date.today().timetuple()[:3]
    span = end[0] - birth.year
    ages = {span - (end[1:] < birth[1:3])} if birth.day and end[2] else {span, span - 1}
    return ages | {year - birth.year - early for year in years if year != end[0] for early in (0, 1)}


def _lone_number(content: str) -> Decimal | None:
    """The number in a result such as `62738` or `{"result": 62738.0}`."""
    value = parsed(content)
    if isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    text = str(value).removesuffix(".0")
    return Decimal(text) if re.fullmatch(rf"-?[1-9]\d{{0,{MOST_DIGITS}}}(?:\.\d+)?|-?0\.\d+", text) else None


def _digits(written: str) -> str:
    return re.sub(r"\D", "", written)


def _readings(written: str) -> list[Decimal]:
    """1,234 is 1234 in English and 1.234 in German. The sign is left out, because words may carry it."""
    text = re.sub(r"[^\d.,]", "", written)
    spellings = [text, text.translate(str.maketrans(".,", ",."))]
    valid = [text for text in spellings if re.fullmatch(r"(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?", text)]
    return [Decimal(text.replace(",", "")) for text in valid]


def _rounds_to(value: Decimal, reading: Decimal) -> bool:
    """62738 may be given as 62740, and 2.71828 as 2.718 or, cut off, as 2.7182."""
    whole, point, decimals = f"{reading:f}".partition(".")
    places = len(decimals) if point else len(whole.rstrip("0")) - len(whole)
    gap, step = abs(value.copy_abs() - reading), Decimal(1).scaleb(-places)
    return gap < step if point else gap <= min(step / 2, max(value.copy_abs() / 10, Decimal("0.5")))
