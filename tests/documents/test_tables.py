import pytest

from tests.documents.pdfs import lines, write_pdf
from tests.documents.writing import paragraph, table, write_word
from workshop.errors import WorkshopError
from workshop.rag import Document, chunk_text, read_documents

LETTERS = [
    "| Frisch | Keller | Walser |",
    "| gesperrt |  | offen |",
    "| Geschäftsbriefe |",
    "| Absender: Amrein | Empfänger: Bodmer | Laufzeit von: 1920 | Laufzeit bis: 1921 |",
    "| Absender: Amrein | Empfänger: Caduff, Verwalter der oberen Talstation "
    "| Laufzeit von / Laufzeit bis: undatiert |",
    "| Absender: Dubach | Laufzeit von: 1930 | Laufzeit bis: 1931 |",
    "| Absender: Egli 40 | Empfänger: Fuchs 40 | Laufzeit von: 1940 | Laufzeit bis: 1941 |",
]


@pytest.mark.parametrize("kind", ["docx", "odt", "html", "pdf"])
def test_what_libreoffice_saves_reads_alike_in_each_format(files, kind):
    text = "\n".join(document.text for document in read_documents(files / f"letters.{kind}"))
    assert [line for line in text.splitlines() if line in LETTERS] == LETTERS
    assert "1951 ³" in text and "intern" not in text and "Schimmel" not in text


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ("<tr><td><b>Von</b><td><b>An</b><tr><td>a<td>b", "| Von: a | An: b |"),
        ("<tr bgcolor=silver><td>Von<td>An<tr><td>a<td>b", "| Von: a | An: b |"),
        ("<tr style=background:silver><td>Von<td>An<tr><td>a<td>b", "| Von: a | An: b |"),
        ("<tr style=background:none><td>a<td>b<tr><td>c<td>d", "| c | d |"),
        ("<thead><tr><td>Von<td>An<tfoot><tr><td>y<td>z<tbody><tr><td>a<td>b", "| Von: y | An: z |"),
        ("<tr><td colspan=2>Briefe<tr><th>Von<th>An<tr><td>a<td>b", "| Von: a | An: b |"),
        ("<tr><td><th>1950<th>1960<tr><th>Bern<td>3<td>4", "| Bern | 1950: 3 | 1960: 4 |"),
        ("<tr><th>Ort<th>Zahl<tr><td>a<td>1<tr><th>Total<th>1", "| Ort: Total | Zahl: 1 |"),
        ("<tr><th>Von<th>An<tr><td>a<td>b<tr><th>Ort<th>Jahr<tr><td>c<td>d", "| Ort: c | Jahr: d |"),
        ("<tr><th>Von<th hidden>Id<th>An<tr><td>a<td hidden>7<td>b", "| Von: a | An: b |"),
        ("<tr><th>Von<th>An<tr><td rowspan=0>a<td>b<tr><td>c|d<td>e", r"| Von: a | An: c\|d | e |"),
        ("<tr><th>Von<th>An<tr><td>a<td><table><tr><th>Ort<th>Jahr<tr><td>Bern<td>1920</table>", None),
        ("<tr><th>Titel<td>Seilbahn<tr><th>Umfang<td>12", "| Umfang | 12 |"),
        ("<tr><td><b>a</b><td><b>b</b><tr><td><b>c</b><td><b>d</b>", "| c | d |"),
        ("<tr bgcolor=gray><td>a<td>b<tr><td>c<td>d<tr bgcolor=gray><td>e<td>f", "| e | f |"),
        ("<tr><td>Frisch<td>Bern<td>o. D.<tr><td>A<td>B<td>1920<tr><td>C<td>D<td>1921", "| C | D | 1921 |"),
        ("<tr><td><h3>Von</h3><td><h3>An</h3><tr><td>a<td>b", "| Von: a | An: b |"),
        ("<tr><td colspan=2><h3>Briefe</h3><tr><td>a<td>b<tr><td>c<td>d", "| c | d |"),
        ("<tr><td>Menü<td><h2>Titel</h2><p>Eins.<p>Zwei.<tr><td>a<td>Drei.", "Drei."),
    ],
)
def test_only_a_header_labels_cells(tmp_path, rows, last):
    (path := tmp_path / "a.html").write_text(f"<table>{rows}</table>", "utf-8")
    nested = "| Von: a | An: (Ort; Jahr); (Ort: Bern; Jahr: 1920) |"
    assert read_documents(path)[0].text.splitlines()[-1] == (last or nested)


