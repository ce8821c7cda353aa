from pathlib import Path

from nbformat.v4 import new_code_cell, new_notebook, new_output

from workshop.course.execution import LessonRun
from workshop.course.report import write_report


def ran(name, status, failure=""):
    first = new_code_cell("start()", outputs=[new_output("stream", text=f"{status} | offline")])
    return LessonRun(Path(f"{name}.ipynb"), b"", new_notebook(cells=[first]), 1, failure)


def test_running_one_lesson_renews_its_row_and_keeps_the_others_with_their_own_model(tmp_path):
    write_report([ran("04_rag", "Replay of first"), ran("05_desk", "Replay of first", "cell 3")], tmp_path)
    index = write_report([ran("05_desk", "Live with second")], tmp_path).read_text("utf-8")
    in_order = ["04_rag", "Replay of first", "05_desk", "Live with second"]
    assert sorted(in_order, key=index.index) == in_order
    assert (index.count("Passed"), index.count("Failed")) == (2, 0)
