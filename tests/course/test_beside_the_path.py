"""A participant who slips, or runs cells again, in a real kernel and a replay."""

import re

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.course.slips import SLIPS
from workshop import settings
from workshop.course import jupyter
from workshop.course.execution import execute, output_text, read_notebook, solutions
from workshop.course.report import write_notebook

LESSONS = sorted({lesson for lesson, _ in SLIPS})


def cells_of(lesson):
    (path,) = settings.bundled("notebooks").glob(f"{lesson}_*.ipynb")
    return read_notebook(path).cells


def code_of(lesson):
    return [cell for cell in cells_of(lesson) if cell.cell_type == "code"]


def may_fail(code):
    return new_code_cell(code, metadata={"tags": ["raises-exception"]})


def run(folder, cells):
    """What each cell showed, its error included."""
    fresh = [new_code_cell(cell.source, metadata=cell.metadata) for cell in cells]
    write_notebook(new_notebook(cells=fresh), path := folder / "lesson.ipynb")
    ran = execute(path)
    assert (ran.failure, ran.events["not_demonstrated"]) == ("", [])
    return [
        "\n".join([output_text(cell), *(line for one in cell.outputs for line in one.get("traceback", []))])
        for cell in ran.notebook.cells
    ]


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_slip_gets_a_sentence_to_act_on(tmp_path, lesson):
    cells, expected = code_of(lesson), {}
    for letter in [letter for number, letter in SLIPS if number == lesson]:
        check = next(cell for cell in cells if f"it checks exercise {letter}" in cell.source)
        for slip, said in SLIPS[lesson, letter].items():
            expected[len(cells)] = said
            cells += [may_fail(slip), check]
    shown = run(tmp_path, cells)
    for place, said in expected.items():
        both = shown[place] + shown[place + 1]
        assert said in both, cells[place].source
        assert "Not yet." in shown[place + 1] and "skipped" not in both, cells[place].source


@pytest.mark.parametrize("lesson", LESSONS)
def test_after_the_exercises_each_cell_can_be_run_again_twice(tmp_path, lesson):
    code = code_of(lesson)
    twice = [cell for cell in code for _ in range(2)]
    shown = run(tmp_path, [*code, *solutions(cells_of(lesson)), *twice])
    assert not [text for text in shown if "not recorded" in text]


def test_a_failed_cell_leaves_no_old_result_for_the_next_to_show(tmp_path):
    cells = [
        "rows = 'of the first judge'\nchat = ['hello']",
        "title = 'Heidi'\nrows = 1 / 0",
        "verdict = print(rows)",
        "chat = chat + [1 / 0]",
        "print(title, chat)",
        "rows = 'of the second judge'",
        "print(rows)",
        "rows = 'of the third judge",
        "print(rows)",
    ]
    shown = run(tmp_path, list(map(may_fail, cells)))
    assert "did not finish" in shown[2] and "first judge" not in shown[2]
    assert "Heidi ['hello']" in shown[4]
    assert "second judge" in shown[6]
    assert "did not finish" in shown[8]


@pytest.mark.parametrize(("lesson", "words"), [("03", "name records"), ("07", "Der Gehülfe")])
def test_her_own_question_in_a_replay_is_explained_and_run_all_goes_on(tmp_path, monkeypatch, lesson, words):
    cells = code_of(lesson)
    changed = next(cell for cell in cells if words in cell.source)
    changed.source = changed.source.replace(words, "her own words")
    cells = cells[: cells.index(changed) + 4]
    with jupyter.own_kernel() as folder:  # as in JupyterLab, where an error would end the run
        monkeypatch.setenv("JUPYTER_PATH", str(folder))
        monkeypatch.setenv("WORKSHOP_AUTO_APPROVE", "1")
        notebook = NotebookClient(new_notebook(cells=cells)).execute(cwd=str(tmp_path))
    shown = list(map(output_text, notebook.cells))
    assert ["not recorded" in text for text in shown] == ["her own words" in cell.source for cell in cells]
    assert notebook.cells[-1].execution_count == len(cells)


def test_the_right_answer_of_a_quiz_is_not_always_in_one_place():
    for lesson in ["01", "02", "03"]:
        quiz = next(cell.source for cell in cells_of(lesson) if cell.source.startswith("## Quiz"))
        verdicts = [re.findall(r"</summary>\s*(Right|No)", part) for part in quiz.split("####")[1:]]
        assert len({answers.index("Right") for answers in verdicts}) > 1
        assert any(answers[-1] != "Right" for answers in verdicts)
