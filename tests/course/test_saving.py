"""`--write` in a checkout, where each lesson has a generated 8 GB copy."""

from collections import defaultdict

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from workshop import settings
from workshop.course.execution import Outcome, read_notebook, write_notebook
from workshop.course.lessons import find_notebooks, write_small_tier
from workshop.course.saving import as_found, save_outputs


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "bundled", lambda name: tmp_path.resolve() / name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for name in ("01_a", "02_b"):
        notebook = new_notebook(cells=[new_code_cell('start(tier="8b")')])
        write_notebook(notebook, tmp_path / "notebooks" / f"{name}.ipynb")
    write_small_tier(tmp_path)
    return tmp_path


def run_and_write(*names):
    """Each notebook's cell gets its place in the run as its count."""
    found, outcomes = as_found(find_notebooks("8b", names)), []
    for count, path in enumerate(found, 1):
        (notebook := read_notebook(path)).cells[0].execution_count = count
        outcomes.append(Outcome(path, notebook, 0, "", defaultdict(list)))
    save_outputs(outcomes, found)


def first_cell(path):
    cell = read_notebook(path).cells[0]
    return cell.source, cell.execution_count


def test_only_the_copy_of_the_named_lesson_follows_it(checkout):
    (other := checkout / "tier-8gb/02_b.ipynb").write_text("mine", "utf-8")
    run_and_write("01", "notebooks/01_a.ipynb")
    assert first_cell(checkout / "tier-8gb/01_a.ipynb") == ('start(tier="4b")', 1)
    assert other.read_text("utf-8") == "mine"


def test_an_edited_copy_is_kept_and_named(checkout, capsys):
    (copy := checkout / "tier-8gb/01_a.ipynb").write_text("mine", "utf-8")
    run_and_write()
    assert (copy.read_text("utf-8"), first_cell(checkout / "notebooks/01_a.ipynb")[1]) == ("mine", 1)
    assert "01_a.ipynb: it differs" in capsys.readouterr().out


def test_a_copy_that_was_run_itself_keeps_its_own_outputs(checkout):
    run_and_write("01", "tier-8gb/01_a.ipynb")
    assert first_cell(checkout / "tier-8gb/01_a.ipynb") == ('start(tier="4b")', 2)
