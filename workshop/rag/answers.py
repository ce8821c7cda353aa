"""An answer from numbered passages. The model is asked to cite them, and is checked rather than trusted."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from workshop import settings
from workshop.checks import check_answer, mark_answer, without_markers
from workshop.display import show_notice
from workshop.errors import ModelError, WorkshopError
from workshop.models import Model, Request, context_tokens, open_model
from workshop.models.interface import Schema
from workshop.rag.chunker import split_sentences
from workshop.rag.citations import (
    CITATION,
    NumberedPassages,
    cited_numbers,
    marker_lines,
    unsupported_markers,
)
from workshop.rag.index import Index
from workshop.rag.passages import Passage
from workshop.rag.showing import answer_html, answer_text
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

# A model says it in its own words and language: a word for the passages near a denial, or "I don't know".
_PASSAGES = (
    r"\b(?:passage[ns]?|abschnitte?n?|extraits?|passi|brani|[ck]ontext"
    r"|(?:the|given|provided|der|im|le) texte?(?! (?:of|de[rs]?|du)\b))\b"
)
_DENIAL = r"(?:\b(?:not|no|none|nothing|cannot|nicht|nichts|keine?[nr]?|pas|aucune?|non)\b|n't)"
_SAYING = (
    r"\b(?:answer|antwort|répon|rispo|hold|contain|mention|say|state|specif|provid|inform|angabe|erwähn|enth)"
)
DECLINING = re.compile(
    rf"(?=.*{_PASSAGES})(?=.*{_DENIAL})(?=.*{_SAYING})"
    r"|I (?:do not|don't) know|Ich wei(?:ss|ß) (?:es )?nicht|Je ne sais pas|Non lo so",
    re.IGNORECASE,
)
BUT = re.compile(r"\b(?:but|only that|aber|jedoch|mais|ma)\b")  # then part of an answer follows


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
        return answer_text(self.text, self.written_by, self.passages, self.cited)

    def _repr_html_(self) -> str:
        return answer_html(self.text, self.written_by, self.passages, self.cited)


def cited_answer(question: str, index: Index, model: str | Model | None = None, top: int = 3) -> CitedAnswer:
    """Search the index, and have the model answer from the `top` passages."""
    if not question.strip():
        raise WorkshopError("The question is empty.")
    try:
        chosen = open_model(model, tell=show_notice)
    except ModelError as error:
        return _passages_only(dict(enumerate(index.search(question, top), 1)), error)
    with settings.pin_to_fixtures(chosen.origin == "replayed"):
        passages = dict(enumerate(_within_context(question, index.search(question, top), chosen), 1))
    if not passages:
        return CitedAnswer(NOT_HELD)
    try:
        answer = _ask(chosen, question, passages)
    except ModelError as error:
        return _passages_only(passages, error)
    return checked_answer(answer, as_transcript(question, passages), f"{chosen.name} ({chosen.origin})")


def _ask(model: Model, question: str, passages: NumberedPassages) -> str:
    reply = model.chat(Request(prompt(question, passages), format=_schema(passages), max_tokens=MAX_TOKENS))
    if reply.cut_off:
        show_notice("The model was stopped before it had finished this answer.")
    return _with_citations(reply.content)


def _passages_only(passages: NumberedPassages, error: ModelError) -> CitedAnswer:
    """What the search found is of use without a model. A recording must not go on without its reply."""
    if settings.recording_folder():
        raise error
    text = f"There is no answer, only what the search found. {error}"
    return CitedAnswer(text, passages, "the program; no model answered", failure=str(error))


def prompt(question: str, passages: NumberedPassages) -> list[Message]:
    """What the model is sent. Each passage is one line, so none can pose as the next or as the question."""
    lines = [f"[{number}] {' '.join(passage.titled.split())}" for number, passage in passages.items()]
    asked = "\n\n".join([*lines, f"Question: {question.strip()}"])
    return [{"role": "system", "content": INSTRUCTION}, {"role": "user", "content": asked}]


def checked_answer(answer: str, messages: Sequence[Message], written_by: str) -> CitedAnswer:
    """The answer, marked against the passages that the searches in this transcript returned."""
    found = [parsed(result.content) for result in results(messages) if result.tool == TOOL]
    passages = {row.pop("passage"): Passage(**row) for result in found for row in result["results"]}
    question = "".join(persons_words(messages)[-1:])
    if _declines(question, answer, passages):
        return CitedAnswer(NOT_HELD, passages, written_by)
    marked = mark_answer(answer, messages)
    values = " ".join(finding.value for finding in check_answer(answer, messages))
    lines = marker_lines(question, answer, passages, already_marked=words(values))
    gap = "\n\n" if marked == without_markers(marked) else "\n"
    return CitedAnswer(marked + gap + "\n".join(lines) if lines else marked, passages, written_by)


def as_transcript(question: str, passages: NumberedPassages) -> list[Message]:
    """The question and its passages, as they would stand after a search in the loop."""
    rows = [passage.as_result(number) for number, passage in passages.items()]
    return [
        {"role": "user", "content": question},
        {"role": "assistant", "content": "", "tool_calls": [proposal(TOOL, {})]},
        {"role": "tool", "tool_name": TOOL, "content": json.dumps({"results": rows}, ensure_ascii=False)},
    ]


def _within_context(question: str, passages: list[Passage], model: Model) -> list[Passage]:
    """As many of the best passages as the model's context holds, whole."""
    lines = [f"[{number}] {passage.titled}\n\n" for number, passage in enumerate(passages)]
    sizes = accumulate(len(text.encode()) for text in [INSTRUCTION + question, *lines])
    needed = [size / BYTES_PER_TOKEN + MAX_TOKENS for size in sizes]
    context = context_tokens(model) if needed[-1] > SMALLEST_CONTEXT else settings.context_tokens()
    fitting = [passage for passage, tokens in zip(passages, needed[1:], strict=True) if tokens <= context]
    if passages and not fitting:
        raise WorkshopError(
            "The question and its best passage are too long for the model. Use a smaller size."
        )
    if len(fitting) < len(passages):
        show_notice(f"Only the best {len(fitting)} of {len(passages)} passages fit the model's context.")
    return fitting


def _schema(passages: NumberedPassages) -> Schema:
    """A small model forgets to cite unless it must. The properties' order is also the alphabetical one."""
    number = {"type": "integer", "enum": [*passages, 0]}
    numbers = {"type": "array", "items": number, "minItems": 1, "maxItems": len(passages)}
    properties = {"answer": {"type": "string"}, "passages": numbers}
    return {"type": "object", "properties": properties, "required": list(properties)}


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
    added = [
        number for number in numbers if number not in cited_numbers(answer) and (number or numbers == [0])
    ]
    return f"{answer} {''.join(f'[{number}]' for number in added)}".strip()


def _declines(question: str, answer: str, passages: NumberedPassages) -> bool:
    """Whether the model found no answer. A guess that it gives with the number 0 counts as none."""
    said = answer.removesuffix("[0]").strip()
    if cited_numbers(answer) == [0] and (not said or any(unsupported_markers(question, said, passages))):
        return True
    sentences = [sentence for sentence in split_sentences(CITATION.sub("", said)) if words(sentence)]
    return bool(sentences) and all(
        DECLINING.match(sentence) and not BUT.search(sentence) for sentence in sentences
    )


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