def test_a_header_that_word_merges_in_its_older_way_labels_both_columns(tmp_path):
    merged = [f'<w:tcPr><w:hMerge w:val="{part}"/></w:tcPr>' for part in ("restart", "continue")]
    body = table([merged[0] + paragraph("Jahre"), merged[1], "Ort"], ["1920", "1921", "Bern"])
    path = write_word(tmp_path / "a.docx", body.replace("<w:tr>", "<w:tr><w:trPr><w:tblHeader/></w:trPr>", 1))
    assert read_documents(path)[0].text.endswith("| Jahre: 1920 | Jahre: 1921 | Ort: Bern |")


def test_a_text_file_with_tabs_is_a_table(tmp_path):
    (path := tmp_path / "a.txt").write_text("Box\tInhalt\tJahr\n1\t\t1920\n2\tPläne\t1921\n", "utf-8")
    assert read_documents(path)[0].text.splitlines()[2] == "| Box: 1 | Jahr: 1920 |"


def test_a_row_is_not_cut_for_the_sake_of_its_heading():
    row = "| Inhalt: Briefe. Dazu Fotos. Auch Pläne | Jahr: 1920 |"
    assert chunk_text(f"## Bestand\n\n{row}", len(row), 20) == ["## Bestand", row]


def test_each_part_of_a_long_row_has_the_shelfmark_and_the_dates():
    row = f"| Signatur: TA 17 | Inhalt: {'Briefe an den Rat. ' * 100}Ende. | Laufzeit: 1920 |"
    passages = Document("Liste", row).passages()
    assert len(passages) == 3 and passages[-1].text.endswith("Ende. |")
    assert all(one.text.startswith("| Signatur: TA 17 | Laufzeit: 1920 | Inhalt: Briefe") for one in passages)


def ruled(*rows, font="F"):
    """The first row is in this font."""
    return "".join(
        f"{50 + 100 * x} {600 - 20 * y} 100 20 re S "
        f"BT /{'F' if y else font} 9 Tf {53 + 100 * x} {605 - 20 * y} Td ({text}) Tj ET "
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    )


@pytest.mark.parametrize(("above", "last"), [("Findbuch 2", "| Von: c | An: d |"), ("Anhang", "| c | d |")])
def test_a_pdfs_header_reaches_the_next_page_unless_another_table_begins(tmp_path, above, last):
    first = lines("Findbuch 1") + ruled(["Von", "An"], ["a", "b"], font="Bold")
    path = write_pdf(tmp_path / "a.pdf", first, lines(above) + ruled(["c", "d"]))
    assert read_documents(path)[1].text.splitlines()[-1] == last


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("drawn", ["0 1 -1 0 800 0 cm ", "-1 0 0 -1 600 800 cm ", "0 -1 1 0 -200 800 cm "])
def test_on_a_turned_page_cells_have_labels_and_a_year_stays_apart(tmp_path, drawn, turn):
    page = "BT /F 12 Tf 50 700 Td (1951) Tj 5 Ts (3) Tj 0 Ts ET " + ruled(
        ["Von", "An"], ["a", "b"], font="Bold"
    )
    (document,) = read_documents(write_pdf(tmp_path / "a.pdf", drawn + page, turn=turn))
    assert document.text.split()[0] == "1951" and document.text.endswith("| Von: a | An: b |")


@pytest.mark.parametrize(
    "rows",
    ["<td rowspan=0>" + "x" * 10**4 + "<tr><td>y" * 1000, "<tr><td colspan=99 rowspan=0>x" * 99],
    ids=["long", "wide"],
)
def test_merged_cells_that_would_fill_the_memory_are_refused(tmp_path, rows):
    (path := tmp_path / "a.html").write_text(f"<table>{rows}")
    with pytest.raises(WorkshopError, match="too large"):
        read_documents(path)


def test_a_long_note_beside_many_rows_is_in_each_of_them(tmp_path):
    note = "Nur mit Bewilligung. " * 50
    (path := tmp_path / "a.html").write_text(
        f"<table><td rowspan=0>{note}{'<tr><td>Briefe an den Rat' * 2000}"
    )
    assert read_documents(path)[0].text.count(f"| {note}| Briefe an den Rat |") == 2000
