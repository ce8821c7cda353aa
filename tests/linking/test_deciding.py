import csv
import shutil
from pathlib import Path

import pytest
import typer
from openpyxl import load_workbook
from typer.testing import CliRunner

from benchmarks.linking_lobid import Lobid, online
from workshop.cli.link import command
from workshop.errors import ModelError, NobodyThere, WorkshopError
from workshop.linking import link_names
from workshop.models import ScriptedModel
from workshop.records.record import Record

WRITER, POLITICIAN, FRISCH, WALSER = "11856109X", "131837702", "118536109", "118628860"
THREE = "name\nMax Frisch\nGottfried Keller\nRobert Walser\n"
NOTED = "name,note\nGottfried Keller,a speech\nGottfried Keller,a novel\n"


def numbers(result):
    return [row.gnd for row in result.rows]


def test_the_person_picks_rejects_and_skips(link, typing, capsys):
    typing("", "7", "118536108", "y", "none", "s")
    rows = link(THREE, autonomy="draft").rows
    assert [(row.status, row.gnd, row.decided_by) for row in rows] == [
        ("linked", FRISCH, "person"),
        ("no_match", "", "person"),
        ("suggested", "", ""),
    ]
    shown = capsys.readouterr().out
    assert WRITER in shown and POLITICIAN in shown


def test_repeated_names_are_decided_one_by_one(link, typing):
    typing(WRITER, f"https://d-nb.info/gnd/{POLITICIAN}", "s")
    assert numbers(link("name\n" + "Gottfried Keller\n" * 3, autonomy="draft")) == [WRITER, POLITICIAN, ""]


def test_the_person_searches_again(link, typing):
    typing("/Robert Walser", "1")
    [row] = link("name\nthe Biel poet\n", autonomy="draft").rows
    assert (row.gnd, row.hls, row.suggested_gnd) == (WALSER, "012378", "")


def test_a_typed_number_of_someone_else_needs_a_second_look(link, typing):
    typing(WALSER, "s", WALSER, "1", "q")
    assert numbers(link(THREE, autonomy="draft")) == ["", WALSER, ""]


def test_undo_reaches_into_an_earlier_sitting(link, typing):
    typing("u", "1", WRITER, "q")
    link(THREE, autonomy="draft")
    typing("u", POLITICIAN, "u", "q")
    link(THREE, autonomy="draft")
    assert numbers(link(THREE)) == [FRISCH, "", ""]


