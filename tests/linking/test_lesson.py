"""The exercise of lesson 06, as beginners get it wrong."""

import pytest

from workshop import settings
from workshop.course.execution import read_notebook

CELLS = read_notebook(settings.bundled("notebooks") / "06_link_your_names.ipynb").cells
[PLACE] = [place for place, cell in enumerate(CELLS) if "check" in cell.metadata.get("tags", [])]
AS_GIVEN = "Huber, Max\nHans Mueller"


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (AS_GIVEN, "nothing in the row tells them apart"),
        ("Huber, Max (Diplomat)\nHans Mueller (Unternehmer)", "Hans Mueller (Unternehmer): "),
        ("Huber, Max (Diplomat)\nHans Mueller (1891-1989)", "1988, not 1989"),
        ("Huber, Max\n(Diplomat)\nHans Mueller (1891-1988)", "Keep two lines"),
        ("Huber, Max (Diplomat)", "Keep two lines"),
        ("Max Frisch\nJohanna Spyri", "Keep Max Huber"),
        ("Huber, Max (Diplomat)\nHans Mueller (1891-1988)", "Solved."),
    ],
)
def test_the_check_names_the_slip(tmp_path, monkeypatch, capsys, names, said):
    monkeypatch.chdir(tmp_path)
    variables = {}
    exec("from workshop.course import my_work\nfrom workshop.linking import link_names", variables)
    exec(CELLS[PLACE - 1].source.replace(AS_GIVEN, names), variables)
    capsys.readouterr()
    exec(CELLS[PLACE].source, variables)
    assert said in capsys.readouterr().out
