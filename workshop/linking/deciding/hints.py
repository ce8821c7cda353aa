"""The model's one task: saying which of several namesakes the rest of a row points to.

Its answer is weak evidence. It changes the order of the candidates, and never a status.
"""

import re
from dataclasses import dataclass, replace

from workshop.display import show_notice
from workshop.errors import ModelError
from workshop.linking.matching.assessment import Assessment
from workshop.linking.matching.candidates import Candidate, heading
from workshop.linking.matching.entries import Entry
from workshop.linking.saving.progress import Progress, fingerprint
from workshop.models import Model, Request, choose_model
from workshop.records.words import Fit
from workshop.transcript import parsed

LETTERS = "ABCDEFGH"
LONGEST_TEXT = 300
WORD = re.compile(r"[^\W\d]{3}")


@dataclass
class Hints:
    """Asks the model for hints, as long as they are `wanted`, and keeps its answers in the progress file."""

    model: str | Model | None
    progress: Progress
    wanted: bool

    def add(self, found: Assessment, entry: Entry, other_cells: list[str]) -> Assessment:
        """The candidates with the model's pick first, if the row has words to go by."""
        context = "; ".join(cell for cell in other_cells if WORD.search(cell.partition(": ")[2]))
        choices = [one for one in found.candidates if one.possible and one.fit != Fit.SURNAME]
        if not (context or WORD.search(entry.occupation)) or not 2 <= len(choices) <= len(LETTERS):
            return found
        lettered = dict(zip(LETTERS, choices, strict=False))
        try:
            model = self.model = choose_model(self.model)
            letter = self._ask(model, _request(f"{entry.text}; {context}".strip("; "), lettered))
        except ModelError as error:
            self.wanted = False
            show_notice(f"Going on without a model. {error}")
            return found
        if not (choice := lettered.get(letter)):
            return found
        note = f"A hint only: the model ({model.name}, {model.origin}) would pick {heading(choice.record)}."
        others = [one for one in found.candidates if one is not choice]
        return replace(found, candidates=(choice, *others), reason=f"{found.reason} {note}")

    def _ask(self, model: Model, request: Request) -> str:
        """The letter that the model picks. It is asked only if the answer is not stored."""
        key = fingerprint([model.name, request.messages])
        if key not in self.progress.hints:
            reply = parsed(model.chat(request).content)
            letter = str(reply.get("record")) if isinstance(reply, dict) else ""
            self.progress.add(question=key, answer=letter)
        return self.progress.hints[key]


def _request(row: str, lettered: dict[str, Candidate]) -> Request:
    """The question for the model. It sees letters in place of identifiers, and must pick one."""
    records = "\n".join(f"{letter}: {one.record.label[:LONGEST_TEXT]}" for letter, one in lettered.items())
    text = (
        f"A list has this entry: {row[:LONGEST_TEXT]}\n\nRecords:\n{records}\n\n"
        'Which record is the entry about? Answer "unsure" if the entry does not tell.'
    )
    choice = {"type": "string", "enum": [*lettered, "unsure"]}
    schema = {"type": "object", "properties": {"record": choice}, "required": ["record"]}
    return Request([{"role": "user", "content": text}], format=schema, max_tokens=20)
