"""The instructor's report on a run, with each lesson as a page that needs no Python and no internet."""

import re
from collections.abc import Sequence
from datetime import datetime
from html import escape
from pathlib import Path
from urllib.parse import quote

from workshop import settings
from workshop.course.execution import LessonRun
from workshop.files import replacing

ROW = ".row"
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


def write_report(runs: Sequence[LessonRun], tier: str, status: str, folder: Path) -> Path:
    """Replace the pages and rows of these lessons. Those of other lessons, and of the other tier, stay."""
    _write_pages(runs, folder / tier)
    for run in runs:
        _write(folder / tier / f"{run.path.stem}{ROW}", _row(run, tier, status))
    return _write_index(folder)


def _write_pages(runs: Sequence[LessonRun], folder: Path) -> None:
    from nbconvert import HTMLExporter

    exporter = HTMLExporter(raw_template=TEMPLATE)
    for run in runs:
        page, _ = exporter.from_notebook_node(run.notebook, {"metadata": {"name": run.path.stem}})
        _write(folder / f"{run.path.stem}.html", LESSON_LINK.sub(r"\1.html", page))


def _write_index(folder: Path) -> Path:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in HEADINGS)
    sections = ""
    for tier in settings.TIER_MODELS:
        if rows := "".join(path.read_text("utf-8") for path in sorted((folder / tier).glob(f"*{ROW}"))):
            sections += f"<h2>Tier {tier}</h2><table><tr>{head}</tr>{rows}</table>"
    opening = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Workshop run</title>'
    _write(folder / "index.html", f"{opening}<style>{STYLE}</style><h1>Workshop run</h1>{sections}")
    return folder / "index.html"


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def _row(run: LessonRun, tier: str, status: str) -> str:
    """The figures side by side, and under them whatever is a sentence."""
    cells = [
        f'<a href="{tier}/{quote(run.path.stem)}.html">{escape(run.path.stem)}</a>',
        "<strong>Failed</strong>" if run.failure else "Passed",
        f"{run.seconds:.1f}",
        len(run.events["live"]),
        len(run.events["fixture"]),
    ]
    how = f"Run on {datetime.now():%Y-%m-%d at %H:%M}. {status}"
    remarks = [
        f'<tr><td colspan="{len(HEADINGS)}">{escape(how)}</td></tr>',
        _list("Failed in", [run.failure] if run.failure else []),
        _list("Markers raised", run.markers),
        _list("Not demonstrated", run.events["not_demonstrated"]),
    ]
    return f"<tbody><tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>{''.join(remarks)}</tbody>"


def _list(title: str, lines: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f'<tr><td colspan="{len(HEADINGS)}">{title}:<ul>{items}</ul></td></tr>' if lines else ""
