import unicodedata

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from workshop.errors import WorkshopError
from workshop.rag import read_documents

TEXT = "Grüsse aus Genève – „schön“.\n\nZweiter Absatz."


def read(path, data):
    path.write_bytes(data)
    (document,) = read_documents(path)
    return document


def write_pdf(path, *pages, password=None):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    names = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}
    font = named(**{key: NameObject(value) for key, value in names.items()})
    writer = PdfWriter()
    for text in pages:
        page, contents = writer.add_blank_page(600, 800), StreamObject()
        lines = "".join(f"({line}) Tj T* " for line in text.splitlines())
        contents.set_data(f"BT /F 12 Tf 14 TL 50 700 Td {lines}ET".encode("cp1252"))
        page.update(named(Resources=named(Font=named(F=font))))
        page.replace_contents(contents)
    if password:
        writer.encrypt(password)
    writer.write(path)
    return path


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
    assert (document.title, document.text) == ("Der Titel", TEXT + "\n\n1 Briefe\n2 Pläne\nKarten")


def test_a_page_that_never_closes_its_tags_is_read(tmp_path):
    assert read(tmp_path / "a.html", b"<p>Satz. " * 2000).text.count("Satz.") == 2000


def test_a_pdf_is_cited_by_page_with_broken_words_mended_and_blank_pages_named(tmp_path, capsys):
    path = write_pdf(tmp_path / "a.pdf", "Die Verwal-\ntung prüft.", "", "Sommer-\nund Winterzeit")
    assert [(document.source, document.text) for document in read_documents(path)] == [
        ("a.pdf, page 1", "Die Verwaltung prüft."),
        ("a.pdf, page 3", "Sommer-\nund Winterzeit"),
    ]
    assert "page 2" in capsys.readouterr().out


def test_each_unreadable_file_gets_its_cause(tmp_path):
    write_pdf(tmp_path / "scan.pdf", "")
    write_pdf(tmp_path / "locked.pdf", "Text", password="secret")
    for name, data in {
        "cut.pdf": b"%PDF-1.4 1 0",
        "a.docx": b"PK",
        "a.txt": b"\0\1\2",
        "empty.md": b"",
    }.items():
        (tmp_path / name).write_bytes(data)
    causes = {"scan.pdf": "OCR", "locked.pdf": "protected", "cut.pdf": "damaged", "a.docx": "Save it as"}
    for name, cause in (
        causes | {"a.txt": "UTF-8", "empty.md": "no text", "no.txt": "cannot be read"}
    ).items():
        with pytest.raises(WorkshopError, match=f"{name}.*{cause}"):
            read_documents(tmp_path / name)


def test_a_folder_is_read_in_order_and_says_what_it_left_out(tmp_path, capsys):
    for name in ["b.html", "b_files/ad.html", "a/c.txt", ".hidden/d.txt", "e.docx"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Text.")
    documents = read_documents(tmp_path, licence="CC0")
    assert [(document.source, document.licence) for document in documents] == [
        ("a/c.txt", "CC0"),
        ("b.html", "CC0"),
    ]
    assert "Left out: e.docx" in capsys.readouterr().out
