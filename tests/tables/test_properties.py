"""For any table, every input cell is in the output, in its place."""

import csv
import io
import tempfile
from html import escape
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from tests.tables.workbooks import raw_ods, xlsx
from workshop.errors import WorkshopError
from workshop.tables import Column, read_table, with_columns, write_table

TEXTS = st.text("aü0 ,;|\t\n\"'<&=-𝔄", max_size=5)
GAP = [[]] * 25
BLOCKS = st.lists(st.lists(TEXTS, max_size=4).map(lambda row: [row]) | st.just(GAP), max_size=6)
TITLES = st.sampled_from([[], [["Letters"]], [["Letters", "1850"], []]])
SEPARATORS = {"comma.csv": ",", "semicolon.csv": ";", "tab.tsv": "\t"}


def as_text(sheet):
    for cell in (cell for row in sheet for cell in row if cell.value):
        cell.data_type = "s"


def ods_cell(text):
    lines = escape(text).replace(" ", "<text:s/>").replace("\t", "<text:tab/>").split("\n")
    return f"<table:table-cell><text:p>{'</text:p><text:p>'.join(lines)}</text:p></table:table-cell>"


def save(path, rows):
    if path.suffix == ".xlsx":
        xlsx(path, rows, as_text)
    elif path.suffix == ".ods":
        raw_ods(
            path, "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
        )
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=SEPARATORS[path.name]).writerows(rows)


def by_place(rows):
    return {(line, place): text for line, row in enumerate(rows, 1) for place, text in enumerate(row) if text}


@settings(max_examples=250)
@given(TITLES, BLOCKS, st.sampled_from([*SEPARATORS, "a.xlsx", "a.ods"]), st.sampled_from([".tsv", ".xlsx"]))
def test_every_input_cell_is_in_the_output_in_its_place(title, blocks, name, suffix):
    rows = [*title, ["id", "name", "note"], *(row for block in blocks for row in block)]
    with tempfile.TemporaryDirectory() as folder:
        save(path := Path(folder) / name, rows)
        try:
            table = read_table(path, "name")
        except WorkshopError as error:  # a quoted cell may look like several rows, or like a ditto mark
            assert name in SEPARATORS and "joins" in str(error)
            assert any("\n" in text or text[:1] == SEPARATORS[name] for row in rows for text in row)
            return
    ours = [f"line {table.line(number)}" for number in range(len(table.rows))]
    content = with_columns(table, [Column("gnd", ours)], Path(f"out{suffix}"))
    if suffix == ".xlsx":
        written = by_place(load_workbook(io.BytesIO(content)).active.values)
    else:
        written = by_place(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter="\t"))
    may_be_marked = suffix == ".tsv" and name not in SEPARATORS
    for (line, place), text in by_place(rows).items():
        assert written.pop((line, place)) in ([text, f"'{text}"] if may_be_marked else [text])
        assert line <= table.header_line or written[line, table.width] == f"line {line}"
    assert {place for _, place in written} == {table.width}


@given(st.lists(st.text(min_size=1) | st.sampled_from(["_x000D_", "_x005F_x0041_"]), max_size=5))
def test_any_text_comes_back_from_a_new_workbook(texts):
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "new.xlsx", ["name"], ([text] for text in texts))
        assert read_table(path, "name").rows == [[text] for text in texts]
