import random
import tracemalloc
from contextlib import suppress
from datetime import datetime

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.tables.workbooks import FILES, added, cell, ods_row, pack, parts, raw_ods, raw_xlsx, xlsx
from workshop.errors import WorkshopError
from workshop.tables import SeveralSheets, left_behind, read_table, read_tables, stored
from workshop.tables.number_formats import formatted


@pytest.mark.parametrize(
    ("kind", "date"), [("ods", "19.07.1854"), ("xls", "19.07.1854"), ("xlsx", "1854-07-19")]
)
def test_each_format_is_read_as_its_owner_sees_it(kind, date):
    table = read_table(FILES / f"letters.{kind}", "name")
    assert table.rows == [
        ["Keller, Gottfried", "011804", date, "torn and  mended"],
        ["Keller, Gottfried", "50%", "1879-03-02", "two\nlines"],
        ["Frisch, Max", "", "", "", "Max"],
    ]
    assert (table.above, table.hidden_lines, table.hidden_places) == ([["Letters received"], []], {6}, {4})
    assert [stored(text) for text in table.rows[1][:2]] == ["", "0.5"]
    assert [(one.sheet, one.header) for one in read_tables(table.path)] == [("Letters", table.header)]


@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_what_a_new_file_leaves_behind_is_said(tmp_path, kind):
    table = read_table(FILES / f"letters.{kind}", "name")
    assert "formulas" in (said := left_behind(table, tmp_path / "out.xlsx")) and "(Lists)" in said
    assert read_table(added(table.path, tmp_path / "out.xlsx"), "name").rows[0] == [*table.rows[0], "", "04"]


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (-5, "000", "-005"),
        (0.1234, "0.0%", "12.3%"),
        (2.675, "0.00", "2.68"),
        (1234567, "#,##0,", "1,235"),
        (12, '"Ms. "0', "Ms. 12"),
        (12345678, "00\\.000\\.000", "12.345.678"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-3, "0;[Red](0)", "(3)"),
        (0, '0;-0;"-"', "-"),
        (5, "0.##", "5"),
        (7, 'General" vols."', "7 vols."),
        (0.1 + 0.2, "General", "0.3"),
        (118536109012, "0.00E+00", "118536109012"),
        (7140.75, "dd/mm/yyyy hh:mm", "19/07/1919 18:00"),
        (7140, "dd/mm/yy", "1919-07-19"),
        (7140, "dd.mm.", "19.07."),
        (7140, "yyyy", "1919"),
        (7140, "mmmm yyyy", "1919-07"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (1e9, "dd.mm.yyyy", "1000000000"),
    ],
)
def test_a_number_is_shown_by_its_format(number, code, text):
    assert formatted(float(number), code, from_1904=False, exact=False) == text


def test_an_xlsx_file_gives_whole_numbers_and_dates_in_either_calendar(tmp_path):
    def prepare(sheet):
        sheet.parent.epoch = CALENDAR_MAC_1904
        sheet["B2"].number_format = sheet["D2"].number_format = "#,##0.00"

    path = xlsx(tmp_path / "in.xlsx", [["name"], [datetime(1919, 7, 19), 1234.567, True, 3.1]], prepare)
    assert read_table(path, "name").rows == [["1919-07-19", "1234.567", "TRUE", "3.10"]]


def test_styled_words_and_escapes_are_read_without_phonetic_aids(tmp_path):
    words = "<r><t>Max</t></r><r><t> </t></r><r><t>Frisch_x000D_</t></r><rPh><t>aid</t></rPh>"
    rows = f'<row>{cell("name")}</row><row><c t="inlineStr"><is>{words}</is></c></row>'
    [[text]] = read_table(raw_xlsx(tmp_path / "in.xlsx", rows), "name").rows
    assert (text, stored(text)) == ("Max Frisch\r", "Max Frisch_x000D_")


def test_a_name_that_was_never_calculated_is_not_taken_for_empty(tmp_path):
    with pytest.raises(WorkshopError, match=r"Row 3 .* never calculated"):
        read_table(xlsx(tmp_path / "in.xlsx", [["name"], ["Klee"], ["=A2"]]), "name")


def test_a_header_of_two_rows_is_one_header(tmp_path):
    def prepare(sheet):
        sheet.merge_cells("A1:A2")
        sheet.merge_cells("B1:C1")

    rows = [["name", "life"], [None, "born", "died"], ["Klee", 1879, 1940]]
    table = read_table(xlsx(tmp_path / "in.xlsx", rows, prepare), "name")
    assert (table.header, table.rows) == (["name", "born", "died"], [["Klee", "1879", "1940"]])


def test_two_sheets_with_the_column_need_a_choice(tmp_path):
    def prepare(sheet):
        sheet.parent.copy_worksheet(sheet)["A2"] = "Klee"

    path = xlsx(tmp_path / "in.xlsx", [["name"]], prepare)
    with pytest.raises(SeveralSheets, match="Sheet, Sheet Copy"):
        read_table(path, "name")
    with pytest.raises(WorkshopError, match="no sheet 'third'"):
        read_table(path, "name", "third")
    assert read_table(path, "name", "sheet copy").rows == [["Klee"]]


