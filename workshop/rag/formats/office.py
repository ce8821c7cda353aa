"""Word and OpenDocument text. `anydoc` reads the file, and this writes its blocks as paragraphs."""

import re
import zlib
from collections.abc import Iterable, Iterator
from zipfile import BadZipFile

from workshop.rag.formats.contents import Contents, Unreadable
from workshop.rag.formats.office_markup import TOO_LARGE, as_shown
from workshop.rag.formats.tidying import raised, tidied

try:
    import anydoc
except ImportError:  # it has no build for Python on Windows on ARM
    raise Unreadable("not readable without the package firecrawl-anydoc", "Save it as .pdf.") from None

SAVE_AGAIN = "Open it, and save it again as .docx or .odt."
LONGEST_LABEL = 40


def read(data: bytes) -> Contents:
    document = _parsed(data)
    paragraphs = list(Writer(document).paragraphs(document.blocks))
    heading = re.match(r"#+ (.+)", paragraphs[0]) if paragraphs else None
    return Contents(tidied(heading[1]) if heading else "", tidied("\n\n".join(paragraphs)))


def _parsed(data: bytes) -> anydoc.Document:
    kind = anydoc.format_from_bytes(data)
    try:
        if kind not in ("docx", "odt", None):
            raise Unreadable(f"really a .{kind} file", SAVE_AGAIN)
        return anydoc.to_document(as_shown(data) if kind else data, kind or "docx")
    except anydoc.EncryptedError:
        raise Unreadable("protected by a password", "Save a copy without one.") from None
    except anydoc.ResourceLimitError:
        raise Unreadable(*TOO_LARGE) from None
    except (anydoc.ConvertError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Unreadable("damaged", SAVE_AGAIN) from None


class Writer:
    """Each note follows the paragraph that refers to it, so that both land in the same passage."""

    def __init__(self, document: anydoc.Document) -> None:
        self.notes = {note.id: note.blocks for note in document.notes}
        self.numbers: dict[str, str] = {}
        self.waiting: list[str] = []

    def paragraphs(self, blocks: Iterable[anydoc.Block]) -> Iterator[str]:
        for paragraph in self._blocks(blocks):
            lines = [paragraph]
            while self.waiting:
                note = self.waiting.pop(0)
                lines.append(f"{self.numbers[note]} {self._one_line(self.notes.get(note, []))}")
            yield "\n".join(lines)

    def _blocks(self, blocks: Iterable[anydoc.Block]) -> Iterator[str]:
        for block in blocks:
            if table := block.table:
                yield from self._rows(table)
            elif items := block.list:
                yield from self._items(items)
            elif inner := block.blocks:
                yield from self._blocks(inner)
            elif text := (block.text or self._inline(block.content or [])).strip():
                yield f"{'#' * block.level} {' '.join(text.split())}" if block.level else text

    def _one_line(self, blocks: Iterable[anydoc.Block], between: str = " ") -> str:
        return between.join(" ".join(paragraph.split()) for paragraph in self._blocks(blocks))

    def _inline(self, parts: Iterable[anydoc.Inline]) -> str:
        return "".join(map(self._part, parts))

    def _part(self, part: anydoc.Inline) -> str:
        if text := part.text:
            return f"~~{text}~~" if (style := part.style) and style.strike else text
        if note := part.note_id:
            if note not in self.numbers:
                self.numbers[note] = raised(str(len(self.numbers) + 1))
                self.waiting.append(note)
            return self.numbers[note]
        if part.kind == "checkbox":
            return "☒" if part.checked else "☐"
        return "\n" if part.kind == "line_break" else self._inline(part.content or [])

    def _items(self, items: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(items.items, items.start):
            marker = item.marker_label or (f"{number}." if items.marker == "decimal" else "-")
            for place, paragraph in enumerate(self._blocks(item.blocks)):
                yield paragraph if place else f"{marker} {paragraph}"

    def _rows(self, table: anydoc.Table) -> Iterator[str]:
        """Each row stands on its own, since a passage may begin anywhere: `Box: 23 | Years: 1927`."""
        grid = table.grid
        if table.kind == "layout" or all(len(row) == 1 for row in grid):
            yield from self._blocks(b for row in grid for slot in row if slot.cell for b in slot.cell.blocks)
            return
        labels: dict[int, str] = {}
        for number, cells in enumerate(self._cells(grid)):
            if row := " | ".join(labels.get(column, "") + text for column, text in cells.items() if text):
                yield f"| {row} |"
            if number < table.header_rows and _names_columns(list(cells.values())):
                labels |= {column: f"{text.rstrip(':')}: " for column, text in cells.items() if text}

    def _cells(self, grid: list[list[anydoc.CellSlot]]) -> Iterator[dict[int, str]]:
        """Each row's texts by column. A cell that spans several rows counts in all of them."""
        above: dict[int, str] = {}
        for row in grid:
            above = {
                column: self._one_line(slot.cell.blocks, "; ") if slot.cell else above.get(column, "")
                for column, slot in enumerate(row)
                if slot.origin_col in (None, column)
            }
            yield above


def _names_columns(texts: list[str]) -> bool:
    """`anydoc` also guesses at headers. Two columns are often a name and its value, and numbers are data."""
    return len(texts) > 2 and all(len(text) <= LONGEST_LABEL and not re.search(r"\d", text) for text in texts)
