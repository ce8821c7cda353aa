import re
import shutil
import subprocess

import pytest
from openpyxl import load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import PatternFill
from openpyxl.worksheet.table import Table

from tests.tables.workbooks import FILES, SHEET, added, cell, pack, parts, raw_xlsx, xlsx
from workshop.errors import WorkshopError
from workshop.tables import left_behind, read_table, write_table

ROWS = [["name", "born"], ["Klee", 1879], ["Frisch", 1911]]
LINKS, TYPES = "xl/_rels/workbook.xml.rels", "[Content_Types].xml"


@pytest.fixture
def source(tmp_path):
    return tmp_path / "in.xlsx"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.xlsx"


def values(path):
    return [list(row) for row in load_workbook(path).active.values]


def with_part(path, name, kind):
    """Give the workbook one more part, which it lists in two places."""
    contents = parts(path) | {f"xl/{name}": b"<content/>"}
    link = f'<Relationship Id="more" Type="http://example.org/{kind}" Target="{name}"/></Relationships>'
    contents[LINKS] = contents[LINKS].replace(b"</Relationships>", link.encode())
    entry = f'<Override PartName="/xl/{name}" ContentType="text/xml"/></Types>'
    contents[TYPES] = contents[TYPES].replace(b"</Types>", entry.encode())
    return pack(path, contents)


def test_only_the_sheet_and_the_styles_change_and_only_by_what_is_ours(out):
    before, after = parts(FILES / "letters.xlsx"), parts(added(FILES / "letters.xlsx", out))
    assert list(before) == list(after)
    assert {name for name in before if before[name] != after[name]} == {SHEET, "xl/styles.xml"}
    ours = rb'<c r="F\d".*?</c>|<cols>.*</cols>|<dimension [^>]*>'
    assert re.sub(ours, b"", after[SHEET]) == re.sub(ours, b"", before[SHEET])
    assert left_behind(read_table(FILES / "letters.xlsx", "name"), out) == ""


def test_a_chart_stays(source, out):
    def prepare(sheet):
        chart = BarChart()
        chart.add_data(Reference(sheet, 2, 2, 2, 3))
        sheet.add_chart(chart)

    after = parts(added(xlsx(source, ROWS, prepare), out))
    assert (
        after["xl/charts/chart1.xml"] == parts(source)["xl/charts/chart1.xml"] and b"<drawing" in after[SHEET]
    )


def test_our_cells_are_text_with_a_width_and_a_bold_header(source, out):
    sheet = load_workbook(added(xlsx(source, ROWS), out)).active
    assert (sheet["C1"].font.b, sheet["C2"].font.b, sheet["C2"].number_format) == (True, False, "@")
    assert (sheet["C2"].value, sheet.column_dimensions["C"].width) == ("02", 11)


def test_our_column_is_visible_among_hidden_ones(source, out):
    columns = '<cols><col min="2" max="16384" hidden="1" width="0"/></cols>'
    sheet = load_workbook(
        added(raw_xlsx(source, f"<row>{cell('name')}{cell('x')}</row>", columns), out)
    ).active
    runs = [(one.min, one.max, one.hidden) for one in sheet.column_dimensions.values()]
    assert runs == [(2, 2, True), (3, 3, False), (4, 16384, True)]


def test_we_come_after_formulas_and_before_cells_that_are_only_coloured(source, out):
    def prepare(sheet):
        sheet["C2"] = "=1+1"
        sheet["D2"].fill = sheet["E2"].fill = PatternFill("solid", "FFFF00")

    assert values(added(xlsx(source, ROWS, prepare), out))[1] == ["Klee", 1879, "=1+1", "02", None]
    assert load_workbook(out).active["E2"].fill.fill_type == "solid"


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda xml: xml,
        lambda xml: xml.replace('"', "'").replace("><", ">\n <"),
        lambda xml: re.sub("</?", r"\g<0>x:", xml).replace("xmlns", "xmlns:x"),
        lambda xml: xml.replace("<row>", "<!-- <row/> --><row>").replace("Klee", "<![CDATA[Klee]]>"),
        lambda xml: ('<?xml version="1.0" encoding="UTF-16"?>' + xml).encode("utf-16"),
    ],
    ids=["without numbers", "indented", "prefixed", "comments", "utf-16"],
)
def test_any_spelling_of_the_xml_gives_the_same_sheet(source, out, rewrite):
    rows = (
        f'<row>{cell("name")}</row><row>{cell("Klee")}<c/><c/></row><row/><row r="5">{cell("Frisch")}</row>'
    )
    contents = parts(raw_xlsx(source, rows))
    pack(source, contents | {SHEET: rewrite(contents[SHEET].decode())})
    expected = [["name", "gnd"], ["Klee", "02"], [None, "03"], [None, "04"], ["Frisch", "05"]]
    assert [row[:2] for row in values(added(source, out))] == expected


def test_a_workbook_without_styles_gets_some(source, out):
    contents = parts(xlsx(source, ROWS))
    del contents["xl/styles.xml"]
    for name in (LINKS, TYPES):
        contents[name] = re.sub(rb"<[^<]*styles\.xml[^>]*>", b"", contents[name])
    assert load_workbook(added(pack(source, contents), out)).active["C1"].font.b
    assert parts(out)[LINKS].count(b"styles.xml") == parts(out)[TYPES].count(b"styles.xml") == 1


