"""The job: suggest headings for a table of titles, and measure the suggestions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from workshop import settings
from workshop.display.table import show_table
from workshop.errors import WorkshopError
from workshop.evaluation import Rate
from workshop.models import has_model
from workshop.records.words import fold
from workshop.subjects.clues import Publication
from workshop.subjects.confirming import DECISIONS, HEADERS, SUGGESTED
from workshop.subjects.reading import JOINED_BY, publications, read_titles, read_vocabulary
from workshop.subjects.suggester import BEST, MOST_LABELS_EMBEDDED, Suggester, Suggestion
from workshop.tables import left_behind, output_path
from workshop.tables.working_copy import copy_of


@dataclass(frozen=True)
class Suggested:
    out: Path
    records: list[Publication] = field(repr=False)
    suggestions: list[list[Suggestion]] = field(repr=False)
    """For each record, the best first."""
    notes: list[str]

    def __str__(self) -> str:
        titles, found = sum(bool(record.title) for record in self.records), sum(map(bool, self.suggestions))
        return "\n".join([f"{found} of {titles} titles have suggestions, in {self.out.name}.", *self.notes])

    def show(self, most: int = 3) -> None:
        show_table(str(self).splitlines(), [], [])
        for record, found in list(zip(self.records, self.suggestions, strict=True))[:most]:
            show_table([record.title], list(Suggestion._fields), [list(one) for one in found])


def suggest_subjects(
    new: str | Path,
    examples: str | Path,
    vocabulary: str | Path | None = None,
    out: str | Path | None = None,
    *,
    known: str | None = None,
    use_model: bool = True,
) -> Suggested:
    """Write a copy of `new` with the best five headings for each title. Nothing is assigned.

    Args:
        new: a table or MARC file with `title`, and `abstract` if there is one.
        examples: the same with `subjects`: records that are already indexed.
        vocabulary: a table with `gnd` and `label`. Without it, the local copy of the GND.
        out: the file to write. Decisions that it holds already are kept.
        known: a column of `new` with the right headings, to measure against.
        use_model: also search by meaning, if Ollama has the embedding model.
    """
    new, examples = Path(new).expanduser(), Path(examples).expanduser()
    vocabulary = Path(vocabulary).expanduser() if vocabulary else None
    for source in filter(None, [new, examples, vocabulary]):
        out = target = output_path(source, out, "subjects")
    table = read_titles(new)
    records = publications(table, known)
    copy_of(table, target, HEADERS, DECISIONS)  # to refuse an unfit output before the long wait
    indexed, labels = _read_examples(examples, records), read_vocabulary(vocabulary)
    if not any(number in labels for one in indexed for number in one.subjects):
        first = indexed[0].subjects[0]
        raise WorkshopError(
            f"No subject of {examples.name}, such as {first!r:.40}, is a number in the vocabulary."
        )
    model = settings.embedding_model() if use_model and has_model(settings.embedding_model()) else ""
    suggestions = list(Suggester(indexed, labels, model).suggest(records))
    copy = copy_of(table, target, HEADERS, DECISIONS)
    for row, found in zip(copy.rows, suggestions, strict=True):
        for part, header in enumerate(SUGGESTED):
            row[header] = JOINED_BY.join(one[part].replace("||", "|") for one in found)
    copy.save()
    notes = [_basis(indexed, labels, model), _unknown(indexed, labels), left_behind(table, target)]
    return Suggested(target, records, suggestions, [*filter(None, notes), *_quality(records, suggestions)])


def _read_examples(path: Path, records: list[Publication]) -> list[Publication]:
    """A record that is being measured is no example: it would find itself."""
    measured = {(record.title, record.abstract) for record in records if record.subjects}
    indexed = [one for one in publications(read_titles(path), "subjects") if one.subjects]
    if not (others := [one for one in indexed if (one.title, one.abstract) not in measured]):
        raise WorkshopError(f"{path.name} has only records that are to be measured. Give it others.")
    return others


def _basis(indexed: list[Publication], labels: dict[str, str], model: str) -> str:
    basis = f"They rest on {len(indexed):,} examples and {len(labels):,} headings"
    if not model:
        return f"{basis}, without a model."
    return f"{basis}. {model} searched {min(len(labels), MOST_LABELS_EMBEDDED):,} of the labels by meaning."


def _unknown(indexed: list[Publication], labels: dict[str, str]) -> str:
    unknown = list(
        dict.fromkeys(number for one in indexed for number in one.subjects if number not in labels)
    )
    if not unknown:
        return ""
    return f"The vocabulary lacks {len(unknown):,} of the examples' subjects, such as {unknown[0]!r:.40}."


def show_headings(word: str, vocabulary: str | Path | None = None, most: int = 20) -> None:
    """The headings whose label has this word or part of a word, the shortest first."""
    labels = read_vocabulary(Path(vocabulary).expanduser() if vocabulary else None)
    found = [[number, label] for number, label in labels.items() if fold(word) in fold(label)]
    found.sort(key=lambda heading: len(heading[1]))
    show_table(
        [f"Headings with “{word}”: {len(found):,} of {len(labels):,}."], ["gnd", "label"], found[:most]
    )


def ndcg(suggested: Sequence[str], right: Sequence[str]) -> float:
    """nDCG@5: 1 if the right headings come first, 0 if none is among the five. A later place counts less."""
    worth = [1 / math.log2(place + 2) for place in range(BEST)]
    earned = sum(points for points, number in zip(worth, suggested, strict=False) if number in right)
    return earned / sum(worth[: len(right)])


def _quality(records: list[Publication], suggestions: list[list[Suggestion]]) -> list[str]:
    numbers = [[one.gnd for one in found] for found in suggestions]
    pairs = [(found, one.subjects) for found, one in zip(numbers, records, strict=True) if one.subjects]
    if not pairs:
        return []
    first = sum(bool(found) and found[0] in right for found, right in pairs)
    some = sum(not set(found).isdisjoint(right) for found, right in pairs)
    return [
        f"The first suggestion is right: {Rate(first, len(pairs))}.",
        f"One of the five is right: {Rate(some, len(pairs))}.",
        f"nDCG@5: {fmean(ndcg(*pair) for pair in pairs):.3f}",
    ]
