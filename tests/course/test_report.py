from collections import defaultdict
from pathlib import Path

from nbformat.v4 import new_notebook

from workshop.course.execution import LessonRun
from workshop.course.report import write_report


def ran(name, failure=""):
    return LessonRun(Path(f"{name}.ipynb"), new_notebook(), 1, failure, defaultdict(list))


def test_running_one_lesson_renews_its_row_and_keeps_the_others_with_their_own_model(tmp_path):
    write_report([ran("04_rag"), ran("05_desk", "cell 3")], "8b", "Replay of first", tmp_path)
    index = write_report([ran("05_desk")], "8b", "Live with second", tmp_path).read_text("utf-8")
    in_order = ["04_rag", "Replay of first", "05_desk", "Live with second"]
    assert sorted(in_order, key=index.index) == in_order
    assert (index.count("Passed"), index.count("Failed")) == (2, 0)
