from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.documents.pdfs import FONTS, NAMELESS, PICTURE, lines, write_pdf
from workshop.errors import WorkshopError
from workshop.models import ScriptedModel
from workshop.rag import Index, cited_answer, read_documents

PROSE = "Die Akten der Seilbahn liegen im Archiv.\n" * 12


@pytest.fixture
def read(tmp_path):
    return lambda *pages, **more: read_documents(write_pdf(tmp_path / "a.pdf", *pages, **more))


def test_a_pdf_is_cited_by_page_and_a_page_without_text_is_named(read, capsys):
    documents = read(lines("Die Verwal-\ntung prüft."), "", lines("Sommer-\nund Winterzeit"))
    assert [(document.source, document.text) for document in documents] == [
        ("a.pdf, page 1", "Die Verwaltung prüft."),
        ("a.pdf, page 3", "Sommer-\nund Winterzeit"),
    ]
    assert capsys.readouterr().out == "Read in part: a.pdf (no text on page 2).\n"


@pytest.mark.parametrize("name", ["aes128.pdf", "aes256.pdf"])
def test_permissions_without_a_password_do_not_keep_a_reader_out(files, name):
    assert read_documents(files / name)[0].text == "Die Akten sind frei."


def test_accents_that_latex_draws_apart_join_their_letters(files):
    assert read_documents(files / "latex.pdf")[0].text == (
        "Die Geschäftsbücher aus Zürich und Genève sind für François.\n"
        "Émile las die Übersicht à la naïve, mit Dvořák im hôtel."
    )


def test_an_accent_that_stands_beside_its_letters_stays(read):
    text = "`Peter´s Buch` hat 2^n Seiten, ~x"
    assert read(lines(text))[0].text == text


def test_latex_bitmap_fonts_are_read_and_said_to_be_in_doubt(files):
    documents = read_documents(files / "bitmap.pdf")
    assert documents[0].text == "Die Straße in Zürich findet man offiziell auf dem Plan."
    assert "cannot be decoded" in documents.read_in_part["bitmap.pdf"]


def test_an_answer_with_a_word_that_ocr_broke_is_not_marked(read):
    index = Index.build(read(PICTURE + lines("Im Turm liegen die Ur¬\nkunden der Stadt.", mode=3)))
    model = ScriptedModel(["Die Urkunden [1]."])
    assert cited_answer("Was liegt im Turm?", index, model).text == "Die Urkunden [1]."


@pytest.mark.parametrize(
    "head, foot",
    [("", ""), ("", "\n12"), ("Findbuch 13\n", "\nSeite 12 von 40"), ("", "\n1 Vgl. den\nalten Plan.\n12")],
)
def test_a_word_broken_between_pages_is_joined_past_heads_and_feet(read, head, foot):
    one, two = read(lines(f"{head}Es prüft die Verwal-{foot}"), lines(f"{head}tung, was kommt."))
    assert (one.text, two.text) == (f"{head}Es prüft die Verwaltung,{foot}", f"{head}was kommt.")


def test_a_hyphen_at_a_pages_end_that_breaks_no_word_loses_nothing(read):
    one, two = read(lines("Der Sommer-"), lines("und Winterplan"))
    assert f"{one.text} {two.text}".split() == ["Der", "Sommer-", "und", "Winterplan"]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "drawn", ["", "0 1 -1 0 800 0 cm ", "-1 0 0 -1 600 800 cm ", "0 -1 1 0 -200 800 cm "]
)
def test_lines_keep_their_order_however_page_and_text_are_turned(read, turn, drawn):
    (page,) = read(drawn + lines("Box W1 der Verwal-\ntung von 1974\nist leer."), turn=turn)
    assert page.text.split() == ["Box", "W1", "der", "Verwaltung", "von", "1974", "ist", "leer."]


def test_a_word_spaced_out_for_emphasis_is_closed_up(read):
    assert read(lines("in Z ü r i c h und\nA B C D E"))[0].text == "in Zürich und\nA B C D E"


def test_a_footnotes_number_does_not_change_a_year(read):
    (page,) = read("BT /F 12 Tf 50 700 Td (Box 23, bis 1974) Tj /F 7 Tf 5 Ts (12) Tj ET")
    assert page.text == "Box 23, bis 1974 ¹²"


@pytest.mark.parametrize("flags, shown", [(4, True), (2, False)])
@pytest.mark.parametrize(
    "kind", ["/Widget /FT /Tx /T (Ort) /V (Talstation)", "/FreeText /Contents (Talstation)"]
)
def test_what_was_typed_into_or_onto_a_page_is_read_unless_hidden(read, kind, flags, shown):
    entry = f"<< /Type /Annot /Subtype {kind} /F {flags} /Rect [100 695 300 715] /DA (/F 12 Tf 0 g) >>"
    form = f"/AcroForm << /Fields [3 0 R] /NeedAppearances true /DR << {FONTS} >> >>" * ("Widget" in kind)
    (page,) = read(lines("Ort:"), annotation=entry, catalog=form)
    assert page.text.split() == ["Ort:", *["Talstation"] * shown]


@pytest.mark.parametrize(
    "page, gap",
    [
        (PICTURE, "a scan or picture"),
        (PICTURE + lines("Digitalisiert vom Archiv, Seite 2"), "a scan or picture"),
        ("".join(f"{x} 9 1 5 re f " for x in range(300)) + lines("2"), "a scan or picture"),
        (NAMELESS, "letters that cannot be decoded"),
        (lines(PROSE) + NAMELESS, "letters that cannot be decoded"),
    ],
    ids=["scan", "stamped scan", "outlines", "nameless font", "one line in a nameless font"],
)
def test_text_that_is_shown_and_cannot_be_read_is_reported(read, page, gap):
    assert read(lines(PROSE), page).read_in_part == {"a.pdf": f"{gap} on page 2"}


def test_a_recognised_scan_and_text_on_a_background_are_whole(read, capsys):
    assert len(read(PICTURE + lines("Titelblatt", mode=3), PICTURE + lines(PROSE))) == 2
    assert capsys.readouterr().out == ""


def test_attached_files_are_reported(read):
    attached = "/Names << /EmbeddedFiles << /Names [(b.pdf) << /Type /Filespec /F (b.pdf) >>] >> >>"
    assert read(lines("Mappe"), catalog=attached).read_in_part == {"a.pdf": "attached files"}


def test_each_pdf_that_gives_no_text_names_its_cause(tmp_path, files):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4 1 0")
    form = "/NeedsRendering true /AcroForm << /Fields [] /XFA [] >>"
    for path, cause in {
        write_pdf(tmp_path / "scan.pdf", PICTURE): "OCR",
        write_pdf(tmp_path / "font.pdf", NAMELESS): "cannot be decoded",
        write_pdf(tmp_path / "form.pdf", lines("Please wait..."), catalog=form): "Adobe Reader",
        write_pdf(tmp_path / "none.pdf"): "damaged",
        files / "password.pdf": "password",
        tmp_path / "cut.pdf": "damaged",
    }.items():
        with pytest.raises(WorkshopError, match=f"{path.name} is .*{cause}"):
            read_documents(path)


def test_several_threads_may_read_at_once(files):
    with ThreadPoolExecutor(4) as pool:
        assert len({pages[0].text for pages in pool.map(read_documents, [files / "latex.pdf"] * 20)}) == 1
