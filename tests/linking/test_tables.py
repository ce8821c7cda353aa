from datetime import datetime

import pytest
from openpyxl import Workbook, load_workbook

from benchmarks.linking_lobid import Lobid, online
from workshop.errors import WorkshopError
from workshop.linking import link_names
from workshop.linking.outcomes import COLUMNS
from workshop.records.record import Record

WRITER = "11856109X"


@pytest.mark.parametrize(
    "text",
    [
        'name,born\n"Keller, Gottfried",1819\n',
        "\ufeffName ;Geburtsjahr\r\nKeller, Gottfried;19.07.1819\r\n",
        "sep=;\nname;born\nKeller, Gottfried;1819",
        "born\tNAME\r1819\tKeller, Gottfried\r",
        'id, name, born\n1, "Keller, Gottfried", 1819\n',
        'Senders, 1850\nName,\n\nname,born\n"Keller, Gottfried",1819\n\n\n',
        "name\nKeller, Gottfried, 1819-1890\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(link, text):
    assert [row.suggested_gnd for row in link(text).rows] == [WRITER]


def test_every_row_and_cell_is_kept_in_order(link, saved):
    result = link('A title\nid;name;note\n007; Max Frisch ;"=1+1\nmore"\n\n8;;x\n9;Max Frisch;a;stray\n')
    rows = saved(separator=";")
    assert rows[:2] == [["A title"], ["id", "name", "note", "", *COLUMNS]]
    assert [row[:4] for row in rows[2:]] == [
        ["007", " Max Frisch ", "=1+1\nmore", ""],
        ["", "", "", ""],
        ["8", "", "x", ""],
        ["9", "Max Frisch", "a", "stray"],
    ]
    assert [row.status for row in result.rows] == ["suggested", "empty", "empty", "ambiguous"]
    assert "more cells than the header" in result.rows[3].reason


def test_an_existing_column_is_never_overwritten(link, saved):
    link("name,GND,status\nMax Frisch,mine,also mine\n")
    row = dict(zip(*saved(), strict=True))
    assert (row["GND"], row["status"], row["gnd_2"], row["status_2"]) == (
        "mine",
        "also mine",
        "",
        "suggested",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name\nDürrenmatt".encode("cp1252"), "CSV UTF-8"),
        ("name\nFrisch".encode("utf-16"), "CSV UTF-8"),
        (b"", "It is empty"),
        (b"id;sender\n1;Frisch", "'id', 'sender'"),
        (b"name,name\na,b", "2 columns called"),
        (b'name,id\n"Frisch,1\nWalser,2\n', "Row 2 .* quotation mark"),
    ],
)
def test_a_bad_file_gets_its_cause_and_no_output(link, tmp_path, content, cause):
    with pytest.raises(WorkshopError, match=cause):
        link(content)
    assert [path.name for path in tmp_path.iterdir()] == ["names.csv"]


def test_the_input_is_never_the_output(link, tmp_path):
    with pytest.raises(WorkshopError, match="never overwritten"):
        link("name\nMax Frisch\n", out=f"../{tmp_path.name}/names.csv")
    assert (tmp_path / "names.csv").read_text() == "name\nMax Frisch\n"


def test_a_workbook_keeps_its_sheets_formulas_and_types(tmp_path):
    workbook = Workbook()
    workbook.active["A1"] = "Notes"
    sheet = workbook.create_sheet("Letters")
    for row in [["Title"], ["name", "born", "sum"], ["Gottfried Keller", datetime(1819, 7, 19), "=1+1"]]:
        sheet.append(row)
    workbook.save(tmp_path / "in.xlsx")
    link_names(tmp_path / "in.xlsx", "name", tmp_path / "out.xlsx", use_model=False)
    written = load_workbook(tmp_path / "out.xlsx")
    row = dict(zip(*list(written["Letters"].values)[1:], strict=True))
    assert written.worksheets[0]["A1"].value == "Notes"
    assert (row["born"], row["sum"]) == (datetime(1819, 7, 19), "=1+1")
    assert (row["suggested_gnd"], row["hls"]) == (WRITER, "012024")


def test_columns_are_added_after_the_last_value_or_formula(tmp_path):
    workbook = Workbook()
    for row in [["name"], ["Max Frisch", "=1+1"]]:
        workbook.active.append(row)
    workbook.active["Z2"].number_format = "@"
    workbook.save(tmp_path / "in.xlsx")
    sheet = load_workbook(link_names(tmp_path / "in.xlsx", "name", tmp_path / "out.xlsx").out).active
    assert (sheet["B2"].value, sheet["C1"].value) == ("=1+1", "suggested_gnd")


def test_two_sheets_with_the_column_need_a_choice(tmp_path):
    workbook = Workbook()
    workbook.active.append(["name"])
    workbook.create_sheet("Second").append(["name"])
    workbook["Second"].append(["Max Frisch"])
    workbook.save(tmp_path / "in.xlsx")
    with pytest.raises(WorkshopError, match="--sheet"):
        link_names(tmp_path / "in.xlsx", "name", tmp_path / "out.csv")
    assert link_names(tmp_path / "in.xlsx", "name", tmp_path / "out.csv", sheet="second").counts == {
        "suggested": 1
    }


def test_no_text_becomes_a_formula(link, saved, tmp_path):
    with online(Lobid([Record(WRITER, "Person", "=SUM(A1)", variants=("Keller, Gottfried",))])):
        for out in ("linked.csv", "linked.xlsx"):
            link("name,note\nGottfried Keller,=1+1\x1b\n", out=out)
    assert dict(zip(*saved(), strict=True))["heading"] == "'=SUM(A1)"
    cells = load_workbook(tmp_path / "linked.xlsx").active[2]
    assert [cell.data_type for cell in cells if str(cell.value).startswith("=")] == ["s", "s"]
