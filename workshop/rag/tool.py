"""The search as a tool for the loop."""

import json
from collections.abc import Callable, Sequence

from workshop.checks import without_markers
from workshop.rag.answers import CitedAnswer, checked_answer
from workshop.rag.index import Index
from workshop.rag.passages import Passage
from workshop.transcript import Message, note

# In the tool's description, a small model takes this for what it should search for.
CITE = "Now answer in words, and cite each passage by its number in square brackets."
NOTHING_FOUND = "The search ran, and no passage has any of these words."


def search_tool(index: Index, top: int = 3) -> Callable[[str], str]:
    """A tool that searches this index. A passage keeps its number from one search to the next."""
    numbers: dict[Passage, int] = {}

    def search_passages(query: str) -> str:
        """Search the person's documents.

        Args:
            query: the words to look for
        """
        found = index.search(query, top)
        rows = [passage.as_result(numbers.setdefault(passage, len(numbers) + 1)) for passage in found]
        outcome, advice = ("found", CITE) if rows else ("nothing_found", NOTHING_FOUND)
        return json.dumps({"results": rows, "outcome": outcome, "note": advice}, ensure_ascii=False)

    return search_passages


def check_citations(messages: Sequence[Message]) -> CitedAnswer:
    """The last answer of a run of the loop, beside the passages that its searches returned."""
    last, content = note(messages[-1]), messages[-1]["content"]
    if last.get("stop", "answered") != "answered":
        return CitedAnswer(content, written_by="the loop")
    written_by = f"{last['model']} ({last.get('origin')})" if "model" in last else "the model"
    return checked_answer(last.get("answer") or without_markers(content), messages[:-1], written_by)
