"""For any generated table, in each format: every cell is under its own header in every passage."""

import re
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from tests.documents.pdfs import write_pdf
from tests.documents.writing import paragraph, write_open_document, write_word
from workshop.rag import read_documents

HEADERS = ["Absender", "Ort", "Inhalt", "Zustand", "Notiz"]


class Piece(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int
    text: str


def generated(chance, has_header, merges):
    """Each word is there once, so that its cell can be told. No cell spans the whole table."""
    height, width = chance.randint(3, 9), chance.randint(3, 5)
    free = set(product(range(height), range(width)))
    pieces = []
    for row, column in sorted(free):
        if (row, column) not in free:
            continue
        is_header = has_header and row == 0
        rows, columns = chance.choice([(1, 1)] * 5 + [(2, 1), (3, 1), (1, 2), (2, 2)])
        covered = set(product(range(row, row + rows), range(column, column + columns)))
        if is_header or not merges or column + columns >= width or not covered <= free:
            rows, columns, covered = 1, 1, {(row, column)}
        free -= covered
        length = chance.choice([1, 1, 2, 30] if column in (0, width - 1) else [0, 1, 3])
        words = " ".join(f"W{row}x{column}x{number}." for number in range(length))
        pieces.append(Piece(row, column, rows, columns, HEADERS[column] if is_header else words))
    return pieces


def by_row(pieces):
    return [[piece for piece in pieces if piece.row == row] for row in range(pieces[-1].row + 1)]


def html(path, pieces, has_header):
    markup = "<h1>Briefe</h1><table>"
    for number, row in enumerate(by_row(pieces)):
        tag = "th" if has_header and number == 0 else "td"
        markup += "<tr>" + "".join(
            f"<{tag} rowspan={one.rows} colspan={one.columns}>{one.text}" for one in row
        )
    path.write_text(markup, "utf-8")


def docx(path, pieces, has_header):
    markup = ""
    for number in range(pieces[-1].row + 1):
        markup += "<w:tr><w:trPr><w:tblHeader/></w:trPr>" if has_header and number == 0 else "<w:tr>"
        reaching = [one for one in pieces if one.row <= number < one.row + one.rows]
        for one in sorted(reaching, key=lambda one: one.column):
            merge, text = (
                ('<w:vMerge w:val="restart"/>', one.text) if one.row == number else ("<w:vMerge/>", "")
            )
            markup += (
                f'<w:tc><w:tcPr><w:gridSpan w:val="{one.columns}"/>{merge}</w:tcPr>{paragraph(text)}</w:tc>'
            )
        markup += "</w:tr>"
    write_word(path, f"{paragraph('Briefe')}<w:tbl>{markup}</w:tbl>")


def odt(path, pieces, has_header):
    cell = '<table:table-cell table:number-rows-spanned="{}" table:number-columns-spanned="{}">'
    cell += "<text:p>{}</text:p></table:table-cell>"
    cells = ["".join(cell.format(*one[2:]) for one in row) for row in by_row(pieces)]
    first, *others = (f"<table:table-row>{row}</table:table-row>" for row in cells)
    first = f"<table:table-header-rows>{first}</table:table-header-rows>" if has_header else first
    write_open_document(path, f"<table:table>{first}{''.join(others)}</table:table>")


def pdf(path, pieces, has_header):
    drawing = ""
    for one in pieces:
        left, top = 20 + 110 * one.column, 780 - 80 * one.row
        font = "Bold" if has_header and one.row == 0 else "F"
        shown = "".join(f"({line}) Tj T* " for line in re.findall(r"(?:\S+ ?){1,3}", one.text))
        drawing += f"{left} {top} {110 * one.columns} {-80 * one.rows} re S "
        drawing += f"BT /{font} 6 Tf 7 TL {left + 3} {top - 9} Td {shown}ET "
    write_pdf(path, drawing)


def md(path, pieces, has_header):
    lines = ["|" + "|".join(one.text for one in row) + "|" for row in by_row(pieces)]
    path.write_text(
        "\n".join(["Briefe", "", lines[0], "|-" * len(by_row(pieces)[0]) + "|", *lines[1:]]), "utf-8"
    )


def csv(path, pieces, has_header):
    path.write_text("\n".join(";".join(one.text for one in row) for row in by_row(pieces)), "utf-8")


def rows_in(texts):
    return [line[2:-2].split(" | ") for text in texts for line in text.splitlines() if line.startswith("| ")]


def read(tmp_path, write, pieces, has_header):
    write(path := tmp_path / f"table.{write.__name__}", pieces, has_header)
    return read_documents(path)


@pytest.mark.parametrize("write", [html, docx, odt, pdf, md, csv])
def test_each_word_stands_under_its_header_in_every_passage(tmp_path, write):
    for seed in range(40):
        chance = Random(seed)
        pieces = generated(chance, has_header=True, merges=write not in (md, csv))
        size = chance.choice([120, 200, 800])
        texts = [
            one.text
            for document in read(tmp_path, write, pieces, True)
            for one in document.passages(size, 60)
        ]
        assert max(map(len, texts)) <= size
        assert all(
            re.fullmatch(r"\| .* \||(# )?Briefe|", line) for text in texts for line in text.splitlines()
        )
        cells = [cell.partition(": ") for row in rows_in(texts) for cell in row]
        found = {(label, word) for label, _, text in cells for word in text.split()}
        assert found == {
            (" / ".join(HEADERS[one.column : one.column + one.columns]), word)
            for one in pieces
            for word in one.text.split()
            if one.row
        }


@pytest.mark.parametrize("write", [html, docx, odt, pdf])
def test_without_a_header_each_cell_keeps_its_place_and_gets_no_label(tmp_path, write):
    for seed in range(40):
        pieces = generated(Random(seed), has_header=False, merges=True)
        expected = [[""] * (pieces[-1].column + 1) for _ in by_row(pieces)]
        for one in pieces:
            for row in expected[one.row : one.row + one.rows]:
                row[one.column] = one.text
        assert rows_in(document.text for document in read(tmp_path, write, pieces, False)) == expected
