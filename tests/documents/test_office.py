import re
from zipfile import ZipFile

import pytest

from tests.documents.writing import paragraph, table
from workshop.documents import office
from workshop.errors import WorkshopError
from workshop.models import ScriptedModel
from workshop.rag import Index, cited_answer, read_documents

# Not in it: a comment, a deleted year and hidden text.
SHOWN = [
    "# Archiv der Seilbahn (erfunden)",
    "# Geschichte",
    "Die Verwaltung sass in Zürich bis 1974 ¹. Siehe den Katalog.\n¹ Laut dem Handelsregister.",
    "Personalakten sind bis 2054 gesperrt.²\n² Gesuche gehen an die Leitung.",
    "## Bestand",
    "| Schachtel | Inhalt | Jahre |",
    "| Schachtel: 23 | Inhalt: Glasnegative; Abzüge | Jahre: 1927 |",
    "| Schachtel: 23 | Inhalt: Stadtpläne | Jahre: 1931 |",
    "| Schachtel: 24 | Jahre: 1936 |",
    "1. Protokolle",
    "a) Vorstand",
    "2. Kassenbücher",
    "Offen am Dienstag\nund ~~Montag~~ Donnerstag.",
    "Nur im Lesesaal.",
    "Seit 1951 ³ im Nord-Süd-Trakt.",
    "Signatur TA 17",
]


def changed(source, target, part, change):
    with ZipFile(source) as original, ZipFile(target, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, change(original.read(name).decode()) if name == part else original.read(name))
    return target


@pytest.fixture
def word(files, tmp_path):
    """The text of a Word file with this body."""

    def read(body):
        def with_body(markup):
            return f"{markup.partition('<w:body>')[0]}<w:body>{body}</w:body></w:document>"

        path = changed(files / "aid.docx", tmp_path / "Liste.docx", "word/document.xml", with_body)
        return read_documents(path)[0]

    return read


@pytest.mark.parametrize("name", ["aid.docx", "aid.odt"])
def test_both_formats_give_what_the_page_shows(files, name):
    (document,) = read_documents(files / name)
    paragraphs = document.text.split("\n\n")
    paragraphs.remove("Stand vom Mai.")  # a box that is fixed to the page has no place in the order
    assert paragraphs == SHOWN
    assert (document.title, document.source) == ("Archiv der Seilbahn (erfunden)", name)


def test_a_year_with_a_footnote_is_found_and_may_be_cited(files):
    index = Index.build(read_documents(files / "aid.docx"), size=150, overlap=0)
    assert "Handelsregister" in index.search("1974")[0].text
    model = ScriptedModel(["Bis 1974 [1]."])
    assert cited_answer("Bis wann sass die Verwaltung in Zürich?", index, model).text == "Bis 1974 [1]."


def test_a_long_table_is_cut_between_rows_that_each_name_their_columns(word):
    rows = [(str(number), "Briefe. Dazu Fotos", str(1900 + number)) for number in range(1, 80)]
    document = word(table(("Box", "Inhalt", "Jahr"), *rows))
    assert document.title == "Liste"
    for passage in document.passages()[1:]:
        assert passage.text.startswith("| Box: ") and passage.text.endswith(" |")


@pytest.mark.parametrize(
    "rows",
    [
        [("Titel", "Seilbahn"), ("Umfang", "12"), ("Schachteln", "24")],
        [("TA 1", "Briefe", "undatiert"), ("TA 2", "Fotos", "1931"), ("TA 3", "Pläne", "1936")],
    ],
)
def test_a_first_row_that_is_no_header_labels_nothing(word, rows):
    assert word(table(*rows)).text.split("\n\n") == [f"| {' | '.join(row)} |" for row in rows]


def test_a_word_file_may_call_its_elements_by_another_prefix(files, tmp_path):
    def renamed(markup):
        return re.sub(r"\bw:", "ns0:", markup).replace("xmlns:w=", "xmlns:ns0=")

    path = changed(files / "aid.docx", tmp_path / "a.docx", "word/document.xml", renamed)
    assert read_documents(path)[0].text == read_documents(files / "aid.docx")[0].text


def test_a_hidden_paragraph_mark_hides_no_text(word):
    body = "<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr><w:r><w:t>Sichtbar</w:t></w:r></w:p>"
    assert word(body).text == "Sichtbar"


def test_content_controls_and_fields_give_their_text_and_not_their_code(word):
    marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
    code, result = "<w:r><w:instrText>DOCPROPERTY Ort</w:instrText></w:r>", "<w:r><w:t>Bern</w:t></w:r>"
    field = f"<w:p>{marks[0]}{code}{marks[1]}{result}{marks[2]}</w:p>"
    assert (
        word(f"<w:sdt><w:sdtContent>{paragraph('Ort')}</w:sdtContent></w:sdt>{field}").text == "Ort\n\nBern"
    )


def test_each_file_that_gives_no_text_names_its_cause(files, tmp_path, word):
    (tmp_path / "cut.docx").write_bytes((files / "aid.docx").read_bytes()[:3000])
    (tmp_path / "old.docx").write_bytes(rb"{\rtf1 Text}")
    entry = '<manifest:file-entry manifest:full-path="content.xml">'
    entry += "<manifest:encryption-data/></manifest:file-entry>"
    end = "</manifest:manifest>"
    changed(
        files / "aid.odt",
        tmp_path / "locked.odt",
        "META-INF/manifest.xml",
        lambda m: m.replace(end, entry + end),
    )
    for name, cause in {"cut.docx": "damaged", "old.docx": "really a .rtf", "locked.odt": "password"}.items():
        with pytest.raises(WorkshopError, match=f"{name} is .*{cause}"):
            read_documents(tmp_path / name)
    with pytest.raises(WorkshopError, match="no text"):
        word("<w:p/>")


def test_a_file_that_unpacks_to_too_much_is_refused(files, monkeypatch):
    monkeypatch.setattr(office, "LARGEST_MARKUP", 1000)
    with pytest.raises(WorkshopError, match="too large"):
        read_documents(files / "aid.odt")
