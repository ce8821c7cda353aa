"""The instructor's report on a run, with each lesson as a page that needs no Python and no internet."""

import re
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
tbody { border-top: 1px solid #888 }
td, th { padding: .4em .8em; text-align: left; vertical-align: top }
td[colspan] { overflow-wrap: anywhere; font-size: 90% }
ul { margin: 0; padding-left: 1.2em }
"""
HEADINGS = ["Notebook", "Result", "Seconds", "Live look-ups", "From fixtures"]
LESSON_LINK = re.compile(r'(<a href="[\w-]+)\.ipynb(?=["#])')
# nbconvert's own page would fetch its scripts from the internet, and cut long lines off.
TEMPLATE = """{% extends 'lab/index.html.j2' %}
{% block html_head_js %}{% endblock %}{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}{% block jupyter_widgets %}{% endblock %}
{% block notebook_css %}{{ super() }}<style>
.jp-Notebook pre, .jp-Notebook pre code { white-space: pre-wrap !important; overflow-wrap: anywhere }
.jp-Notebook .jp-InputPrompt, .jp-Notebook .jp-OutputPrompt { display: none }
</style>{% endblock %}"""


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
        _write(folder / f"{outcome.path.stem}.html", LESSON_LINK.sub(r"\1.html", page))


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
    """The figures side by side, and under them whatever is a sentence."""
    cells = [
        f'<a href="{tier}/{quote(outcome.path.stem)}.html">{escape(outcome.path.stem)}</a>',
        "<strong>Failed</strong>" if outcome.failure else "Passed",
        f"{outcome.seconds:.1f}",
        len(outcome.events["live"]),
        len(outcome.events["fixture"]),
    ]
    remarks = [
        _list("Failed in", [outcome.failure] if outcome.failure else []),
        _list("Markers raised", outcome.markers),
        _list("Not demonstrated", outcome.events["not_demonstrated"]),
    ]
    return f"<tbody><tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>{''.join(remarks)}</tbody>"


def _list(title: str, lines: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f'<tr><td colspan="{len(HEADINGS)}">{title}:<ul>{items}</ul></td></tr>' if lines else ""
