"""An answer from numbered passages. The model is asked to cite them, and is checked rather than trusted."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from workshop import settings
from workshop.checks import check_answer, mark_answer, without_markers
from workshop.display import escaped, printable, show_notice
from workshop.errors import ModelError, WorkshopError
from workshop.models import Model, Request, context_tokens, open_model
from workshop.rag.citations import NumberedPassages, citation_markers, cited_numbers, declines
from workshop.rag.index import Index
from workshop.rag.passages import Passage
from workshop.rag.showing import AS_WRITTEN, html_and_text
from workshop.records.words import words
from workshop.transcript import Message, note, parsed, persons_words, proposal, results

TOOL = "search_passages"
NOT_HELD = "The passages do not hold the answer."
INSTRUCTION = (
    "Answer the question from the numbered passages only, in one or two sentences, using their words. "
    'Reply as JSON: "answer", and in "passages" the number of the passage that says so. '
    f'If none does, answer "{NOT_HELD}" and give the number 0.'
)
MAX_TOKENS = 200
SMALLEST_CONTEXT = 2048  # in tokens. Up to here, Ollama need not be asked what the model can hold
BYTES_PER_TOKEN = 2.5  # on the safe side, for German and a small vocabulary

# This goes in the tool's result. In its description, a small model takes it for the words to search for.
CITE = "Now answer in words, and cite each passage by its number in square brackets."
NOTHING_FOUND = "The search ran, and no passage has any of these words."


@dataclass(frozen=True, repr=False)
class CitedAnswer:
    """It shows itself beside its passages: end a cell with it, or print it."""

    text: str
    """The answer with its citations, then one marker line for each doubt."""
    passages: NumberedPassages = field(default_factory=dict)
    written_by: str = "the program; no model was asked"
    failure: str = ""
    """Why no model answered, if one should have."""

    @property
    def held(self) -> bool:
        """False when the answer is that the passages do not hold one, and when no model answered."""
        return self.text != NOT_HELD and not self.failure

    @property
    def cited(self) -> list[int]:
        numbers = [] if self.failure else cited_numbers(without_markers(self.text))
        return [number for number in numbers if number in self.passages]

    def __repr__(self) -> str:
        _, passages = html_and_text(self.passages, self.cited)
        return printable(f"{self.text}\n\nWritten by {self.written_by}.\n\n{passages}")

    def _repr_html_(self) -> str:
        passages, _ = html_and_text(self.passages, self.cited)
        return (
            '<div style="display:flex;flex-wrap:wrap;gap:1.5em"><div style="flex:2 1 16em">'
            f'<p style="{AS_WRITTEN}">{escaped(self.text)}</p>'
            f"<p><small>Written by {escaped(self.written_by)}.</small></p></div>"
            f'<div style="flex:3 1 20em">{passages}</div></div>'
        )


def cited_answer(question: str, index: Index, model: str | Model | None = None, top: int = 3) -> CitedAnswer:
    """Search the index, and have the model answer from the `top` passages."""
    if not question.strip():
        raise WorkshopError("The question is empty.")
    passages = None
    try:
        chosen = open_model(model, tell=show_notice)
        with settings.pin_to_fixtures(chosen.origin == "replayed"):
            passages = _within_context(question, index.search(question, top), chosen)
        if not passages:
            return CitedAnswer(NOT_HELD)
        answer = _ask(chosen, question, passages)
    except ModelError as error:
        if settings.recording_folder():  # a recording must not go on without its reply
            raise
        text = f"There is no answer, only what the search found. {error}"
        passages = passages or dict(enumerate(index.search(question, top), 1))
        return CitedAnswer(text, passages, "the program; no model answered", failure=str(error))
    messages: list[Message] = [  # as they would stand after a search in the loop, which the checks expect
        {"role": "user", "content": question},
        {"role": "assistant", "content": "", "tool_calls": [proposal(TOOL, {})]},
        {"role": "tool", "tool_name": TOOL, "content": _tool_result(passages.items())},
    ]
    return _checked_answer(answer, messages, f"{chosen.name} ({chosen.origin})")


def prompt(question: str, passages: NumberedPassages) -> list[Message]:
    """What the model is sent. Each passage is one line, so none can pose as the next or as the question."""
    lines = [f"[{number}] {' '.join(passage.titled.split())}" for number, passage in passages.items()]
    asked = "\n\n".join([*lines, f"Question: {question.strip()}"])
    return [{"role": "system", "content": INSTRUCTION}, {"role": "user", "content": asked}]


def _within_context(question: str, found: list[Passage], model: Model) -> NumberedPassages:
    """As many of the best passages as the model's context holds, whole."""
    lines = [f"[{number}] {passage.titled}\n\n" for number, passage in enumerate(found)]
    sizes = accumulate(len(text.encode()) for text in [INSTRUCTION + question, *lines])
    needed = [size / BYTES_PER_TOKEN + MAX_TOKENS for size in sizes]
    context = context_tokens(model) if needed[-1] > SMALLEST_CONTEXT else settings.context_tokens()
    fitting = sum(tokens <= context for tokens in needed[1:])
    if found and not fitting:
        raise WorkshopError("The best passage and the question do not fit the model. Use a smaller size.")
    if fitting < len(found):
        show_notice(f"Only the best {fitting} of {len(found)} passages fit the model's context.")
    return dict(enumerate(found[:fitting], 1))


