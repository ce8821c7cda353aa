"""Showing chunks and passages. Whatever a document or a model wrote stays text."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from workshop.display import escaped, show
from workshop.rag.chunker import chunk_with_offsets
from workshop.rag.citations import NumberedPassages
from workshop.rag.passages import Passage

AS_WRITTEN = "white-space:pre-wrap;overflow-wrap:anywhere"
SHADE = "background:rgba(70,140,255,{:.2f})"  # see-through, so it suits light and dark themes


def show_chunks(text: str, size: int = 800, overlap: int = 100) -> None:
    """The text, with ⟦1 where chunk 1 begins and 1⟧ where it ends. An overlap is shaded darker."""
    marks = []
    for number, chunk in enumerate(chunk_with_offsets(text, size, overlap), 1):
        marks += [(chunk.start, +1, f"⟦{number} "), (chunk.end, -1, f" {number}⟧")]
    page, plain, depth = [], [], 0
    for (start, step, mark), (end, _, _) in pairwise([*sorted(marks), (len(text), 0, "")]):
        depth += step
        shade = SHADE.format(0.15 * min(depth, 2))
        page.append(f'<strong>{mark}</strong><span style="{shade}">{escaped(text[start:end])}</span>')
        plain.append(mark + text[start:end])
    show(f'<div style="{AS_WRITTEN}">{"".join(page)}</div>', "".join(plain))


def show_passages(passages: Sequence[Passage]) -> None:
    """Search results, numbered, each with its source and licence."""
    show(*html_and_text(dict(enumerate(passages, 1))))


def html_and_text(passages: NumberedPassages, cited: Collection[int] = ()) -> tuple[str, str]:
    """The passages as HTML, and as plain text."""
    page, plain = [], []
    for number, passage in passages.items():
        heading = f"[{number}] {passage.title}{' (cited)' if number in cited else ''}"
        credit = f"Source: {passage.source}. Licence: {passage.licence}."
        page.append(
            f'<p style="{AS_WRITTEN};padding:.5em;{SHADE.format(0.15 if number in cited else 0.04)}">'
            f"<strong>{escaped(heading)}</strong><br>{escaped(passage.text)}<br>"
            f"<small>{escaped(credit)}</small></p>"
        )
        plain.append(f"{heading}\n    {' '.join(passage.text.split())}\n    {credit}")
    return "".join(page) or "<p>No passage was found.</p>", "\n\n".join(plain) or "No passage was found."