@pytest.mark.parametrize(
    ("stop", "raised"), [(EOFError(), NobodyThere), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_an_interrupted_review_resumes_and_auto_approve_decides_nothing(
    link, typing, saved, monkeypatch, stop, raised
):
    monkeypatch.setenv("WORKSHOP_AUTO_APPROVE", "1")
    typing("1", stop)
    with pytest.raises(raised):
        link(THREE, autonomy="draft")
    assert [row[2] for row in saved()] == ["gnd", FRISCH, "", ""]
    typing(WRITER, "1")
    assert numbers(link(THREE, autonomy="draft")) == [FRISCH, WRITER, WALSER]


def test_a_line_cut_off_by_a_crash_loses_no_other_decision(link, tmp_path):
    link(THREE, autonomy="draft", script=["1"])
    with (tmp_path / "linked.csv.progress.jsonl").open("ab") as file:
        file.write(b'\n{"version": 1, "row": "D\xc3')
    link(THREE, autonomy="draft", script=[WRITER])
    assert [(row.gnd, row.decided_by) for row in link(THREE).rows[:2]] == [
        (FRISCH, "script"),
        (WRITER, "script"),
    ]


def test_newer_progress_is_refused(link, tmp_path):
    (tmp_path / "linked.csv.progress.jsonl").write_text('{"version": 2}')
    with pytest.raises(WorkshopError, match="format version 2"):
        link(THREE)


def test_decisions_follow_their_rows_and_no_others(link, tmp_path):
    link(NOTED, autonomy="draft", script=[POLITICIAN, WRITER])
    assert numbers(link("name,note\nGottfried Keller,a novel\nGottfried Keller,a speech\n")) == [
        WRITER,
        POLITICIAN,
    ]
    changed = NOTED.replace("a speech", "a poem")
    with pytest.raises(WorkshopError, match="changed or gone"):
        link(changed)
    (tmp_path / "linked.csv").rename(tmp_path / "old.csv")
    assert numbers(link(changed)) == ["", WRITER]


def test_a_decision_on_one_of_two_equal_rows_does_not_pass_to_the_other(link, tmp_path):
    link("name\nGottfried Keller\nGottfried Keller\n", autonomy="draft", script=[WRITER])
    (tmp_path / "linked.csv").unlink()
    assert numbers(link("name\nGottfried Keller\n")) == [""]


def test_an_edited_output_is_left_alone(link, tmp_path):
    out = link(THREE).out
    out.write_bytes(edited := out.read_bytes() + b"my note")
    with pytest.raises(WorkshopError, match="--reviewed"):
        link(THREE)
    assert out.read_bytes() == edited


def test_a_sorted_and_reviewed_sheet_is_read_back(link, saved, tmp_path):
    link(THREE + "Hermann Hesse\nJohanna Spyri\n")
    header, *rows = saved()
    for row, typed in zip(rows, ["Yes", POLITICIAN, "no", "", WALSER], strict=True):
        row[header.index("gnd")], row[header.index("hls")] = typed, row[header.index("hls")].lstrip("0")
    with (tmp_path / "reviewed.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *reversed(rows)])
    result = link_names(tmp_path / "reviewed.csv", "name", tmp_path / "final.csv", reviewed=True)
    assert numbers(result) == [WALSER, "", "", POLITICIAN, FRISCH]
    assert [row.decided_by for row in result.rows] == ["person", "", "person", "person", "person"]
    assert "Check this number" in result.rows[0].reason and result.rows[4].hls == "011804"
    assert saved("final.csv", ";")[0] == header
    assert link_names(result.out, "name", tmp_path / "again.csv", reviewed=True).rows == result.rows
    with pytest.raises(WorkshopError, match="holds decisions"):
        link(THREE, out="final.csv")


@pytest.mark.parametrize("typed", ["maybe", "118536108", "yes"])
def test_an_unclear_decision_names_its_row(link, tmp_path, typed):
    workbook = load_workbook(link(THREE, out="linked.xlsx").out)
    workbook.active["C3"] = typed
    workbook.save(tmp_path / "linked.xlsx")
    with pytest.raises(WorkshopError, match=f"row 3: '{typed}'"):
        link_names(tmp_path / "linked.xlsx", "name", tmp_path / "final.xlsx", reviewed=True)


def test_the_models_pick_is_only_a_hint(link):
    model = ScriptedModel(['{"record": "B"}', f'{{"record": "{WRITER}"}}'])
    first, second = link(NOTED + "Gottfried Keller,\n", autonomy="act", model=model, use_model=True).rows[:2]
    assert (first.status, first.suggested_gnd, first.gnd) == ("ambiguous", "", "")
    assert "hint" in first.reason and first.rivals.startswith(POLITICIAN)
    assert "hint" not in second.reason and len(model.requests) == 2
    assert model.requests[0].format["properties"]["record"]["enum"] == ["A", "B", "unsure"]
    assert WRITER not in str(model.requests[0].messages)


@pytest.mark.parametrize("model", [None, ScriptedModel([ModelError("Gone.")])])
def test_without_a_model_the_job_goes_on_and_says_so_once(link, capsys, model):
    assert link(NOTED, model=model, use_model=True).counts == {"ambiguous": 2}
    assert capsys.readouterr().out.count("without a model") == 1


def test_known_ids_measure_distinct_cases(link):
    rows = [f"Max Frisch,{FRISCH}"] * 90 + [
        f"Gottfried Keller,{WRITER}",
        "Robert Walser,none",
        "Hermann Hesse,",
    ]
    quality = link("\n".join(["name,checked", *rows]), known="checked").quality
    assert (quality.known, quality.suggested, quality.right, quality.setting) == (3, 2, 1, "suggest")
    assert "1 of 2 (50.0%; 95% interval 9.5% to 90.5%)" in str(quality)


def test_the_command_reviews_and_reports(tmp_path):
    (tmp_path / "in.csv").write_text(f"who,year,id\nGottfried Keller,1873,{POLITICIAN}\n")
    app = typer.Typer()
    app.command()(command)
    options = ["--column", "who", "--birth", "year", "--known", "id", "--autonomy", "draft", "--no-model"]
    run = CliRunner().invoke(
        app, [str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.tsv"), *options], "1\n"
    )
    assert run.exit_code == 0 and "1 linked" in run.output and "Precision: 1 of 1" in run.output
    assert f"\t{POLITICIAN}\t{POLITICIAN}\t" in (tmp_path / "out.tsv").read_text("utf-8")


def test_the_review_can_pass_over_the_suggestions(link, typing):
    typing(WRITER)
    assert numbers(link(THREE, autonomy="draft", doubtful=True)) == ["", WRITER, ""]
    with pytest.raises(WorkshopError, match="doubtful=True"):
        link(THREE, doubtful=True)


def test_the_review_shows_what_tells_namesakes_apart(link, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    record = Record(
        FRISCH, "Person", "Muster, Ada", ("Beispiel, A.",), birthplace="Olten", description="Malte."
    )
    with online(Lobid([record])):
        link("name\nAda Muster\n", autonomy="draft", script=["s"])
    shown = capsys.readouterr().out
    assert all(
        part in shown for part in ("Olten", "Beispiel, A.", "Malte.", f"https://d-nb.info/gnd/{FRISCH}")
    )


def test_rejecting_an_empty_offline_list_is_no_no_match(link, tmp_path):
    result = link("name\nAda Muster\n", autonomy="draft", script=["n"])
    assert (result.rows[0].status, result.rows[0].decided_by) == ("not_in_offline_data", "script")
    again = link_names(result.out, "name", tmp_path / "final.csv", reviewed=True)
    assert again.rows == result.rows


@pytest.fixture
def read_back(saved, tmp_path):
    """Gives the columns of linked.csv these values, as in a spreadsheet program, and reads it back."""

    def run(**columns):
        header, *rows = saved()
        for column, values in columns.items():
            for row, value in zip(rows, values, strict=True):
                row[header.index(column)] = value
        with (tmp_path / "reviewed.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return link_names(tmp_path / "reviewed.csv", "name", reviewed=True, use_model=False)

    return run


@pytest.mark.parametrize(
    "other", ["Hermann Hesse", "Max Frisch (1850-1920)", "Frau Max Frisch", "Maxa Frisch"]
)
def test_a_link_does_not_stay_on_a_row_whose_name_has_changed(link, read_back, other):
    link("name\nMax Frisch\n", autonomy="draft", script=["y"])
    [row] = read_back(name=[other]).rows
    assert row.gnd == "" and "not taken over" in row.reason


def test_no_decision_is_taken_from_columns_that_were_sorted_apart(link, read_back, capsys):
    link(THREE + "Ada Muster\n")
    names = ["Gottfried Keller", "Robert Walser", "Ada Muster", "Max Frisch"]
    result = read_back(name=names, gnd=["yes", WRITER, "no", WALSER])
    assert [(row.gnd, row.decided_by) for row in result.rows] == [("", "")] * 4
    assert result.rows[1].suggested_gnd == WALSER and "columns sorted" in capsys.readouterr().out


def test_a_link_that_was_meant_stays_with_its_own_name(link, read_back):
    link("name\nthe Biel poet\nthe other one\n", autonomy="draft", script=[WALSER, "1", FRISCH, "1"])
    assert numbers(read_back(name=["the Biel poet", "Hermann Hesse"])) == [WALSER, ""]


def test_a_link_made_online_is_compared_with_its_heading_offline(link, read_back):
    pen_name = Record("116473207", "Person", "Muster, Ada", ("Beispiel, Berta",), "1900", "1980")
    with online(Lobid([pen_name])):
        link("name\nBerta Beispiel (1900-1980)\nAda Muster (1900-1980)\n", autonomy="act")
    assert numbers(read_back(name=["Berta Beispiel", "Ada Muster (1700-1750)"])) == [pen_name.gnd, ""]


@pytest.mark.parametrize(
    ("typed", "linked"),
    [("yes", f"{FRISCH} || {WALSER}"), ("no; yes", f" || {WALSER}"), (WALSER, f" || {WALSER}")],
)
def test_several_names_of_a_cell_are_read_back(link, read_back, typed, linked):
    link("name,id\nMax Frisch; Robert Walser,1\n")
    result = read_back(gnd=[typed])
    assert numbers(result) == [linked]
    assert link_names(result.out, "name", reviewed=True).rows == result.rows


def test_progress_of_the_first_release_resumes_with_every_decision(tmp_path):
    """That release wrote these files: at `draft` offline, then at `act` against a stand-in for lobid."""
    shutil.copytree(Path(__file__).parent / "first_release", tmp_path, dirs_exist_ok=True)
    result = link_names(tmp_path / "names.csv", "name", tmp_path / "linked.csv", autonomy="act")
    assert [(row.gnd, row.decided_by) for row in result.rows] == [
        (WRITER, "person"),
        ("", "person"),
        (f" || {WALSER}", " || person"),
        (FRISCH, "program"),
        (WALSER, "program"),
        ("", ""),  # Frau Max Frisch, whom it had linked to her husband
    ]
    assert ["Check this link" in row.reason for row in result.rows[3:5]] == [False, True]
