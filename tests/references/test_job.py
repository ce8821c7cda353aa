import json
from datetime import date

import pytest

from workshop.errors import ModelError, WorkshopError
from workshop.linking import link_names
from workshop.models import ScriptedModel
from workshop.references import confirm_references, divide_references, job

FRISCH, WALSER = "Frisch, Max: Montauk. Suhrkamp, 1975.", "Robert Walser, Der Spaziergang"
MONTAUK, WALK = json.dumps({"title": "Montauk", "source": "Suhrkamp"}), '{"title": "Der Spaziergang"}'


@pytest.fixture
def source(tmp_path):
    (tmp_path / "list.txt").write_text(f"{FRISCH}\n\n{WALSER}\n", "utf-8")
    return tmp_path / "list.txt"


def divided(source, *replies, out="out.csv"):
    return divide_references(source, source.with_name(out), model=ScriptedModel(replies))


def column(result, header):
    return [row[header] for row in result.rows]


def test_a_row_has_its_fields_and_provenance_and_no_decision(source, monkeypatch):
    model = ScriptedModel([MONTAUK, WALK])
    model.name, model.origin = "small", "live"
    monkeypatch.setattr(job, "digest", {"small": "abc123"}.get)
    row = divide_references(source, model=model).rows[0]
    assert (row["author"], row["year"], row["decision"]) == ("Frisch, Max", "1975", "")
    assert (row["model"], row["model_digest"]) == ("small (live)", "abc123")
    assert row["divided_on"] == str(date.today())


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
def test_decisions_are_saved_and_follow_their_rows(source, typing, out):
    result = divided(source, MONTAUK, WALK, out=out)
    typing("e", "", "", "1976", "-", "", "", "y", "n")
    confirm_references(result.out, by="AB")
    source.write_text(f"{WALSER}\n=New, A.: Montauk\n{FRISCH}", "utf-8")
    again = divided(source, MONTAUK, out=out)
    assert column(again, "decision") == ["refused", "", "corrected: year, source"]
    assert [again.rows[2][name] for name in ("year", "source", "decided_by")] == ["1976", "", "AB"]
    assert again.rows[2]["left_over"] == "Suhrkamp, 1975"


def test_nothing_is_approved_when_nobody_is_there(source, typing, monkeypatch):
    monkeypatch.setenv("WORKSHOP_AUTO_APPROVE", "1")
    typing()
    assert column(confirm_references(divided(source, MONTAUK, WALK).out), "decision") == ["", ""]


def test_headings_of_any_level_are_no_references(tmp_path):
    (source := tmp_path / "list.md").write_text(f"# Reading\n\n## Novels\n\n- {FRISCH}\n", "utf-8")
    assert column(divided(source, MONTAUK), "reference") == [FRISCH]


def test_a_run_that_broke_off_goes_on(source):
    with pytest.raises(ModelError):
        divided(source, MONTAUK)
    assert column(divided(source, WALK), "title") == ["Montauk", "Der Spaziergang"]


def test_without_a_model_she_fills_in_the_rest_and_a_model_leaves_that_alone(source, typing):
    result = divide_references(source, source.with_name("out.csv"))
    assert (column(result, "year"), column(result, "model")) == (["1975", ""], ["no model", "no model"])
    typing("e", "Frisch, Max", "Montauk", "", "", "", "", "y")
    confirm_references(result.out)
    assert column(divided(source, WALK), "model") == ["no model", "a script (scripted)"]


def test_only_accepted_authors_go_on_to_linking(source, typing):
    result = divided(source, MONTAUK, WALK)
    with pytest.raises(WorkshopError, match="no approved row"):
        result.write_authors(source.with_name("authors.csv"))
    typing("y", "n")
    authors = confirm_references(result.out).write_authors(source.with_name("authors.csv"))
    assert link_names(authors, use_model=False).names == ["Frisch, Max"]


def test_an_output_with_decisions_or_other_work_is_not_overwritten(source, typing):
    typing("y")
    out = confirm_references(divided(source, MONTAUK, WALK).out).out
    source.write_text(WALSER, "utf-8")
    with pytest.raises(WorkshopError, match="holds your decisions"):
        divided(source)
    for work in (out.read_text("utf-8").replace("divided_on", "divided_on,my notes"), "name\nFrisch\n"):
        out.write_text(work, "utf-8")
        with pytest.raises(WorkshopError, match="holds other work"):
            divided(source)
        assert out.read_text("utf-8") == work


def test_her_own_columns_stay(tmp_path):
    (tmp_path / "loans.csv").write_text(f"reader;reference\n007;{FRISCH}\n008;\n", "utf-8")
    lines = divided(tmp_path / "loans.csv", MONTAUK).out.read_text("utf-8").splitlines()
    assert lines[1].startswith(f"007;{FRISCH};Frisch, Max;Montauk;1975") and lines[2].strip(";") == "008"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "a.txt is empty"),
        ("a.txt", b"a\0b", "not text"),
        ("a.txt", b"word " * 400, "its own line"),
        ("a.docx", b"broken", "a.docx is"),
        ("a.csv", b"reference\n", "no references"),
        ("a.csv", b"name\nFrisch\n", "no column 'reference'"),
        ("a.csv", b"reference,year\nFrisch,1\n", "column 'year' already"),
    ],
)
def test_an_unfit_input_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(WorkshopError, match=cause):
        divided(tmp_path / name)
    assert not (tmp_path / "out.csv").exists()
