"""Text and Markdown are read as they were written, but for their tables and the HTML in Markdown."""

import re
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import top_heading
from workshop.documents.rows import Cell, table_text
from workshop.files import decoded

FRONT_MATTER = re.compile(r"\A\s*--- *\n(?s:.*?)\n--- *\n")
MARKUP = re.compile(r"</\w+>|<!--|<br ?/?>")
NO_TAG = re.compile(r"<(?=[A-Z][a-zß-ÿ])")  # Frisch, Max <Schriftsteller>


def read(path: Path) -> Contents:
    text = "\n".join(decoded(path.read_bytes()).splitlines())
    if "\0" in text:
        raise Unreadable("not text", "Save it again as UTF-8.")
    if path.suffix.lower() in (".txt", ".text"):
        return Contents("", {"": _with_tab_tables(text)})
    if "|" in text or "<" in text:
        text = _with_tables_and_html(text, path.parent)
    return Contents(top_heading(FRONT_MATTER.sub("", text)), {"": text})


def _with_tab_tables(text: str) -> str:
    """The text with its tables as rows. A table is three or more lines with the same number of tabs."""
    pieces = []
    for tabs, group in groupby(text.split("\n"), key=lambda line: line.count("\t")):
        lines = list(group)
        if tabs > 1 and len(lines) > 2 and not lines[0].startswith("\t\t"):
            lines = [table_text([[Cell(cell) for cell in line.split("\t")] for line in lines])]
        pieces += lines
    return "\n".join(pieces)


def _with_tables_and_html(text: str, folder: Path) -> str:
    """The Markdown with its tables as rows. A block with HTML in it is read as a web page."""
    markdown, lines = MarkdownIt("commonmark").enable(["table", "strikethrough"]), text.split("\n")
    blocks = [(token.type, token.map) for token in markdown.parse(text) if token.level == 0 and token.map]
    for kind, (start, end) in reversed(blocks):
        block = "\n".join(lines[start:end])
        page = markdown.render(NO_TAG.sub("&lt;", block)) if MARKUP.search(block) else ""
        if any(markup in page for markup in MARKUP.findall(block)):
            from workshop.documents.web import page_text

            lines[start:end] = [page_text(page, folder)]
        elif kind == "table_open":
            lines[start:end] = [table_text(_rows(markdown.parse(block)))]
    return "\n".join(lines)


def _rows(tokens: list[Token]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(Cell(token.content, is_header=len(rows) == 1))
    return rows
