"""A model's answer, with what the records say that each of its values is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workshop.checks.markers import marker_lines, review_answer
from workshop.display import escaped, in_notebook, markdown_html, show
from workshop.records.identifiers import short_name
from workshop.records.languages import Wording
from workshop.records.record import IDENTIFIERS
from workshop.transcript import Message

if TYPE_CHECKING:
    from workshop.checks.evidence import Retrieved, Source
    from workshop.checks.review import AnswerReview

NOT_CHECKED = (
    "A label tells what the record says that a value is. Not checked: whether the sentence says the same, "
    "anything without a label or marker, and whether the records are right."
)
NO_LABELS = "Not checked: anything without a marker."
# Styles are inline and see-through, so that they suit light and dark themes. Without them the words remain.
MARKED = "background:rgba(220,60,40,.22);color:inherit;border-bottom:2px dashed #e0452e"
LABELLED = "background:rgba(128,128,128,.15);color:inherit;border-bottom:2px dotted #888"
OPEN, CLOSE = "ǀ", "ǁ"
"""Two rare letters carry a highlight through the Markdown parser, which would treat signs as punctuation."""
MOST_RECORDS = 3


class Highlight(NamedTuple):
    start: int
    end: int
    label: str
    """`Frisch, Max: born`, after the marker if there is one."""
    is_marked: bool


def show_marked(answer: str, messages: Sequence[Message], author: str = "") -> None:
    """Show an answer with its labels and markers. `answer` has no marker lines; `messages` come before it."""
    review = review_answer(answer, messages)
    heading = f"The model's own words ({author}):" if author else "The model's own words:"
    parts = heading, review.answer.text, _highlights(review), marker_lines(review), _records(review)
    show(_as_html(*parts) if in_notebook() else "", _as_text(*parts))


def _highlights(review: AnswerReview) -> list[Highlight]:
    """The values to highlight, in order. Of a copied title with a year in it, only the year is."""
    names = Counter(one.record.name for one in review.evidence.records)
    highlights: list[Highlight] = []
    for value, marker, _, sources in review.in_answer:
        start, end = value.start, value.end
        label = "; ".join(filter(None, [marker.lower(), *_labels(sources, names)]))
        if label and highlights and start < highlights[-1].end and not highlights[-1].is_marked:
            highlights.pop()
        if label and not (highlights and start < highlights[-1].end):
            highlights.append(Highlight(start, end, label, bool(marker)))
    return highlights


def _labels(sources: Sequence[Source], names: Counter[str]) -> list[str]:
    """A label for each record that has the value. Namesakes get their years, or else their GND numbers."""
    fields: dict[Retrieved, dict[str, None]] = {}
    for retrieved, field, role in sources:
        fields.setdefault(retrieved, {})[_field_name(field, role)] = None
    labels = []
    for retrieved, its_fields in list(fields.items())[:MOST_RECORDS]:
        record = retrieved.record
        name, detail = record.name, record.life or record.gnd
        name += f" ({detail})" if detail and names[name] > 1 else ""
        labels.append(
            f"{name}: {', '.join(its_fields)}"
            if record.name
            else "in a result, which does not say whose it is"
        )
    more = [f"and {len(fields) - MOST_RECORDS} more"] if len(fields) > MOST_RECORDS else []
    return [" ".join(label.split()) for label in dict.fromkeys(labels + more)]


def _field_name(field: str, role: str) -> str:
    name = Wording().value(role) if role else Wording().field(field)
    return name if field in IDENTIFIERS or name[:2].isupper() else name[:1].lower() + name[1:]


def _records(review: AnswerReview) -> list[str]:
    """A line for each record that the answer names or takes values from, with where it came from."""
    used = [source.retrieved for verdict in review.in_answer for source in verdict.sources]
    used += [mention.records[0] for mention in review.answer.mentions if len(mention.records) == 1]
    lines = []
    for retrieved in dict.fromkeys(used):
        text = retrieved.record.description[:120]
        nameless = f"a result that reads “{text}”" if text else "a result without a name"
        heading = retrieved.record.label if retrieved.record.name else nameless
        numbers = [
            f"{short_name(kind)} {value}" for kind in IDENTIFIERS for value in retrieved.identifiers_of(kind)
        ]
        line = " | ".join([heading, *numbers, f"from {'; '.join(retrieved.origins)}"])
        lines.append(" ".join(line.split()))
    return lines


def _as_text(
    heading: str, answer: str, highlights: list[Highlight], lines: list[str], records: list[str]
) -> str:
    """For a terminal: the answer as it is, so that it can be copied, and the labels under it."""
    values = dict.fromkeys(f"- {answer[one.start : one.end]} [{one.label}]" for one in highlights)
    blocks = [[heading, answer], lines]
    if values:
        blocks.append(["Values:", *values])
    if records:
        blocks.append(["Records:", *(f"- {record}" for record in records)])
    return "\n\n".join("\n".join(block) for block in [*blocks, [_what_is_not_checked(highlights)]] if block)


def _as_html(
    heading: str, answer: str, highlights: list[Highlight], lines: list[str], records: list[str]
) -> str:
    parts = [f"<p><em>{escaped(heading)}</em></p>", _highlighted(answer, highlights), _list("Markers", lines)]
    if records:
        parts += ["<p>Records:</p>", _list("Records", records)]
    return "".join([*parts, f"<p><em>{_what_is_not_checked(highlights)}</em></p>"])


def _what_is_not_checked(highlights: list[Highlight]) -> str:
    return NOT_CHECKED if highlights else NO_LABELS


def _list(name: str, lines: list[str]) -> str:
    items = "".join(f"<li>{escaped(line)}</li>" for line in lines)
    return f'<ul aria-label="{name}">{items}</ul>' if lines else ""


def _highlighted(answer: str, highlights: list[Highlight]) -> str:
    """The answer as HTML, with each highlight marked and labelled."""
    answer = answer.replace(OPEN, "∣").replace(CLOSE, "‖")
    for number, (start, end, *_) in reversed(list(enumerate(highlights))):
        answer = f"{answer[:start]}{OPEN}{number}{OPEN}{answer[start:end]}{CLOSE}{answer[end:]}"
    pattern = re.compile(rf"{OPEN}(\d+){OPEN}(.*?){CLOSE}", re.DOTALL)
    return pattern.sub(lambda found: _mark(found[2], highlights[int(found[1])]), markdown_html(answer))


def _mark(value_html: str, highlight: Highlight) -> str:
    style, tag = (MARKED, "strong") if highlight.is_marked else (LABELLED, "small")
    return f'<mark style="{style}">{value_html}</mark>&nbsp;<{tag}>[{escaped(highlight.label)}]</{tag}>'
