"""A model's answer beside the records that it was checked against."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workshop.checks.markers import lines_under, reviewed
from workshop.display.text import escaped, in_notebook, markdown_html, printable, show
from workshop.records.authorities import short_name
from workshop.records.record import IDENTIFIERS
from workshop.transcript import Message

if TYPE_CHECKING:
    from workshop.checks.evidence import Held
    from workshop.checks.review import Checked

NOT_CHECKED = (
    "Not checked: everything that is not highlighted, such as events and relations, "
    "and whether the records themselves are right."
)
CONFIRMED, UNCONFIRMED = "in record", "unconfirmed"
# Styles are inline and see-through, so that they suit light and dark themes. Without them the words remain.
MARKED = "background:rgba(220,60,40,.22);color:inherit;border-bottom:2px dashed #e0452e"
STYLES = {
    CONFIRMED: "background:rgba(40,160,90,.2);color:inherit;border-bottom:2px solid #2a9d5c",
    UNCONFIRMED: "background:rgba(128,128,128,.15);color:inherit;border-bottom:2px dotted #888",
}
CELL = "text-align:left;vertical-align:top;overflow-wrap:anywhere"
OPEN, CLOSE = "ǀ", "ǁ"
"""Two rare letters carry a highlight through the Markdown parser, which would treat signs as punctuation."""


class Row(NamedTuple):
    """A record, and the values of the answer that were held against it."""

    values: list[tuple[str, str]]
    record: str
    origin: str


def show_marked(answer: str, messages: Sequence[Message], author: str = "") -> None:
    """`answer` has no marker lines yet, and `messages` are those before it."""
    review = reviewed(answer, messages)
    parts = review.answer.text, review.checked, lines_under(answer, messages)
    heading = f"The model's own words ({author}):" if author else "The model's own words:"
    page = f"<p><em>{escaped(heading)}</em></p>{answer_html(*parts)}" if in_notebook() else ""
    show(page, f"{heading}\n{answer_text(*parts)}")


def answer_text(answer: str, checked: list[Checked], lines: list[str]) -> str:
    """For a terminal: the answer as it is, so that it can be copied, and the check under it."""
    markers = "\n".join(lines)
    rows = [
        f"- {', '.join(f'{value} ({outcome})' for value, outcome in row.values)}\n"
        f"  Record: {row.record}\n  From: {row.origin}"
        for row in _rows(answer, checked)
    ]
    table = "\n".join(["Checked:", *rows]) if rows else ""
    not_checked = NOT_CHECKED.replace("highlighted", "listed here")
    return "\n\n".join(filter(None, [answer, markers, table, not_checked]))


def answer_html(answer: str, checked: list[Checked], lines: list[str]) -> str:
    markers = [f"<li>{escaped(line)}</li>" for line in lines]
    return "".join(
        [
            _highlighted(answer, checked),
            f'<ul aria-label="Markers">{"".join(markers)}</ul>' if markers else "",
            _table(_rows(answer, checked)),
            f"<p><em>{NOT_CHECKED}</em></p>",
        ]
    )


def _highlighted(answer: str, checked: list[Checked]) -> str:
    answer = answer.replace(OPEN, "∣").replace(CLOSE, "‖")
    pieces, place = [], 0
    for number, item in enumerate(checked):
        if item.start >= place:
            pieces += [
                answer[place : item.start],
                f"{OPEN}{number}{OPEN}{answer[item.start : item.end]}{CLOSE}",
            ]
            place = item.end
    page = markdown_html("".join([*pieces, answer[place:]]))
    pattern = rf"{OPEN}(\d+){OPEN}(.*?){CLOSE}"
    return re.sub(
        pattern, lambda match: _mark(match[2], _outcome(checked[int(match[1])])), page, flags=re.DOTALL
    )


def _mark(value_html: str, outcome: str) -> str:
    style = STYLES.get(outcome.partition(":")[0], MARKED)
    word = f"<strong>[{outcome}]</strong>" if style == MARKED else f"<small>[{outcome}]</small>"
    return f'<mark style="{style}">{value_html}</mark>&nbsp;{word}'


def _outcome(item: Checked) -> str:
    """A value that a result has, but perhaps for someone or something else, is never green."""
    marker, reason, _, confirmed = item.verdict
    unconfirmed = f"{UNCONFIRMED}: the record's {reason}" if reason else UNCONFIRMED
    return marker.lower() or (CONFIRMED if confirmed else unconfirmed)


def _rows(answer: str, checked: list[Checked]) -> list[Row]:
    values: dict[Held, dict[tuple[str, str], None]] = {}
    for item in checked:
        if item.verdict.held:
            values.setdefault(item.verdict.held, {})[answer[item.start : item.end], _outcome(item)] = None
    return [Row(list(own), _heading(held), "; ".join(held.origins)) for held, own in values.items()]


def _heading(held: Held) -> str:
    """On one line, so that a service's text cannot pass for a line of ours."""
    heading = held.record.label if held.record.name else held.text[:120] or "a result without a name"
    identifiers = [
        f"{short_name(kind)} {value}" for kind in IDENTIFIERS for value in held.record.values(kind)
    ]
    return printable(" ".join(" | ".join([heading, *identifiers]).split()))


def _table(rows: list[Row]) -> str:
    if not rows:
        return ""
    head = "".join(
        f'<th scope="col" style="{CELL};width:33%">{name}</th>'
        for name in ("In the answer", "Record", "Where it came from")
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(map(_table_row, rows))}</tbody></table>"


def _table_row(row: Row) -> str:
    values = "<br>".join(_mark(escaped(value), outcome) for value, outcome in row.values)
    cells = (values, escaped(row.record), escaped(row.origin))
    return "<tr>" + "".join(f'<td style="{CELL}">{cell}</td>' for cell in cells) + "</tr>"
