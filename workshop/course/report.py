"""What a run of the lessons leaves behind: the instructor's report, and the notebooks with their outputs."""

import re
from collections.abc import Sequence
from datetime import datetime
from html import escape
from pathlib import Path
from urllib.parse import quote

import nbformat

from workshop import settings
from workshop.course import lessons
from workshop.course.execution import LessonRun, output_text
from workshop.course.opening import status_line
from workshop.errors import WorkshopError
from workshop.files import write_file

SETS_TIER = re.compile(r"""\bstart\(\s*(?:tier\s*=\s*)?["'](8b|4b)["']""")
STATUS = re.compile(r"^(?:Live with|Replay of) .* \| .*", re.MULTILINE)
MARKER = re.compile(r"\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED)\b.*")
LABEL = """> **An executed copy, for reading.** {how}, with a script at the keyboard.
> It says nothing about your laptop. To do the lesson, open it in [notebooks/](../notebooks/{name}) (16 GB)
> or [tier-8gb/](../tier-8gb/{name}) (8 GB). This file is generated."""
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


def write_report(runs: Sequence[LessonRun], folder: Path) -> Path:
    """Write a static page and a row for each run, and return the index. Other lessons' rows stay in it."""
    from nbconvert import HTMLExporter

    exporter = HTMLExporter(raw_template=TEMPLATE)
    for run in runs:
        tier, name = _tier(run), run.path.stem
        page, _ = exporter.from_notebook_node(run.notebook, {"metadata": {"name": name}})
        write_file(folder / tier / f"{name}.html", LESSON_LINK.sub(r"\1.html", page).encode())
        write_file(folder / tier / f"{name}.row", _row(run, tier).encode())
    head = "".join(f'<th scope="col">{heading}</th>' for heading in HEADINGS)
    index = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Workshop run</title>'
    index += f"<style>{STYLE}</style><h1>Workshop run</h1>"
    for tier in settings.TIER_MODELS:
        if rows := "".join(path.read_text("utf-8") for path in sorted((folder / tier).glob("*.row"))):
            index += f"<h2>Tier {tier}</h2><table><tr>{head}</tr>{rows}</table>"
    write_file(folder / "index.html", index.encode())
    return folder / "index.html"


def _tier(run: LessonRun) -> str:
    """The tier that the notebook's code sets, or else the one in the settings."""
    code = "\n".join(cell.source for cell in run.notebook.cells if cell.cell_type == "code")
    named = SETS_TIER.search(code)
    return named[1] if named else settings.tier()


def _find_in_outputs(pattern: re.Pattern[str], run: LessonRun) -> list[str]:
    return list(dict.fromkeys(pattern.findall("\n".join(map(output_text, run.notebook.cells)))))


def _status(run: LessonRun) -> str:
    """The line in which the lesson said how it runs: live or replay, and which model."""
    lines = _find_in_outputs(STATUS, run)
    return lines[0] if lines else status_line()


def _row(run: LessonRun, tier: str) -> str:
    """A lesson's part of the table: the figures side by side, and the remarks under them."""
    link = f'<a href="{tier}/{quote(run.path.stem)}.html">{escape(run.path.stem)}</a>'
    result = "<strong>Failed</strong>" if run.failure else "Passed"
    cells = [link, result, f"{run.seconds:.1f}", len(run.events["live"]), len(run.events["fixture"])]
    remarks = escape(f"Run on {datetime.now():%Y-%m-%d at %H:%M}. {_status(run)}")
    lists = {
        "Failed in": [run.failure],
        "Markers raised": _find_in_outputs(MARKER, run),
        "Not demonstrated": run.events["not_demonstrated"],
    }
    for title, lines in lists.items():
        if items := "".join(f"<li>{escape(line)}</li>" for line in lines if line):
            remarks += f"<div>{title}:<ul>{items}</ul></div>"
    figures = "".join(f"<td>{cell}</td>" for cell in cells)
    return f'<tbody><tr>{figures}</tr><tr><td colspan="{len(cells)}">{remarks}</td></tr></tbody>'


def save_outputs(runs: Sequence[LessonRun]) -> None:
    """Write each notebook with its outputs, unless someone has saved it in the meantime.

    A checkout's own lessons must open without outputs, so theirs go to a labelled copy in executed/.
    """
    changed, own_folders = [], [settings.bundled(lessons.SOURCE), settings.bundled(lessons.COPIES)]
    for run in runs:
        if not run.path.is_file() or run.path.read_bytes() != run.source:
            changed.append(str(run.path))
        elif lessons.is_checkout() and run.path.resolve().parent in own_folders:
            write_notebook(_executed_copy(run), settings.bundled("executed") / run.path.name)
        else:
            write_notebook(run.notebook, run.path)
    if changed:
        raise WorkshopError(
            f"Changed during the run, and so its outputs were not saved: {', '.join(changed)}. "
            "Close it in Jupyter and run this again."
        )


def write_notebook(notebook: nbformat.NotebookNode, path: Path) -> None:
    write_file(path, f"{nbformat.writes(notebook)}\n".encode())


def _executed_copy(run: LessonRun) -> nbformat.NotebookNode:
    """The notebook made read-only, under a label that names the model and the date."""
    notebook: nbformat.NotebookNode = nbformat.from_dict(run.notebook)
    label = LABEL.format(how=_status(run).partition(" | ")[0], name=run.path.name)
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(label, id="executed-copy"))
    for cell in notebook.cells:
        cell.metadata["editable"] = False
    return notebook