def _ask(model: Model, question: str, passages: NumberedPassages) -> str:
    """The model's answer. A small model forgets to cite unless the schema makes it."""
    number = {"type": "integer", "enum": [*passages, 0]}
    numbers = {"type": "array", "items": number, "minItems": 1, "maxItems": len(passages)}
    properties = {"answer": {"type": "string"}, "passages": numbers}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    reply = model.chat(Request(prompt(question, passages), format=schema, max_tokens=MAX_TOKENS))
    if reply.cut_off:
        show_notice("The model was stopped before it had finished this answer.")
    return _with_citations(reply.content)


def _with_citations(content: str) -> str:
    """The reply as text with [1] in it, whether it came as JSON, as cut-off JSON or as plain text."""
    content = re.sub(r"(?s)<think>.*?(?:</think>|$)|```(?:json)?", "", content).strip()
    reply = parsed(content)
    if not isinstance(reply, dict):
        begun = re.match(r'\{\s*"answer"\s*:\s*("(?:[^"\\]|\\["\\/nt]|\\u[0-9a-f]{4})*)', content)
        reply = {"answer": json.loads(begun[1] + '"', strict=False) if begun else content}
    answer = str(reply.get("answer") or "").strip()
    numbers = list(dict.fromkeys(map(int, re.findall(r"\d+", str(reply.get("passages"))))))
    if not answer and numbers != [0]:
        raise ModelError("The model gave no answer. Ask again in other words, or try another model.")
    if numbers != [0]:  # 0 means that no passage says so, and counts only on its own
        numbers = [number for number in numbers if number]
    added = "".join(f"[{number}]" for number in numbers if number not in cited_numbers(answer))
    return f"{answer} {added}".strip()


def _checked_answer(answer: str, messages: Sequence[Message], written_by: str) -> CitedAnswer:
    """The answer, marked against the passages that the searches in this transcript returned."""
    found = [parsed(result.content) for result in results(messages) if result.tool == TOOL]
    passages = {row.pop("passage"): Passage(**row) for result in found for row in result["results"]}
    question = "".join(persons_words(messages)[-1:])
    if declines(question, answer, passages):
        return CitedAnswer(NOT_HELD, passages, written_by)
    marked = mark_answer(answer, messages)
    values = " ".join(finding.value for finding in check_answer(answer, messages))
    lines = citation_markers(question, answer, passages, words(values))
    gap = "\n\n" if marked == without_markers(marked) else "\n"
    return CitedAnswer(marked + gap + "\n".join(lines) if lines else marked, passages, written_by)


def search_tool(index: Index, top: int = 3) -> Callable[[str], str]:
    """A tool for the loop that searches this index. A passage keeps its number from search to search."""
    numbers: dict[Passage, int] = {}

    def search_passages(query: str) -> str:
        """Search the person's documents.

        Args:
            query: the words to look for
        """
        found = index.search(query, top)
        passages = [(numbers.setdefault(passage, len(numbers) + 1), passage) for passage in found]
        outcome, advice = ("found", CITE) if passages else ("nothing_found", NOTHING_FOUND)
        return _tool_result(passages, outcome=outcome, note=advice)

    return search_passages


def _tool_result(passages: Iterable[tuple[int, Passage]], **more: str) -> str:
    rows = []
    for number, passage in passages:
        credit = {"source": passage.source, "licence": passage.licence}
        rows.append({"passage": number, "title": passage.title, "text": passage.text, **credit})
    return json.dumps({"results": rows, **more}, ensure_ascii=False)


def check_citations(messages: Sequence[Message]) -> CitedAnswer:
    """The last answer of a run of the loop, beside the passages that its searches returned."""
    last, content = note(messages[-1]), messages[-1]["content"]
    if last.get("stop", "answered") != "answered":
        return CitedAnswer(content, written_by="the loop")
    written_by = f"{last['model']} ({last.get('origin')})" if "model" in last else "the model"
    return _checked_answer(last.get("answer") or without_markers(content), messages[:-1], written_by)