def test_a_hidden_sheet_is_read_only_if_it_is_named(tmp_path):
    def prepare(sheet):
        lists = sheet.parent.create_sheet("Lists")
        lists.sheet_state, lists["A1"], lists["A2"] = "hidden", "name", "Klee"

    path = xlsx(tmp_path / "in.xlsx", [["sender"]], prepare)
    with pytest.raises(SeveralSheets, match=r"hidden sheet .* Lists"):
        read_table(path, "name")
    assert read_table(path, "name", "Lists").rows == [["Klee"]]


def test_skipping_empty_cells_moves_no_other(tmp_path):
    rows = f'<row r="1">{cell("name")}</row><row r="2"><c r="A2"/></row><row r="3"/>'
    rows += f'<row><c r="A4"/><c r="B4" s="0"/>{cell("x")}<c r="D4"/></row>'
    assert read_table(raw_xlsx(tmp_path / "in.xlsx", rows), "name").rows == [[], [], ["", "", "x"]]


def test_memory_follows_the_cells_that_hold_something(tmp_path):
    rows = f'<row>{cell("name")}<c r="XFD1" s="0"/></row><row>{cell("Klee")}</row>'
    rows += f'<row r="999000">{cell("far", "B999000")}</row>'
    merges = '<mergeCells><mergeCell ref="A2:A1048576"/><mergeCell ref="C1:XFD1048576"/></mergeCells>'
    workbook = raw_xlsx(tmp_path / "in.xlsx", rows, after=merges)
    ods = raw_ods(tmp_path / "in.ods", ods_row("name") + ods_row("", 998_998, 16_384) + ods_row("Klee"))
    tracemalloc.start()
    tables = [read_table(added(path, tmp_path / "out.xlsx"), "name") for path in (workbook, ods)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [table.rows[-1] for table in tables] == [["Klee", "far", "0999000"], ["Klee", "0999000"]]
    assert peak < 5 * 2**20


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ods_row("", 1_048_000) + ods_row("x"), "row 1,048,002"),
        (ods_row("x", 1, 10**9), "beyond column 1,000, in row 2"),
        (ods_row("x", 10**6, 1000), "30,000,000 cells"),
    ],
    ids=["rows", "columns", "cells"],
)
def test_a_tiny_file_past_a_limit_is_refused(tmp_path, rows, cause):
    with pytest.raises(WorkshopError, match=cause):
        read_table(raw_ods(tmp_path / "in.ods", ods_row("name") + rows), "name")


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_too_many_rows_are_refused_before_they_are_read(tmp_path, kind):
    """The reader would call the file damaged if it came as far as the broken tag."""
    if kind == "xlsx":
        rows = f"<row>{cell('name')}</row>" + "<row><c><v>1</v></c></row>" * 1_000_005
        path = raw_xlsx(tmp_path / "in.xlsx", rows[:500_000] + "<<" + rows[500_000:])
    else:
        path = raw_ods(tmp_path / "in.ods", "<<" + "<table:table-row></table:table-row>" * 1_000_005)
    with pytest.raises(WorkshopError, match="1,000,000 rows"):
        read_table(path, "name")


@pytest.mark.parametrize(("far", "cause"), [("A1000002", "row 1,000,002"), ("XFD900", "beyond column")])
def test_a_far_cell_is_refused_before_the_rows_are_read(tmp_path, far, cause):
    rows = f"<row>{cell('name')}</row>" * 800 + f"<<<row>{cell('stray', far)}</row>"
    with pytest.raises(WorkshopError, match=cause):
        read_table(raw_xlsx(tmp_path / "in.xlsx", rows), "name")


def test_a_sheet_is_never_in_memory_whole(tmp_path):
    rows = f"<row>{cell('name')}</row>" + f"<row>{cell('Keller ' * 3000)}</row>" * 1000  # 21 MB
    path = raw_xlsx(tmp_path / "in.xlsx", rows)
    tracemalloc.start()
    table = read_table(path, "name")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(table.rows) == 1000
    assert peak - len(table.xlsx) < 10 * 2**20


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_damage_gives_a_clear_error_or_none(tmp_path, kind):
    chance, source, path = random.Random(1), FILES / f"letters.{kind}", tmp_path / f"in.{kind}"

    def spoilt(content):
        place = chance.randrange(len(content) + 1)
        return content[:place] + chance.choice([b"", b"9", b"-", b"\xff"]) + content[place + 1 :]

    for _ in range(100):
        path.write_bytes(spoilt(source.read_bytes()))
        if kind != "xls" and chance.random() < 0.9:
            name, content = chance.choice([*parts(source).items()])
            pack(path, parts(source) | {name: spoilt(content)})
        with suppress(WorkshopError):
            added(path, tmp_path / "out.xlsx")
    path.write_bytes(source.read_bytes()[:900])
    with pytest.raises(WorkshopError, match="damaged"):
        read_table(path, "name")
