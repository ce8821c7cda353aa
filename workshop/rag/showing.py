"""Chunks, passages and cited answers for the eye. Whatever a document or a model wrote stays text."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from workshop.display.text import escaped, printable, show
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
    numbered = dict(enumerate(passages, 1))
    show(_passages_html(numbered), _passages_text(numbered))


def answer_text(text: str, written_by: str, passages: NumberedPassages, cited: Collection[int]) -> str:
    return printable(f"{text}\n\nWritten by {written_by}.\n\n{_passages_text(passages, cited)}")


def answer_html(text: str, written_by: str, passages: NumberedPassages, cited: Collection[int]) -> str:
    answer = (
        f'<p style="{AS_WRITTEN}">{escaped(text)}</p><p><small>Written by {escaped(written_by)}.</small></p>'
    )
    return (
        f'<div style="display:flex;flex-wrap:wrap;gap:1.5em"><div style="flex:2 1 16em">{answer}</div>'
        f'<div style="flex:3 1 20em">{_passages_html(passages, cited)}</div></div>'
    )


def _heading(number: int, passage: Passage, cited: Collection[int]) -> str:
    return f"[{number}] {passage.title}{' (cited)' if number in cited else ''}"


def _credit(passage: Passage) -> str:
    return f"Source: {passage.source}. Licence: {passage.licence}."


def _passages_text(passages: NumberedPassages, cited: Collection[int] = ()) -> str:
    blocks = [
        f"{_heading(number, passage, cited)}\n    {' '.join(passage.text.split())}\n    {_credit(passage)}"
        for number, passage in passages.items()
    ]
    return "\n\n".join(blocks) or "No passage was found."


def _passages_html(passages: NumberedPassages, cited: Collection[int] = ()) -> str:
    blocks = [
        f'<p style="{AS_WRITTEN};padding:.5em;{SHADE.format(0.15 if number in cited else 0.04)}">'
        f"<strong>{escaped(_heading(number, passage, cited))}</strong><br>{escaped(passage.text)}<br>"
        f"<small>{escaped(_credit(passage))}</small></p>"
        for number, passage in passages.items()
    ]
    return "".join(blocks) or "<p>No passage was found.</p>"
