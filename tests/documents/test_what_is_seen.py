"""What a reader sees is read, and nothing else. Separate things stay apart."""

import pytest

from tests.documents.pdfs import lines, write_pdf
from tests.documents.writing import paragraph, run, table, write_open_document, write_word
from workshop.rag import read_documents

WORD_STYLES = """
<w:style w:styleId="Intern"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Geheim"><w:basedOn w:val="Intern"/></w:style>
<w:style w:styleId="Kreis"><w:basedOn w:val="Kreis"/></w:style>
<w:style w:styleId="Hoch"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
"""
NUMBERING = """<w:abstractNum w:abstractNumId="0">
<w:lvl><w:start w:val="4"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl>
<w:lvl><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""
BOX = f"<w:txbxContent>{paragraph('Kasten')}</w:txbxContent>"
SHOWN = '<w:vanish w:val="0"/>'
GEHEIM, HOCH = '<w:pStyle w:val="Geheim"/>', '<w:rStyle w:val="Hoch"/>'


def note(number):
    return f'<w:r><w:rPr>{HOCH}</w:rPr><w:footnoteReference w:id="{number}"/></w:r>'


def item(text, number=1, depth=0, mark=""):
    in_list = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'
    return paragraph(text, f"{in_list}<w:rPr>{mark}</w:rPr>")


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (paragraph("weg", GEHEIM) + paragraph("da", '<w:pStyle w:val="Kreis"/>'), "da"),
        (paragraph(run("weg") + run("da", '<w:vanish w:val="0"/>'), GEHEIM), "da"),
        (paragraph(run("da") + run("weg", '<w:rStyle w:val="Geheim"/>')), "da"),
        (paragraph(run("da", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")), "da"),
        (paragraph(f"<w:moveFrom>{run('weg')}</w:moveFrom><w:ins>{run('da')}</w:ins>"), "da"),
        (table(["a", "b"], ["c", "d"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>", 1), "| c | d |"),
        (
            table(["a", "b", "c"]).replace("<w:tc>", "<w:tc><w:tcPr><w:cellDel/></w:tcPr>", 1),
            "| b | c |",
        ),
        (item("a") + item(f"<w:del>{run('weg')}</w:del>", mark="<w:del/>") + item("c"), "IV. a\n\nV. c"),
        (paragraph("da", "<w:rPr><w:del/></w:rPr>"), "da"),
        (paragraph(run("weg") + note(1) + f"<w:hyperlink>{run('da', SHOWN)}</w:hyperlink>", GEHEIM), "da"),
        (paragraph(run("1951") + run("3", HOCH)), "1951 ³"),
        (paragraph(run("1951") + run("3", '<w:position w:val="6"/>')), "1951 ³"),
        (paragraph(run("Keller") + run("a", HOCH) + run(" M") + run("me", HOCH)), "Keller a Mme"),
        (
            paragraph(run("1914") + "<w:r><w:sym/></w:r>" + run("18") + "<w:r><w:drawing/></w:r>" + run("7")),
            "1914 18 7",
        ),
        (paragraph("<m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f>"), "1/2"),
        (paragraph(run("Ort") + note(1) + note(2) + run("Zeit")), "Ort¹ ² Zeit\n¹ Im Jahr 1920.\n² Ebenda."),
        (table([paragraph(run("a") + note(1)), "b"]), "| a¹; ¹ Im Jahr 1920. | b |"),
        (
            paragraph(
                f"{run('Text')}<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
                f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>"
            ),
            "Text\n\nKasten",
        ),
        (paragraph('<w:r><w:drawing><dgm:relIds r:dm="diagram"/></w:drawing></w:r>'), "Leitung"),
        (table([table(["a", "b"]), "c"]), "| a | b |\n\nc"),
        (
            table(["a", "b"]).replace("<w:tc>", "<w:sdt><w:tc>").replace("</w:tc>", "</w:tc></w:sdt>"),
            "| a | b |",
        ),
        (paragraph("<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>" + run(" frei")), "☒ frei"),
        (
            paragraph('<w:ddList><w:result w:val="1"/><w:listEntry/><w:listEntry w:val="da"/></w:ddList>'),
            "da",
        ),
        (paragraph('<w:r><w:pict><v:textpath string="Entwurf"/></w:pict></w:r>'), "Entwurf"),
        (
            table(["a", "b"]).replace("<w:tr>", '<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>'),
            "|  | a | b |",
        ),
        (item("a") + item("b", depth=1) + item("c") + item("d", 2), "IV. a\n\nIV.1 b\n\nV. c\n\nI. d"),
        (paragraph("da") + '<w:sectPr><w:headerReference w:type="first" r:id="hdr"/></w:sectPr>', "da"),
        (paragraph("da") + '<w:sectPr><w:headerReference r:id="hdr"/></w:sectPr>' * 2, "da\n\nKopf"),
    ],
    ids=lambda value: value[-20:],
)
def test_word(tmp_path, body, shown):
    notes = "".join(
        f'<w:footnote w:id="{number}">{paragraph(text)}</w:footnote>'
        for number, text in enumerate(["Im Jahr 1920.", "Ebenda."], 1)
    )
    parts = {"styles": WORD_STYLES, "numbering": NUMBERING, "footnotes": notes, "hdr": paragraph("Kopf")}
    path = write_word(tmp_path / "a.docx", body, diagram="<a:p><a:t>Leitung</a:t></a:p>", **parts)
    assert read_documents(path)[0].text == shown


def test_a_chart_is_reported(tmp_path):
    path = write_word(tmp_path / "a.docx", paragraph("Zahlen") + paragraph("<c:chart/>"))
    assert read_documents(path).read_in_part == {"a.docx": "charts or embedded files"}


OPEN_DOCUMENT_STYLES = """
<style:style style:name="Intern" style:family="paragraph">
  <style:text-properties text:display="none"/></style:style>
