"""The instructor's report on a run, with each lesson as a page that needs no Python and no internet."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from workshop.course.execution import Outcome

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


def write_report(outcomes: Sequence[Outcome], status: str, folder: Path) -> Path:
    from nbconvert import HTMLExporter

    folder.mkdir(parents=True, exist_ok=True)
    exporter = HTMLExporter(raw_template=TEMPLATE)
    for outcome in outcomes:
        page, _ = exporter.from_notebook_node(outcome.notebook, {"metadata": {"name": outcome.path.stem}})
        (folder / f"{outcome.path.stem}.html").write_text(page, "utf-8")
    head = "".join(f'<th scope="col">{heading}</th>' for heading in HEADINGS)
    table = f"<table><tr>{head}</tr>{''.join(map(_row, outcomes))}</table>"
    opening = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Workshop run</title>'
    page = f"{opening}<style>{STYLE}</style><h1>Workshop run</h1><p>{escape(status)}</p>{table}"
    (folder / "index.html").write_text(page, "utf-8")
    return folder / "index.html"


def _row(outcome: Outcome) -> str:
    cells = [
        f'<a href="{quote(outcome.path.stem)}.html">{escape(outcome.path.stem)}</a>',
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
