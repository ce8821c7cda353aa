"""EAD a unit at a time, and lists a row at a time."""

import openpyxl
import pytest

from workshop.errors import WorkshopError
from workshop.rag import Index, read_documents

AID = """<ead><eadheader><titleproper>Nachlass <emph>A</emph>mrein</titleproper></eadheader>
<archdesc><did><unitid>NL 4</unitid><unittitle>Amrein</unittitle></did><dsc>
<c01><did><unittitle>Briefe</unittitle><unitdate normal="1920/1930"/></did>
  <c02><did><unittitle>An <persname>Bodmer</persname>, Zürich</unittitle><unitid type="alt">7</unitid>
    <unitid>NL 4.1</unitid><unitdate>1921</unitdate><container type="Box">3</container></did>
    <odd audience="internal"><p>Schimmel</p></odd>
    <controlaccess><persname>Caduff</persname><persname>Dubach</persname></controlaccess>
    <scopecontent><head>Enthält</head>
    <p>Seit 1951<emph render="super">3</emph><lb/>12 Fotos</p></scopecontent></c02>
  <c02 audience="internal"><did><unittitle>Gesperrt</unittitle></did>
    <c03><did><unitid>X</unitid></did></c03></c02>
</c01></dsc></archdesc></ead>"""
UNIT = (
    "| Shelfmark: NL 4.1 | Shelfmark (alt): 7 | Dates: 1921 | Title: An Bodmer, Zürich | Container (Box): 3 "
    "| Index: Caduff; Dubach | Enthält: Seit 1951 ³; 12 Fotos | Part of: NL 4, Amrein > Briefe, 1920/1930 |"
)


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
@pytest.mark.parametrize("doctype", ["", '<!DOCTYPE ead SYSTEM "ead.dtd">'])
def test_each_public_unit_is_a_document(tmp_path, encoding, doctype):
    (path := tmp_path / "a.xml").write_text(
        f'<?xml version="1.0" encoding="{encoding}"?>{doctype}{AID}', encoding
    )
    _, _, unit = read_documents(path)
    assert (unit.title, unit.source, unit.text) == ("Nachlass Amrein", "a.xml, unit 3 (NL 4.1)", UNIT)


def test_a_range_of_dates_in_ead3_is_one_date(tmp_path):
    dates = "<daterange><fromdate>1920</fromdate><todate>1930</todate></daterange>"
    did = f"<did><unitdatestructured>{dates}</unitdatestructured></did>"
    (path := tmp_path / "a.xml").write_text(f"<ead><archdesc>{did}</archdesc></ead>")
    assert read_documents(path)[0].text == "| Dates: 1920–1930 |"


def test_a_table_in_a_unit_keeps_its_labels_and_nothing_internal(tmp_path):
    columns = "".join(f'<colspec colname="{name}"/>' for name in "abc")
    head = "<thead><row><entry>Von</entry><entry>An</entry><entry>Ort</entry></row></thead>"
    row = '<entry namest="a" nameend="b">Rat<emph audience="internal">weg</emph></entry>'
    row += '<entry audience="internal">weg</entry>'
    table = f"<table><tgroup>{columns}{head}<tbody><row>{row}</row></tbody></tgroup>"
    table += '<tgroup audience="internal"><tbody><row><entry>weg</entry></row></tbody></tgroup></table>'
    (path := tmp_path / "a.xml").write_text(f"<ead><archdesc><odd>{table}</odd></archdesc></ead>")
    assert read_documents(path)[0].text == "| Note: (Von; An; Ort); (Von / An: Rat) |"


def test_a_real_finding_aid_has_shelfmark_and_dates_in_each_passage_of_a_unit(shared):
    documents = read_documents(shared / "formats" / "ead" / "findbuch-max.xml")
    (unit,) = [one for one in documents if one.source.endswith("(Archivaliensignatur)")]
    assert len(documents) == 6 and len(unit.passages()) > 1
    assert all(
        "Shelfmark: Archivaliensignatur" in one.text and "Dates: Laufzeit" in one.text
        for one in unit.passages()
    )


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('<!DOCTYPE ead [<!ENTITY x SYSTEM "a.txt">]><ead>&x;</ead>', "entity 'x'"),
        ("<TEI>Text</TEI>", "not EAD"),
        ("<ead><archdesc>", "not well-formed"),
    ],
)
def test_other_xml_is_refused_with_its_cause(tmp_path, text, told):
    (path := tmp_path / "a.xml").write_text(text)
    with pytest.raises(WorkshopError, match=told):
        read_documents(path)


def test_a_workbook_gives_its_visible_rows_with_their_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Archiv der Bahn"],
        [],
        ["Signatur", "Titel", "Intern", "Laufzeit"],
        ["TA 1", "Pläne", "x", 1920],
        ["TA 2", "Lohn", "y", 1921],
        [None, "Fotos", "z", "1922-1930"],
    ]:
        book.active.append(row)
    book.active.merge_cells("A5:A6")
    book.active.row_dimensions[5].hidden = book.active.column_dimensions["C"].hidden = True
    book.create_sheet("Gesperrt").append(["Schimmel"])
    book["Gesperrt"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    documents = read_documents(path)
    assert [(one.source, one.text) for one in documents] == [
        ("a.xlsx, top", "Archiv der Bahn"),
        ("a.xlsx, row 4", "| Signatur: TA 1 | Titel: Pläne | Laufzeit: 1920 |"),
        ("a.xlsx, row 6", "| Signatur: TA 2 | Titel: Fotos | Laufzeit: 1922-1930 |"),
    ]
    assert Index.build(documents, keywords_only=True).search("Fotos")[0].source == "a.xlsx, row 6"


def test_a_list_that_begins_with_its_data_gets_no_labels(tmp_path):
    (path := tmp_path / "a.csv").write_text("TA 1;;Pläne\nTA 2;1921;Fotos\n", "utf-8")
    assert [one.text for one in read_documents(path)] == ["| TA 1 |  | Pläne |", "| TA 2 | 1921 | Fotos |"]
