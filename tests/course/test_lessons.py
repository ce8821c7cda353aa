"""One source: what is committed follows from the lessons, the recordings and the raw results."""

import re
import subprocess
import sys

import pytest

from scripts import refresh
from workshop import settings
from workshop.course.execution import execute, output_text, read_notebook

LESSONS = sorted(settings.bundled("notebooks").glob("*.ipynb"))


def masked(cell):
    """A cell's output without times, and without the words that tell a replay from a live run."""
    text = re.sub(r"(?m)^Replay: .*", "", output_text(cell))
    return re.sub(r"\d+(\.\d+)? s\b|\b(live|replayed)\b|\d{4}-\d\d-\d\d", "", text).split()


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_passes_in_replay_and_gives_its_committed_outputs(path):
    outcome = execute(path)
    committed = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    replayed = [cell for cell in outcome.notebook.cells if cell.cell_type == "code"]
    assert outcome.failure == ""
    assert re.match(r"Live with \S+ on \d{4}-\d\d-\d\d", output_text(committed[0]))
    for before, now in zip(committed[1:], replayed[1:], strict=True):
        if "varies" not in before.metadata.get("tags", []):
            assert masked(now) == masked(before), before.source


def test_generated_files_are_current():
    files = refresh.generated() | refresh.copies()
    stale = [path.name for path, text in files.items() if path.read_text("utf-8") != text]
    assert not stale, "Run: python scripts/refresh.py"


def test_each_small_copy_sets_its_own_tier():
    for path in LESSONS:
        cells = read_notebook(settings.bundled("tier-8gb") / path.name).cells
        assert 'start(tier="4b"' in next(cell.source for cell in cells if cell.cell_type == "code")


def test_the_standalone_loop_runs_without_ollama():
    script = settings.bundled("notebooks") / "first_tool_loop.py"
    assert '"value": 5555' in subprocess.check_output([sys.executable, script], text=True)
