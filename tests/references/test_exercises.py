"""The slips that beginners make in lessons 07 and 08, and the sentence that each gets."""

import pytest

from workshop import settings
from workshop.course import lesson_file, my_work
from workshop.course.execution import read_notebook
from workshop.references import cut
from workshop.subjects import suggest_subjects


def code_with(lesson, text):
    cells = read_notebook(next(settings.bundled("notebooks").glob(f"{lesson}_*.ipynb"))).cells
    return next(cell.source for cell in cells if cell.cell_type == "code" and text in cell.source)


@pytest.mark.parametrize(
    ("title", "source", "said"),
    [
        ("", "", "The title is empty"),
        ("Suhrkamp", "Homo faber. Ein Bericht", "swapped"),
        ("Frisch, Max: Homo faber. Ein Bericht", "Suhrkamp", "has the author"),
        ("Homo faber", "Suhrkamp", "lacks its subtitle"),
        ("Homo faber. Ein Bericht", "Surkamp Verlag", "The source is empty"),
        ("Homo faber. Ein Bericht", "Frankfurt am Main: Suhrkamp", "without the place"),
        ("Homo faber. Ein Bericht.", "Suhrkamp", "Solved."),
    ],
)
def test_playing_the_model(title, source, said, capsys):
    names = {}
    exec(code_with("07", "Homo faber"), names)
    exec(code_with("07", "checks exercise B"), {"record": cut(names["request"], title, source)})
    assert said in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("title", "heading", "said"),
    [
        ("", "", "my_title is empty"),
        ("Schikane", "", "my_heading is empty"),
        ("Schikane", 4314977 - 7, "quotation marks"),
        ("Schikane", "Mobbing", "without its label"),
        ("Schikane", "4314977", "Copy all of it"),
        ("Bullying at school", "4314977-7", "too unlike"),
        ("Schikane unter Kindern", "4314977-7", "Solved."),
    ],
)
def test_teaching_a_heading(title, heading, said, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {
        "my_title": title,
        "my_heading": heading,
        "my_work": my_work,
        "suggest_subjects": suggest_subjects,
    }
    names |= {
        "examples": lesson_file("subjects/indexed.csv"),
        "vocabulary": lesson_file("subjects/headings.tsv"),
    }
    exec(code_with("08", "checks exercise B"), names)
    assert said in " ".join(capsys.readouterr().out.split())