@pytest.mark.parametrize(("merged", "column", "kept"), [("A3:D3", "E", "A3:D3"), ("A3:XFD3", "C", "A3:B3")])
def test_no_merged_cell_hides_ours(source, out, merged, column, kept):
    sheet = load_workbook(added(xlsx(source, ROWS, lambda one: one.merge_cells(merged)), out)).active
    assert (sheet[f"{column}3"].value, str(sheet.merged_cells)) == ("03", kept)


@pytest.mark.parametrize(
    ("before", "after"), [("A1:B3", "A1:C3"), ("A:B", "A1:C1048576"), ("A7:B9", "A7:B9")]
)
def test_a_filter_grows_over_our_columns(source, out, before, after):
    xlsx(source, ROWS, lambda sheet: setattr(sheet.auto_filter, "ref", before))
    assert load_workbook(added(source, out)).active.auto_filter.ref == after
    assert re.sub(r"([A-Z]|\d+)", r"$\1", after).encode() in parts(out)["xl/workbook.xml"]


def test_an_excel_table_grows_over_our_columns(source, out):
    xlsx(source, ROWS, lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:B3")))
    table = load_workbook(added(source, out)).active.tables["T"]
    assert (table.ref, table.autoFilter.ref, table.column_names) == (
        "A1:C3",
        "A1:C3",
        ["name", "born", "gnd"],
    )


def test_an_excel_table_that_cannot_grow_cannot_sort_the_rows_apart(source, out):
    xlsx(
        source,
        [*ROWS, ["Spyri", 1827, "stray"]],
        lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:B4")),
    )
    sheet = load_workbook(added(source, out)).active
    assert (sheet.tables["T"].ref, sheet.tables["T"].autoFilter, sheet["C1"].value) == ("A1:B4", None, None)


def test_a_column_of_ours_is_replaced_in_its_place_and_colour(source, out):
    def prepare(sheet):
        sheet["B2"].fill = PatternFill("solid", "FFFF00")

    xlsx(source, [["name", "gnd", "Status"], ["Klee", "=1+1", "mine"], ["Frisch", None, "hers"]], prepare)
    added(with_part(source, "calcChain.xml", "calcChain"), out, place=1)
    assert values(out) == [["name", "gnd", "Status"], ["Klee", "02", "mine"], ["Frisch", "03", "hers"]]
    assert load_workbook(out).active["B2"].fill.fill_type == "solid"
    assert not any("calcChain" in name or b"calcChain" in content for name, content in parts(out).items())


def test_adding_again_changes_nothing(source, out, tmp_path):
    again = added(added(xlsx(source, ROWS), out), tmp_path / "again.xlsx", place=2)
    assert again.read_bytes() == out.read_bytes()


def test_macros_stay_in_xlsm_and_are_left_out_of_xlsx(tmp_path, out):
    source = with_part(xlsx(tmp_path / "in.xlsm", ROWS), "vbaProject.bin", "vbaProject")
    kept = added(source, tmp_path / "out.xlsm")
    assert parts(kept)["xl/vbaProject.bin"] == b"<content/>" and b"macroEnabled" in parts(kept)[TYPES]
    assert not re.search("vbaProject|macroEnabled", str(parts(added(kept, out, place=2))))
    assert "macros" in left_behind(read_table(kept, "name"), out)


def test_a_cell_that_is_too_long_is_refused(out):
    with pytest.raises(WorkshopError, match=r"Row 2 .* too long"):
        write_table(out, ["name"], [["x" * 40_000]])
    assert not out.exists()


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_our_files_and_we_add_to_what_it_saved(tmp_path, out):
    def saved_again(kind, *paths):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        options = ["--headless", "--convert-to", kind, "--outdir", tmp_path / kind]
        subprocess.run(["soffice", profile, *options, *paths], check=True, capture_output=True, timeout=120)
        return [tmp_path / kind / f"{path.stem}.{kind}" for path in paths]

    write_table(new := tmp_path / "new.xlsx", ["name"], [["=1+1"], ["007"]])
    filtered = xlsx(tmp_path / "in.xlsx", ROWS, lambda sheet: setattr(sheet.auto_filter, "ref", "A1:B3"))
    filtered = added(filtered, tmp_path / "filtered.xlsx")
    copy, new, filtered = saved_again("xlsx", added(FILES / "letters.xlsx", out), new, filtered)
    assert load_workbook(filtered).active.auto_filter.ref == "A1:C3"
    assert read_table(new, "name").rows == [["=1+1"], ["007"]]
    [opened] = saved_again("ods", added(copy, tmp_path / "second.xlsx", place=5))
    assert read_table(opened, "name").rows[2] == ["Frisch, Max", "", "", "", "Max", "06"]
    for kept in (
        b"Ask before lending",
        b"A comment",
        b"is-in-list([$Lists.",
        b"table:formula",
        b">torn</text:span>",
    ):
        assert kept in parts(opened)["content.xml"]
