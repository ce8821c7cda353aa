"""One source: what is committed follows from the lessons, the recordings and the raw results."""

import re
import subprocess
import sys
from itertools import pairwise

import pytest
from nbclient import NotebookClient

from scripts import refresh
from workshop import settings
from workshop.course import jupyter
from workshop.course.execution import execute, output_text, read_notebook

LESSONS = sorted(settings.bundled("notebooks").glob("[0-9][0-9]_*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == kind]


def masked(cell):
    """A cell's words without times, and without those that tell a replay from a live run."""
    text = re.sub(r"(?m)^Replay: .*", "", output_text(cell))
    return sorted(re.sub(r"\d+(\.\d+)? s\b|\b(live|replayed)\b|\d{4}-\d\d-\d\d", "", text).split())


@each_lesson
def test_a_lesson_passes_in_replay_and_gives_its_executed_copy(path):
    outcome = execute(path)
    label, *executed = read_notebook(settings.bundled("executed") / path.name).cells
    assert (outcome.failure, outcome.events["not_demonstrated"]) == ("", [])
    assert re.search(r"(Live with \S+|Replay of \S+ recorded) on \d{4}-\d\d-\d\d", label.source)
    assert [cell.source.replace('tier="4b"', 'tier="8b"') for cell in executed] == [
        cell.source for cell in outcome.notebook.cells
    ], "Run: workshop run --write"
    for before, now in zip(executed[2:], outcome.notebook.cells[2:], strict=True):
        if "varies" not in before.metadata.get("tags", []):
            assert masked(now) == masked(before), before.source
        if now.metadata.get("jupyter", {}).get("source_hidden"):
            assert now.outputs, "A folded cell shows no count, so it has to say that it ran"


@pytest.mark.parametrize("generated", [refresh.lessons, refresh.pages])
def test_generated_files_are_current_and_no_lesson_has_outputs(generated):
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "Run: python scripts/refresh.py"


def test_each_small_copy_sets_its_own_tier():
    for path in LESSONS:
        assert 'start(tier="4b"' in cells(settings.bundled("tier-8gb") / path.name, "code")[0].source


def test_each_lesson_ends_with_a_recap_and_a_link_to_the_next():
    for path, following in pairwise([*LESSONS, LESSONS[0]]):
        assert "## Recap" in "".join(cell.source for cell in cells(path, "markdown")[-2:]), path.name
        assert f"]({following.name}" in cells(path, "markdown")[-1].source.splitlines()[-1]


@each_lesson
def test_a_cell_is_for_reading_or_says_that_it_is_not(path):
    for cell in cells(path, "code"):
        assert not re.search(r"unattended|demonstrated|mkdtemp|script=", cell.source)
        assert cell.source.startswith("# Just run this") or cell.source.count("\n") < 20, cell.source


def test_a_lesson_that_asks_for_decisions_ends_under_nbconvert_and_decides_nothing(tmp_path, monkeypatch):
    notebook = read_notebook(settings.bundled("notebooks") / "06_link_your_names.ipynb")
    with jupyter.own_kernel() as folder:
        monkeypatch.setenv("JUPYTER_PATH", str(folder))
        NotebookClient(notebook).execute(cwd=str(tmp_path))
    assert "Nobody is there to decide" in "".join(map(output_text, notebook.cells))
    assert "linked" not in (tmp_path / "my-work/decided.csv").read_text("utf-8")


def test_a_kernel_that_does_not_start_fails_its_lesson_with_the_cause(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "nowhere")
    assert execute(LESSONS[0]).failure.startswith("starting Python (Kernel died")


def test_the_standalone_loop_runs_without_ollama():
    script = settings.bundled("notebooks") / "first_tool_loop.py"
    assert '"value": 5555' in subprocess.check_output([sys.executable, script], text=True)
