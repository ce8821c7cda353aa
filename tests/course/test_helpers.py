"""What a lesson's cells call: `start`, `check` and the participant's files."""

import os
from pathlib import Path

import pytest

from workshop import settings
from workshop.course import check, last_exchange, my_work, offer_download, opening, own_file, start
from workshop.errors import WorkshopError
from workshop.models import ScriptedModel
from workshop.tools import conversation, run_tool_loop


@pytest.fixture(autouse=True)
def notebook(tmp_path, monkeypatch):
    """A fresh kernel, in a folder of lessons."""
    (folder := tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(opening, "_replaced", {})


def switches():
    return settings.model(), settings.replay(), settings.offline(), settings.contact()


def test_none_goes_back_to_how_jupyter_was_started():
    os.environ["WORKSHOP_MODEL"] = "from-the-command"
    at_first = switches()
    for _ in range(2):
        start("8b", model="mine", replay="Always", offline=False, contact="me@example.org")
    assert switches() == ("mine", "always", False, "me@example.org")
    start("8b")
    assert switches() == at_first


@pytest.mark.parametrize("wrong", [{"tier": "8gb"}, {"replay": True}, {"offline": "maybe"}, {"model": 8}])
def test_a_wrong_switch_is_named_as_she_wrote_it_and_changes_nothing(wrong):
    before = switches()
    with pytest.raises(WorkshopError, match=f"^{next(iter(wrong))}="):
        start(**{"tier": "4b", "replay": "always"} | wrong)
    assert switches() == before


@pytest.mark.parametrize(
    ("test", "expected", "said"),
    [
        (lambda: 19, {"gives": 19}, "Solved."),
        (lambda: [], {"gives": []}, "Solved."),
        (
            lambda: "19",
            {"gives": 19},
            "Not yet. Your code gave '19'.\nExpected: 19.\nThat is text, and a number",
        ),
        (lambda: "box 23", {"holds": ["box", "24"]}, "gave 'box 23'.\nExpected: something with '24' in it."),
        (lambda: 1 / 0, {"gives": 19}, "gave no result. ZeroDivisionError: division by zero.\nLook again."),
        (lambda: century, {"gives": 19}, "does not know 'century'"),  # noqa: F821
        (lambda: False, {}, "Not yet. Your code gave False.\nExpected: True.\nLook again."),
    ],
)
def test_a_check_says_what_her_code_gave_and_what_was_expected(capsys, test, expected, said):
    check(test, "Look again.", **expected)
    assert said in capsys.readouterr().out


def test_a_run_without_an_answer_solves_nothing(capsys):
    question = conversation("Ist 11850391X eine GND-Nummer?")
    for transcript in [None, question, run_tool_loop(question, [])]:
        check(lambda transcript=transcript: last_exchange(transcript), holds=["GND-Nummer", "11850391X"])
        assert "Not yet." in capsys.readouterr().out
    assert "Nummer? → Ja." in last_exchange(run_tool_loop(question, [], ScriptedModel(["Ja."])))


@pytest.mark.parametrize("place", [".", "..", "my-work"])
@pytest.mark.parametrize("typed", ["Briefe 1.XLSX", "briefe 1.xlsx", "Briefe 1", ' "Briefe 1.XLSX" '])
def test_her_file_is_found_wherever_an_upload_lands(place, typed):
    my_work("other.csv").touch()
    (path := Path(place, "Briefe 1.XLSX")).touch()
    assert own_file(typed).samefile(path)


@pytest.mark.parametrize(
    ("typed", "said"),
    [("names", "names.csv, names.ods"), ("nomes.csv", "notebook: names.csv"), ("C:\temp", "with / instead")],
)
def test_a_name_that_fits_no_one_file_gets_the_cure(typed, said):
    Path("names.csv").touch()
    Path("names.ods").touch()
    with pytest.raises(WorkshopError, match=said):
        own_file(typed)


def test_a_files_name_stays_text_in_its_link(monkeypatch):
    pages = []
    monkeypatch.setattr("workshop.course.materials.show", lambda page, plain: pages.append(page))
    offer_download("a&b #1 'x'.csv")
    assert 'href="./a%26b%20%231%20%27x%27.csv"' in pages[0]
    assert "a&b" not in pages[0]
