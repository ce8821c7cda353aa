"""The instructor's report on a run, with each lesson as a page that needs no Python and no internet."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from workshop import settings
from workshop.course.execution import Outcome
from workshop.files import replacing

SECTION = "section.inc"
STYLE = """
:root { color-scheme: light dark }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse }
td, th { border-bottom: 1px solid #888; padding: .4em .8em; text-align: left; vertical-align: top }
ul { margin: 0; padding-left: 1em }
"""
HEADINGS = [
    "Notebook",
    "Result",
    "Seconds",
    "Live look-ups",
    "From fixtures",
    "Markers raised",
    "Not demonstrated",
]
# nbconvert's own page would fetch its scripts from the internet.
TEMPLATE = """{% extends 'lab/index.html.j2' %}
{% block html_head_js %}{% endblock %}{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}{% block jupyter_widgets %}{% endblock %}"""


def write_report(outcomes: Sequence[Outcome], tier: str, status: str, folder: Path) -> Path:
    """Replace this tier's part of the report. The other tier's stays."""
    _write_pages(outcomes, folder / tier)
    head = "".join(f'<th scope="col">{heading}</th>' for heading in HEADINGS)
    table = f"<table><tr>{head}</tr>{''.join(_row(outcome, tier) for outcome in outcomes)}</table>"
    _write(folder / tier / SECTION, f"<h2>Tier {tier}</h2><p>{escape(status)}</p>{table}")
    return _write_index(folder)


def _write_pages(outcomes: Sequence[Outcome], folder: Path) -> None:
    from nbconvert import HTMLExporter

    exporter = HTMLExporter(raw_template=TEMPLATE)
    for outcome in outcomes:
        page, _ = exporter.from_notebook_node(outcome.notebook, {"metadata": {"name": outcome.path.stem}})
        _write(folder / f"{outcome.path.stem}.html", page)


def _write_index(folder: Path) -> Path:
    paths = [folder / tier / SECTION for tier in settings.TIER_MODELS]
    sections = "".join(path.read_text("utf-8") for path in paths if path.is_file())
    opening = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Workshop run</title>'
    _write(folder / "index.html", f"{opening}<style>{STYLE}</style><h1>Workshop run</h1>{sections}")
    return folder / "index.html"


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def _row(outcome: Outcome, tier: str) -> str:
    cells = [
        f'<a href="{tier}/{quote(outcome.path.stem)}.html">{escape(outcome.path.stem)}</a>',
        f"<strong>Failed</strong> in {escape(outcome.failure)}" if outcome.failure else "Passed",
        f"{outcome.seconds:.1f}",
        len(outcome.events["live"]),
        len(outcome.events["fixture"]),
        _list(outcome.markers),
        _list(outcome.events["not_demonstrated"]),
    ]
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def _list(lines: Sequence[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(line)}</li>" for line in lines) + "</ul>" if lines else "none"
