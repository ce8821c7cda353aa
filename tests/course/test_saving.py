"""`--write` in a checkout, whose lessons stay without outputs."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from workshop import settings
from workshop.course.execution import LessonRun, output_text, read_notebook
from workshop.course.lessons import find_notebooks
from workshop.course.report import save_outputs, write_notebook

STATUS = "Live with small:1b on 2026-01-02 | offline"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "bundled", lambda name: tmp_path.resolve() / name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for path in ("notebooks/01_a", "notebooks/02_b", "tier-8gb/01_a", "mine"):
        write_notebook(new_notebook(cells=[new_code_cell("start()")]), tmp_path / f"{path}.ipynb")
    return tmp_path


def run_and_write(name):
    (path,) = find_notebooks([name])
    (notebook := read_notebook(path)).cells[0].outputs = [new_output("stream", text=STATUS)]
    save_outputs([LessonRun(path, path.read_bytes(), notebook)])


@pytest.mark.parametrize("name", ["01", "tier-8gb/01_a.ipynb"])
def test_a_lessons_outputs_go_to_a_labelled_copy_and_no_lesson_changes(checkout, name):
    before = {path: path.read_bytes() for path in checkout.rglob("*.ipynb")}
    run_and_write(name)
    (copy,) = (checkout / "executed").iterdir()
    label, cell = read_notebook(copy).cells
    assert "Live with small:1b on 2026-01-02," in label.source
    assert (copy.name, output_text(cell)) == ("01_a.ipynb", STATUS)
    assert {path: path.read_bytes() for path in before} == before


def test_any_other_notebook_keeps_its_own_outputs(checkout):
    run_and_write("mine.ipynb")
    assert output_text(read_notebook(checkout / "mine.ipynb").cells[0]) == STATUS
    assert not (checkout / "executed").exists()