<style:style style:name="P" style:family="paragraph" style:parent-style-name="Intern"/>
<style:style style:name="T" style:family="text">
  <style:text-properties style:text-position="33% 58%"/></style:style>
<text:list-style style:name="L">
  <text:list-level-style-number style:num-format="a" style:num-suffix=")"/></text:list-style>
"""
LIST = '<text:list text:style-name="L" {}><text:list-item><text:p>x</text:p></text:list-item></text:list>'


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ('<text:p text:style-name="P">weg</text:p><text:p>da</text:p>', "da"),
        ('<text:section text:display="none"><text:p>weg</text:p></text:section><text:p>da</text:p>', "da"),
        ('<text:p>weg<text:hidden-paragraph text:is-hidden="true"/></text:p><text:p>da</text:p>', "da"),
        ('<text:p>1951<text:span text:style-name="T"><text:a>3</text:a></text:span></text:p>', "1951 ³"),
        (
            "<text:p>a<draw:rect><svg:desc>weg</svg:desc><text:p>Form</text:p></draw:rect>b</text:p>",
            "a b\n\nForm",
        ),
        (
            LIST.format("") + LIST.format('text:continue-numbering="true"') + LIST.format(""),
            "a) x\n\nb) x\n\na) x",
        ),
        (LIST.format("").replace("<text:p>", "<text:soft-page-break/><text:p>"), "a) x"),
    ],
)
def test_open_document(tmp_path, body, shown):
    assert (
        read_documents(write_open_document(tmp_path / "a.odt", body, OPEN_DOCUMENT_STYLES))[0].text == shown
    )


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ('da<div style="DISPLAY : None"><p>weg</div>', "da"),
        ("<style><!-- .x b {display:none} --></style><p class=x>da<b>weg</b>", "da"),
        (
            "<style>@media screen{.x{display:none}} @media print{p{display:none}}</style><p>da<p class=x>weg",
            "da",
        ),
        ("<style media=print>p{display:none}</style><p>da", "da"),
        ("<style>p{display:none} #a{display:block}</style><p id=a>da<p>weg", "da"),
        ("<style>#a{display:block} p.x,a::after{display:none}</style><p id=a class=x>da<p class=x>weg", "da"),
        ('<style>i{display:none!important}</style>da<i style="display:inline">weg', "da"),
        ('<style>i{display:none}</style>d<i style="display:initial">a', "da"),
        ("<!-- <meta charset=koi8-r> -->dä", "dä"),
        ('<link rel=stylesheet href="a_files/a.css?v=1"><p>da<p class=saved>weg', "da"),
        ('<p style="visibility:hidden">weg<b style="visibility:visible">da</b>', "da"),
        ('da<i style="font-size:0">weg</i><i style="opacity:0">weg</i><del>weg</del>', "da"),
        ('<style>.n{vertical-align:super}</style>1951<span class="n">3</span>', "1951 ³"),
        ('1951<span style="vertical-align:.4em">3</span>', "1951 ³"),
        ('1951<span style="position:relative;bottom:1ex">3</span>', "1951 ³"),
        ('1951<span style="vertical-align:top">3</span>', "1951 3"),
        ('1951<a href="#note3">3</a>', "1951 3"),
        ('da<i style="position:absolute;height:1px;overflow:hidden">weg</i>', "da"),
        ('da<p style="max-height:0;overflow:hidden">weg<p style="text-indent:-9999px">weg', "da"),
        ("<style>.x{text-decoration:line-through}</style><i class=x>1950</i>1951", "~~1950~~1951"),
        ("<svg><title>weg</title><text>12</text><text>1920</text></svg>", "12 1920"),
        ("Ort: <select><option>weg<option selected>Bern</select>", "Ort: Bern"),
        ('<div style="display:flex"><span>12</span><span>1920</span></div>', "12 1920"),
        ('<span style="margin-right:.5em">12</span>1920<img src=x>7', "12 1920 7"),
        ('<i style="padding:0 1em">12</i>1920 <i style="padding:2px 0">Ak</i>ten', "12 1920 Akten"),
        ("<style>i{visibility:unset}</style>da<p style=visibility:hidden><i>weg", "da"),
        ("<dl><dt>Ort<dd>Bern</dl><ol start=3><li>a<li><p>b</ol>", "Ort\n\nBern\n\n3. a\n\n4. b"),
        ("<font>x " * 3000, " ".join(["x"] * 3000)),
    ],
    ids=lambda value: value[:30],
)
def test_web_page(tmp_path, page, shown):
    (tmp_path / "a_files").mkdir()
    (tmp_path / "a_files" / "a.css").write_text(".saved {display: none}")
    (path := tmp_path / "a.html").write_text(page, "utf-8")
    assert read_documents(path)[0].text == shown


def test_a_style_sheet_outside_the_pages_folder_is_not_opened(tmp_path):
    (tmp_path / "a.css").write_text("p {display: none}")
    (tmp_path / "pages").mkdir()
    (path := tmp_path / "pages" / "a.html").write_text('<link rel=stylesheet href="../a.css"><p>da')
    assert read_documents(path)[0].text == "da"


def test_invisible_text_inside_a_group_of_a_pdf_is_left_out(tmp_path):
    drawing = "1 0 0 1 0 -50 cm " + lines("weg", mode=3)
    group = f"<< /Subtype /Form /BBox [0 0 600 800] /Length {len(drawing)} >>\nstream\n{drawing}\nendstream"
    path = write_pdf(tmp_path / "a.pdf", lines("da") + "/Group Do", annotation=group)
    assert read_documents(path)[0].text == "da"


def test_markdown_is_left_as_written_but_for_its_html(tmp_path):
    kept = "# Titel\n\n*So* ist `<b></b>`, a < b und Frisch <Autor>."
    (path := tmp_path / "a.md").write_text(f"{kept}\n\n<!-- weg -->\n\nSeit 1951<sup>3</sup>.", "utf-8")
    assert read_documents(path)[0].text == f"{kept}\n\nSeit 1951 ³."


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("¬Der¬ grüne Heinrich", "Der grüne Heinrich"),
        ("¬Der ¬grüne Heinrich", "Der grüne Heinrich"),
        ("Der ¬grüne Heinrich", "Der ¬grüne Heinrich"),
        ("Goethe, Johann ¬von¬\nund ¬L'¬amour", "Goethe, Johann von\nund L'amour"),
        ("\x98Die\x9c Ur¬ kunden der Ver¬\nwaltung", "Die Urkunden der Verwaltung"),
    ],
)
def test_the_marks_of_words_that_do_not_sort_join_nothing(tmp_path, written, meant):
    (path := tmp_path / "a.txt").write_text(written, "utf-8")
    assert read_documents(path)[0].text == meant


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        (lines("Die Ur\n\xad\nkunden"), "Die Urkunden"),
        (lines("da") + "1 0 0 1 0 -50 cm " + lines("weg", mode=3), "da"),
        ("BT /F 12 Tf 50 700 Td (1951) Tj 5 Ts (3) Tj ET", "1951 ³"),
        ("BT /F 7 Tf 50 700 Td 5 Ts (2) Tj /F 12 Tf 0 Ts (1951) Tj ET", "²1951"),
        (lines("da") + "1 0 0 1 900 0 cm " + lines("weg"), "da"),
    ],
)
def test_pdf(tmp_path, page, shown):
    assert read_documents(write_pdf(tmp_path / "a.pdf", page))[0].text == shown
