import csv

import pytest
from openpyxl import load_workbook

from benchmarks.linking_lobid import Lobid, online
from workshop.errors import WorkshopError
from workshop.linking import link_names
from workshop.records.record import Record

WRITER, POLITICIAN, FRISCH, WALSER = "11856109X", "131837702", "118536109", "118628860"
THREE = "name\nMax Frisch\nGottfried Keller\nRobert Walser\n"
NOTED = "name,note\nGottfried Keller,a speech\nGottfried Keller,a novel\n"


def numbers(result):
    return [row.gnd for row in result.rows]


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


@pytest.mark.parametrize("typed", ["maybe", "118536108"])
def test_an_unclear_decision_names_its_row(link, tmp_path, typed):
    workbook = load_workbook(link(THREE, out="linked.xlsx").out)
    workbook.active["C3"] = typed
    workbook.save(tmp_path / "linked.xlsx")
    with pytest.raises(WorkshopError, match=f"row 3: '{typed}'"):
        link_names(tmp_path / "linked.xlsx", "name", tmp_path / "final.xlsx", reviewed=True)


@pytest.fixture
def read_back(saved, tmp_path):
    """Gives the columns of linked.csv these values, as in a spreadsheet program, and reads it back."""

    def run(**columns):
        header, *rows = saved()
        for column, values in columns.items():
            if column not in header:
                header, rows = [*header, column], [[*row, ""] for row in rows]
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
    assert numbers(read_back(name=["Berta Beispiel (1900-1980)", "Ada Muster (1700-1750)"])) == [
        pen_name.gnd,
        "",
    ]


@pytest.mark.parametrize(
    ("typed", "linked"),
    [("yes", f"{FRISCH} || {WALSER}"), ("no; yes", f" || {WALSER}"), (WALSER, f" || {WALSER}")],
)
def test_several_names_of_a_cell_are_read_back(link, read_back, typed, linked):
    link("name,id\nMax Frisch; Robert Walser,1\n")
    result = read_back(gnd=[typed])
    assert numbers(result) == [linked]
    assert link_names(result.out, "name", reviewed=True).rows == result.rows


def test_yes_filled_down_accepts_the_suggestions_that_there_are(link, read_back):
    link(THREE + "Ada Muster\n\nMax Frisch; Gottfried Keller\n")
    assert numbers(read_back(gnd=["yes"] * 6)) == [FRISCH, "", WALSER, "", "", f"{FRISCH} || "]


@pytest.mark.parametrize("header", ["Status", "Reason", "GND", "status_2"])
def test_a_reviewers_own_column_stays(link, read_back, saved, header):
    link(THREE)
    result = read_back(gnd=["yes", "", ""], **{header: ["done", "ask", ""]})
    assert numbers(result) == [FRISCH, "", ""]
    assert [row[-1] for row in saved(result.out.name)] == [header, "done", "ask", ""]


def test_decisions_do_not_depend_on_our_wording_or_on_how_dates_are_spelt(link, read_back):
    link("name,born\nthe Biel poet,1878-04-15\nMax Frisch,\n", autonomy="draft", script=[WALSER, "1", "n"])
    result = read_back(reason=["", "übersetzt"], born=["15.04.1878", ""])
    assert [(row.gnd, row.decided_by) for row in result.rows] == [(WALSER, "script"), ("", "script")]


def test_decisions_that_slip_between_rows_of_one_name_are_not_taken_over(link, read_back):
    link(NOTED)
    assert numbers(read_back(note=["a novel", "a speech"], gnd=[POLITICIAN, WRITER])) == ["", ""]


def test_a_corrected_name_takes_a_number_that_fits_it(link, read_back):
    link("name\nthe Biel poet\n")
    assert numbers(read_back(name=["Robert Walser"], gnd=[WALSER])) == [WALSER]


def test_a_decision_at_draft_on_a_row_that_the_sheet_did_not_settle_is_resumed(link, read_back, tmp_path):
    link("name\nMax Frisch\nAda Muster\n", autonomy="draft", script=["y", "n"])
    read_back(name=["Robert Walser", "Ada Muster"])
    sheet = tmp_path / "reviewed.csv"
    link_names(sheet, reviewed=True, autonomy="draft", script=["y"])
    assert numbers(link_names(sheet, reviewed=True)) == [WALSER, ""]


def test_two_names_of_one_person_in_a_cell_keep_their_links(link, read_back):
    link("name,id\nMax Frisch; Frisch Max,1\n", autonomy="draft", script=["a"])
    assert numbers(read_back()) == [f"{FRISCH} || {FRISCH}"]


def test_a_moved_gnd_column_is_read(link, saved):
    link(THREE)
    header, *rows = [[row[2], *row[:2], *row[3:]] for row in saved()]
    rows[0][0] = "yes"
    sheet = "".join("\t".join(row) + "\n" for row in [header, *rows])
    assert numbers(link(sheet, out="final.csv", reviewed=True)) == [FRISCH, "", ""]
