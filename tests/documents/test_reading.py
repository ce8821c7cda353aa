import unicodedata

import pytest

from tests.documents.pdfs import PICTURE, lines, write_pdf
from workshop.errors import WorkshopError
from workshop.rag import read_documents

TEXT = "Grüsse aus Genève – „schön“.\n\nZweiter Absatz."


def read(path, data):
    path.write_bytes(data)
    (document,) = read_documents(path)
    return document


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_text_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    document = read(tmp_path / "Brief.TXT", TEXT.replace("\n", newline).encode(encoding))
    assert (document.title, document.text, document.source) == ("Brief", TEXT, "Brief.TXT")


def test_markdown_gives_its_heading_as_title_and_accents_are_composed(tmp_path):
    text = unicodedata.normalize("NFD", "---\nlang: de\n---\n\n# Bestände\n\nText.")
    assert read(tmp_path / "a.md", text.encode()).title == "Bestände"


@pytest.mark.parametrize(
    "encoding, declared",
    [
        ("utf-8", ""),
        ("cp1252", ""),
        ("mac-roman", "macintosh"),
        ("cp1252", "iso-8859-1"),
        ("cp1252", "utf-8"),
    ],
)
def test_a_web_page_gives_what_a_reader_sees(tmp_path, encoding, declared):
    meta = f'<meta charset="{declared}">' if declared else ""
    page = f"""<!DOCTYPE html><head>{meta}<title>Der\nTitel</title><style>p {{}}</style></head><nav>Menü</nav>
        <p>Gr&uuml;sse aus\n<b>Gen</b>ève – „schön“.<!-- Notiz --><script>x()</script><p>Zweiter Absatz.</p>
        <table><tr><td>1</td><td>Briefe</td></tr><tr><td>2</td><td>Pläne<br>Karten</td></tr></table>"""
    document = read(tmp_path / "a.htm", page.encode(encoding))
    assert (document.title, document.text) == (
        "Der Titel",
        TEXT + "\n\n| 1 | Briefe |\n\n| 2 | Pläne; Karten |",
    )


def test_a_page_that_never_closes_its_tags_is_read(tmp_path):
    assert read(tmp_path / "a.html", b"<p>Satz. " * 2000).text.count("Satz.") == 2000


def test_a_raised_number_on_a_web_page_does_not_change_a_year(tmp_path):
    assert read(tmp_path / "a.html", b"<p>Seit 1951<sup><a>3</a></sup>").text == "Seit 1951 ³"


@pytest.mark.parametrize("hyphen", ["-", "- ", "¬", " ¬", "\xad", "\u2010", "\u2011", "⸗", "="])
@pytest.mark.parametrize("gap", ["\n", "\r\n   ", "\n\n"])
def test_a_broken_word_is_joined_whatever_its_hyphen(tmp_path, hyphen, gap):
    assert read(tmp_path / "a.txt", f"Die Ur{hyphen}{gap}kunden.".encode()).text == "Die Urkunden."


@pytest.mark.parametrize(
    "written, meant",
    [
        ("Ur¬ kunden", "Urkunden"),
        ("Ver\xadwal\xadtung", "Verwaltung"),
        ("Ver-\nwal-\ntung", "Verwaltung"),
        ("VERWAL-\nTUNG", "VERWALTUNG"),
        ("bibliothè-\nque, Dvo-\nřák", "bibliothèque, Dvořák"),
        ("Nord-\nAmerika, Nord¬\nAmerika", "Nord-Amerika, Nord-Amerika"),
        ("1914-\n1918, 20-\njährig", "1914-1918, 20-jährig"),
        ("well-\nknown and well-known", "well-known and well-known"),
        ("Druk-\nkerei, Druckerei, Musik-\nkapelle", "Druckerei, Druckerei, Musikkapelle"),
        ("a thous-\nand and a thousand", "a thousand and a thousand"),
        ("Sommer¬\nund Winterzeit", "Sommer-\nund Winterzeit"),
    ],
)
def test_a_word_keeps_the_hyphen_that_belongs_to_it(tmp_path, written, meant):
    assert read(tmp_path / "a.txt", written.encode()).text == meant


@pytest.mark.parametrize(
    "text",
    [
        "Ein- u. Ausgang",
        "Ein-\nu. Ausgang",
        "Briefe -\nund mehr",
        "Liste\n-\nalt",
        "---\nlang",
        "ab 1950-\n\nAkten",
    ],
)
def test_a_dash_that_breaks_no_word_stays(tmp_path, text):
    assert read(tmp_path / "a.txt", text.encode()).text == text


def test_each_unreadable_file_gets_its_cause(tmp_path):
    for name, data in {"a.doc": b"x", "a.txt": b"\0\1\2", "empty.md": b"", "blank.htm": b"<p>"}.items():
        (tmp_path / name).write_bytes(data)
    causes = {"a.doc": "Save it as .docx", "a.txt": "UTF-8", "no.txt": "cannot be read"}
    for name, cause in (causes | {"empty.md": "no text", "blank.htm": "no text"}).items():
        with pytest.raises(WorkshopError, match=f"{name}.*{cause}"):
            read_documents(tmp_path / name)


def test_a_table_in_markdown_gets_its_labels(tmp_path):
    assert read(tmp_path / "a.md", b"| Von | An |\n|-|-|\n| a | b |").text.endswith("| Von: a | An: b |")


@pytest.mark.parametrize("separator", ";,\t|")
def test_the_line_that_names_the_separator_is_no_text(tmp_path, separator):
    text = "sep=;\nName;Ort\nKeller;Bern\n".replace(";", separator)
    assert read(tmp_path / "a.csv", text.encode()).text == "| Name: Keller | Ort: Bern |"


def test_word_and_open_document_give_the_same_title(files):
    assert read_documents(files / "aid.docx")[0].title == read_documents(files / "aid.odt")[0].title


def test_a_folder_is_read_in_order_without_what_programs_put_there(tmp_path, capsys):
    for name in ["b.html", "b_files/ad.html", "a/c.txt", ".hidden/d.txt", "~$e.docx", "Thumbs.db"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Text.")
    documents = read_documents(tmp_path, licence="CC0")
    assert [(document.source, document.licence) for document in documents] == [
        ("a/c.txt", "CC0"),
        ("b.html", "CC0"),
    ]
    assert capsys.readouterr().out == ""


def test_what_a_folder_leaves_out_takes_two_lines_and_can_be_looked_up(tmp_path, capsys):
    for name in [*(f"{number:02}.jpg" for number in range(60)), "alt.doc", "cut.docx"]:
        (tmp_path / name).write_text("x")
    for number in range(5):
        write_pdf(tmp_path / f"{number}.pdf", lines("Text."), PICTURE)
    documents = read_documents(tmp_path)
    left_out, in_part = capsys.readouterr().out.splitlines()
    assert left_out == (
        "Left out 62 of 67 files: 61 of a kind that is not read (alt.doc, 00.jpg, 01.jpg and 58 more); "
        "1 damaged (cut.docx)."
    )
    assert in_part.endswith("2.pdf (a scan or picture on page 2) and 2 more.")
    assert (len(documents.left_out), len(documents.read_in_part)) == (62, 5)


def test_a_folder_with_nothing_to_read_says_why(tmp_path):
    write_pdf(tmp_path / "scan.pdf", PICTURE)
    with pytest.raises(WorkshopError, match=r"1 without text \(scan.pdf\)"):
        read_documents(tmp_path)
