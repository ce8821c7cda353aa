"""The model's one task: saying which of several namesakes the rest of a row points to.

Its answer is weak evidence. It changes the order of the candidates, and never a status.
"""

import re
from dataclasses import replace

from workshop.display import show_notice
from workshop.errors import ModelError
from workshop.linking.matching import Assessment, Candidate, Entry, heading
from workshop.linking.saving.progress import Progress, fingerprint
from workshop.models import Model, Request, choose_model
from workshop.records.words import Fit
from workshop.transcript import parsed

LETTERS = "ABCDEFGH"
LONGEST_TEXT = 300
WORD = re.compile(r"[^\W\d]{3}")


class Hints:
    def __init__(self, model: str | Model | None, progress: Progress, wanted: bool = True) -> None:
        self.named, self.progress, self.wanted = model, progress, wanted
        self.model: Model | None = None

    def add(self, assessment: Assessment, entry: Entry, other_cells: list[str]) -> Assessment:
        """The model is asked only if the row holds words to go by. Each cell reads `header: value`."""
        context = "; ".join(cell for cell in other_cells if WORD.search(cell.partition(": ")[2]))
        choices = [one for one in assessment.candidates if one.possible and one.fit != Fit.SURNAME]
        if not (context or WORD.search(entry.occupation)) or not 2 <= len(choices) <= len(LETTERS):
            return assessment
        choice = self._choose(f"{entry.text}; {context}".strip("; "), choices)
        if choice is None or self.model is None:
            return assessment
        model = f"{self.model.name}, {self.model.origin}"
        note = f"A hint only: the model ({model}) would pick {heading(choice.record)}."
        others = [one for one in assessment.candidates if one is not choice]
        return replace(assessment, candidates=(choice, *others), reason=f"{assessment.reason} {note}")

    def _choose(self, row: str, choices: list[Candidate]) -> Candidate | None:
        lettered = dict(zip(LETTERS, choices, strict=False))
        try:
            return lettered.get(self._ask(_request(row, lettered)))
        except ModelError as error:
            self.wanted = False
            show_notice(f"Going on without a model. {error}")
            return None

    def _ask(self, request: Request) -> str:
        self.model = self.model or choose_model(self.named)
        key = fingerprint([self.model.name, request.messages])
        if key not in self.progress.hints:
            answer = parsed(self.model.chat(request).content)
            self.progress.add(
                question=key, answer=str(answer.get("record")) if isinstance(answer, dict) else ""
            )
        return self.progress.hints[key]


def _request(row: str, lettered: dict[str, Candidate]) -> Request:
    """The model sees letters in place of identifiers, and can answer only with one of them."""
    records = "\n".join(f"{letter}: {one.record.label[:LONGEST_TEXT]}" for letter, one in lettered.items())
    text = (
        f"A list has this entry: {row[:LONGEST_TEXT]}\n\nRecords:\n{records}\n\n"
        'Which record is the entry about? Answer "unsure" if the entry does not tell.'
    )
    choice = {"type": "string", "enum": [*lettered, "unsure"]}
    schema = {"type": "object", "properties": {"record": choice}, "required": ["record"]}
    return Request([{"role": "user", "content": text}], format=schema, max_tokens=20)
