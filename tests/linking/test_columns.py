import os
from datetime import datetime

import pytest
from openpyxl import Workbook, load_workbook

from benchmarks.linking_lobid import Lobid, member, online
from workshop.errors import WorkshopError
from workshop.linking import link_names
from workshop.linking.columns.added import ADDED
from workshop.records.record import Record

WRITER, POLITICIAN, FRISCH, WALSER = "11856109X", "131837702", "118536109", "118628860"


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
        "name;métier;Geb.-Datum\r\nKeller, Gottfried;écrivain;-29384\r\n".encode("cp1252"),
        "name\tdata di nascita\r\nKeller, Gottfried\t19 luglio 1819\r\n".encode("utf-16"),
        "Name,Vorname(n),born in,†\nKeller,Gottfried,Zürich 1,1890\n",
        "name,surname,année de décès\nGottfried,Keller,1890\n",
        "name,first name,DOB\nGottfried Keller,Gottfried,1819\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(link, text):
    assert [row.suggested_gnd for row in link(text).rows] == [WRITER]


@pytest.mark.parametrize(
    "header",
    ["Name, Vorname", "Familienname, Vorname", "Surname, First name", "Nom et prénom", "Vorname Name"],
)
def test_a_header_may_name_both_parts_of_the_name(tmp_path, header):
    (tmp_path / "in.csv").write_text(f"{header};Geburt\nKeller, Gottfried;1819\n", "utf-8")
    assert link_names(tmp_path / "in.csv", use_model=False).rows[0].suggested_gnd == WRITER


def test_every_row_and_cell_is_kept_in_order(link, saved):
    result = link('A title\nid;name;note\n007; Max Frisch ;"=1+1\nmore"\n\n8;;x\n9;Max Frisch;a;stray\n')
    rows = saved(separator=";")
    assert rows[:2] == [["A title"], ["id", "name", "note", "", *ADDED]]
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
        (b'<?xml version="1.0"?><mods><name>Frisch</name></mods>', "is XML"),
        (b"", r"^The table in names.csv is empty\.$"),
        (b"id;sender\n1;Frisch", "'id', 'sender'.* --column"),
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


@pytest.mark.parametrize("header", ["Nome;Cognome", "Name;Surname"])
def test_the_column_and_the_output_need_not_be_named(tmp_path, header):
    (tmp_path / "autori.csv").write_text(f"{header}\nMax;Frisch\n")
    result = link_names(tmp_path / "autori.csv", use_model=False)
    assert (result.out.name, result.names, result.rows[0].suggested_gnd) == (
        "autori-linked.csv",
        ["Frisch, Max"],
        FRISCH,
    )


def test_forenames_are_taken_only_for_the_column_they_belong_to(tmp_path):
    (tmp_path / "in.csv").write_text("Absender,Name,Vorname,VN\nWalser,Frisch,Max,Robert\n")
    assert link_names(tmp_path / "in.csv", "Absender", use_model=False).names == ["Walser"]
    assert link_names(tmp_path / "in.csv", "Absender", forename="VN").rows[0].suggested_gnd == WALSER


@pytest.mark.parametrize(
    "cell",
    [
        "Frisch, Max (1911-1991); Walser, Robert",
        "Frisch, Max|Walser, Robert",
        "Max Frisch und Robert Walser",
        "Frisch, Max / Walser, Robert;",
        "Frisch, Max_x000D_\nWalser, Robert",
    ],
)
def test_each_of_several_names_in_a_cell_is_looked_up(link, cell):
    result = link(f'name,id\n"{cell}",1\n')
    assert [row.suggested_gnd for row in result.rows] == [f"{FRISCH} || {WALSER}"]
    assert result.counts == {"suggested": 2}


def test_a_date_column_serves_several_names_only_with_a_value_for_each(link):
    cell = "Gottfried Keller; Max Frisch"
    paired, unclear = link(f"name,born\n{cell},1819; 1911\n{cell},1819\n").rows
    assert (paired.suggested_gnd, unclear.suggested_gnd) == (f"{WRITER} || {FRISCH}", f" || {FRISCH}")
    assert "whom it means" in unclear.reason


def test_each_row_may_have_its_own_type(link):
    rows = link("name,Typ\nBern,Ort\nUniversität Bern,Körperschaft\nMax Frisch,\nMax Frisch,Brief\n").rows
    assert [row.heading for row in rows[:3]] == ["Bern", "Universität Bern", "Frisch, Max (1911-1991)"]
    assert rows[3].status == "ambiguous" and "'Brief' was not understood" in rows[3].reason
    assert link("name,Typ\nMax Frisch,Brief\n", out="letters.csv").counts == {"suggested": 1}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_rerun_keeps_the_outputs_permissions(link, mode):
    link("name\nMax Frisch\n").out.chmod(mode)
    assert link("name\nMax Frisch\n").out.stat().st_mode & 0o777 == mode


def test_the_command_says_what_an_output_leaves_behind(tmp_path, capsys):
    workbook = Workbook()
    workbook.active.append(["name"])
    workbook.create_sheet("Notes")["A1"] = "mine"
    workbook.save(tmp_path / "in.xlsx")
    link_names(tmp_path / "in.xlsx", out=tmp_path / "out.csv")
    assert "leaves behind" in capsys.readouterr().out


LETTERS = "name,{}\nGottfried Keller,1850-03-01\nGottfried Keller,4.5.1930\nMax Frisch,1842\n"


@pytest.mark.parametrize(
    ("header", "when"), [("Datum", "Datum"), ("Briefdatum", None), ("Jahrgang", "Jahrgang")]
)
def test_the_date_of_a_document_rules_out_who_was_not_alive(link, header, when):
    rows = link(LETTERS.format(header), when=when).rows
    assert [row.suggested_gnd for row in rows] == [WRITER, POLITICIAN, ""]
    assert "not alive" in rows[2].reason


def test_dates_of_documents_are_never_read_as_births(link):
    assert link("name,Dates\nGottfried Keller,1873-05-01\n").rows[0].status == "ambiguous"
    assert link("name,Dates\nGottfried Keller,1873-\n").rows[0].suggested_gnd == POLITICIAN
    for options in [{"dates": "Datum"}, {"birth": "Datum", "when": "Datum"}]:
        with pytest.raises(WorkshopError, match=r"dates of documents.* --when"):
            link(LETTERS.format("Datum"), **options)


def test_the_date_of_a_document_counts_in_a_list_of_bodies(link):
    body = Record(FRISCH, "CorporateBody", "Galerie Muster")
    with online(Lobid([member(body) | {"dateOfEstablishment": ["1951"]}])):
        rows = link("name,when\nGalerie Muster,1960\nGalerie Muster,1842\n", type="CorporateBody").rows
    assert [row.suggested_gnd for row in rows] == [FRISCH, ""]
