"""The dot plot, as SVG. It has a white ground of its own, so it is readable on a light or a dark page."""

import base64
from collections.abc import Mapping
from html import escape

from workshop.display.text import escaped, printable, show
from workshop.evaluation.intervals import DRAFT_RATE, wilson
from workshop.evaluation.summary import Rate

AXIS, MARGIN, ROW, LETTER = 440, 44, 30, 8  # in pixels
BLUE, RED, GREY = "#2166ac", "#b2182b", "#555"


def show_plot(rates: Mapping[str, Rate], tolerance: float | None = None) -> None:
    """Each rate as a dot with its 95% interval, and the figures in words beneath."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(plot(rates, tolerance).encode()).decode()}"
    alternative = escape(printable(_description(rates, tolerance)))
    image = f'<img style="max-width:100%" alt="{alternative}" src="{source}">'
    show(f"{image}<p>{escaped(_figures(rates))}</p>", _figures(rates))


def plot(rates: Mapping[str, Rate], tolerance: float | None = None) -> str:
    """The text of an SVG file. With a tolerance, it shows what a lower bound must reach for each setting."""
    labels = [f"{name} (n = {measured.cases})" for name, measured in rates.items()]
    left, bottom = 20 + LETTER * max(map(len, labels), default=0), ROW * len(rates)
    shapes = _axis(bottom)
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
        f'<title>{escape(printable(_description(rates, tolerance)))}</title><rect {size} fill="white"/>'
        f'<g transform="translate({left} {MARGIN})">{"".join(shapes)}</g></svg>'
    )


def _bounds(tolerance: float | None) -> dict[str, float]:
    if tolerance is None:
        return {}
    return (
        {"act": 1 - tolerance, "draft": DRAFT_RATE} if 1 - tolerance > DRAFT_RATE else {"act": 1 - tolerance}
    )


def _figures(rates: Mapping[str, Rate]) -> str:
    return "; ".join(f"{name}: {measured}" for name, measured in rates.items())


def _description(rates: Mapping[str, Rate], tolerance: float | None) -> str:
    needs = [
        f"{setting} needs a lower bound of {share * 100:g}%" for setting, share in _bounds(tolerance).items()
    ]
    return "; ".join([f"Dot plot of right answers. {_figures(rates)}", *needs]) + "."


def _axis(y: int) -> list[str]:
    shapes = [_line(0, y, 1, y, f'stroke="{GREY}"')]
    for share in (0, 0.25, 0.5, 0.75, 1):
        shapes += [_line(share, y, share, y + 5, f'stroke="{GREY}"'), _text(share, y + 21, f"{share:.0%}")]
    return [*shapes, _text(0.5, y + 42, "Right answers, with the 95% interval")]


def _line(share: float, y: int, to_share: float, to_y: int, style: str) -> str:
    return f'<line x1="{share * AXIS:.1f}" y1="{y}" x2="{to_share * AXIS:.1f}" y2="{to_y}" {style}/>'


def _text(share: float, y: int, text: str, anchor: str = "middle", colour: str = "black") -> str:
    place = f'x="{share * AXIS:.1f}" y="{y}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(printable(text))}</text>'
