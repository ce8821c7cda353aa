"""Showing a measurement: its mistakes as a table, and its rates as a dot plot in SVG."""

import base64
from collections.abc import Mapping, Sequence
from html import escape

from workshop.display import escaped, printable, show
from workshop.display.table import show_table
from workshop.evaluation.cases import Case
from workshop.evaluation.intervals import DRAFT_RATE, Rate, wilson
from workshop.evaluation.runs import RunResult

AXIS, MARGIN, ROW, LETTER = 440, 44, 30, 8  # in pixels
BLUE, RED, GREY = "#2166ac", "#b2182b", "#555"


def show_mistakes(rows: Sequence[RunResult], cases: Sequence[Case]) -> None:
    """The cases with a wrong run: what was answered, and what would have been right."""
    table = []
    for case in cases:
        runs = [row for row in rows if row["question"] == case.question]
        if wrong := [row["answer"] for row in runs if not row["right"]]:
            expected = case.reference or ", ".join([*case.expect, *case.words])
            answers = " / ".join(dict.fromkeys(wrong))
            table.append([case.question, answers, expected, f"{len(wrong)} of {len(runs)}"])
    title = f"Wrong: {len(table)} of {len(cases)} cases."
    show_table([title], ["Case", "Answered", "Expected", "Wrong runs"], table)


def show_plot(rates: Mapping[str, Rate], tolerance: float | None = None) -> None:
    """Each rate as a dot with its 95% interval, and the figures in words beneath."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(plot(rates, tolerance).encode()).decode()}"
    image = f'<img style="max-width:100%" alt="{_description(rates, tolerance)}" src="{source}">'
    show(f"{image}<p>{escaped(_figures(rates))}</p>", _figures(rates))


def plot(rates: Mapping[str, Rate], tolerance: float | None = None) -> str:
    """The text of an SVG file. With a tolerance, it shows what a lower bound must reach for each setting."""
    labels = [f"{name} (n = {measured.cases})" for name, measured in rates.items()]
    left, bottom = 20 + LETTER * max(map(len, labels), default=0), ROW * len(rates)
    shapes = [_line(0, bottom, 1, bottom, f'stroke="{GREY}"')]
    for share in (0, 0.25, 0.5, 0.75, 1):
        shapes.append(_line(share, bottom, share, bottom + 5, f'stroke="{GREY}"'))
        shapes.append(_text(share, bottom + 21, f"{share:.0%}"))
    shapes.append(_text(0.5, bottom + 42, "Right answers, with the 95% interval"))
    for place, (setting, share) in enumerate(_bounds(tolerance).items()):
        top = -26 + 18 * place  # the two labels stand at different heights, since their lines may be close
        shapes.append(_line(share, top - 12, share, bottom, f'stroke="{RED}" stroke-dasharray="5 4"'))
        shapes.append(_text(share - 0.01, top, f"{setting}: from {share * 100:g}%", "end", RED))
    for place, (label, measured) in enumerate(zip(labels, rates.values(), strict=True)):
        y, (low, high) = ROW * place + ROW // 2, wilson(*measured)
        shapes.append(_text(-0.03, y + 5, label, "end"))
        shapes.append(_line(low, y, high, y, f'stroke="{BLUE}" stroke-width="3"'))
        shapes.append(f'<circle cx="{measured.share * AXIS:.1f}" cy="{y}" r="6" fill="{BLUE}"/>')
    size = f'width="{left + AXIS + MARGIN}" height="{bottom + 2 * MARGIN + 8}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif" font-size="14">'
        f'<title>{_description(rates, tolerance)}</title><rect {size} fill="white"/>'
        f'<g transform="translate({left} {MARGIN})">{"".join(shapes)}</g></svg>'
    )


def _bounds(tolerance: float | None) -> dict[str, float]:
    """The lower bound that each setting needs."""
    if tolerance is None:
        return {}
    act = 1 - tolerance
    return {"act": act, "draft": DRAFT_RATE} if act > DRAFT_RATE else {"act": act}


def _figures(rates: Mapping[str, Rate]) -> str:
    return "; ".join(f"{name}: {measured}" for name, measured in rates.items())


def _description(rates: Mapping[str, Rate], tolerance: float | None) -> str:
    """The plot in words, escaped for HTML, for someone who cannot see it."""
    text = f"Dot plot of right answers. {_figures(rates)}"
    for setting, share in _bounds(tolerance).items():
        text += f"; {setting} needs a lower bound of {share * 100:g}%"
    return escape(printable(f"{text}."))


def _line(share: float, y: int, to_share: float, to_y: int, style: str) -> str:
    return f'<line x1="{share * AXIS:.1f}" y1="{y}" x2="{to_share * AXIS:.1f}" y2="{to_y}" {style}/>'


def _text(share: float, y: int, text: str, anchor: str = "middle", colour: str = "black") -> str:
    place = f'x="{share * AXIS:.1f}" y="{y}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(printable(text))}</text>'
