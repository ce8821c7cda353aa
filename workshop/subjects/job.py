"""The job: suggest headings for a table of titles, measure them, and let a person confirm them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Annotated

from workshop import settings
from workshop.display import show_notice
from workshop.display.table import show_table
from workshop.errors import NobodyThere, ToolError, WorkshopError
from workshop.evaluation import Rate
from workshop.loop.declarations import Check, Writes
from workshop.loop.gate import Gate, approve
from workshop.loop.tool import Tool
from workshop.models import has_model
from workshop.records.identifiers import check_digit_ok, normalise_gnd
from workshop.records.words import fold
from workshop.subjects.reading import JOINED_BY, Publication, publications, read_titles, read_vocabulary
from workshop.subjects.suggester import BEST, MOST_LABELS_EMBEDDED, Suggester, Suggestion
from workshop.tables import left_behind, output_path
from workshop.tables.working_copy import copy_of, open_copy
from workshop.tables.writing import refuse_overwriting

SUGGESTED = ("suggested_subjects", "suggested_labels", "suggested_reasons")
DECISIONS = ("confirmed_subjects", "subjects_decided_by")
HEADERS = SUGGESTED + DECISIONS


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
        for record, found in zip(self.records[:most], self.suggestions, strict=False):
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
    out = output_path(new, out, "subjects")
    for other_input in filter(None, [examples, vocabulary]):
        refuse_overwriting(Path(other_input).expanduser(), out)
    table = read_titles(new)
    records = publications(table, known)
    copy_of(table, out, HEADERS, DECISIONS)  # refuses an unfit output before the long wait
    indexed, labels = _read_examples(examples, records), read_vocabulary(vocabulary)
    used = list(dict.fromkeys(number for one in indexed for number in one.subjects))
    unknown = [number for number in used if number not in labels]
    if unknown == used:
        raise WorkshopError(f"No subject of {examples.name}, such as {used[0]!r:.40}, is in the vocabulary.")
    model = settings.embedding_model() if use_model and has_model(settings.embedding_model()) else ""
    suggestions = list(Suggester(indexed, labels, model).suggest(records))
    copy = copy_of(table, out, HEADERS, DECISIONS)
    for row, found in zip(copy.rows, suggestions, strict=True):
        for part, header in enumerate(SUGGESTED):
            row[header] = JOINED_BY.join(one[part].replace("||", "|") for one in found)
    copy.save()
    notes = [
        *_basis(indexed, labels, unknown, model),
        left_behind(table, out),
        *_quality(records, suggestions),
    ]
    return Suggested(out, records, suggestions, list(filter(None, notes)))


def _read_examples(path: Path, records: list[Publication]) -> list[Publication]:
    """The indexed records, without those that are being measured: each would find itself."""
    measured = {(record.title, record.abstract) for record in records if record.subjects}
    indexed = [one for one in publications(read_titles(path), "subjects") if one.subjects]
    if not (others := [one for one in indexed if (one.title, one.abstract) not in measured]):
        raise WorkshopError(f"{path.name} has only records that are to be measured. Give it others.")
    return others


def _basis(indexed: list[Publication], labels: dict[str, str], unknown: list[str], model: str) -> list[str]:
    """Sentences on what the suggestions rest on."""
    searched = f". {model} searched {min(len(labels), MOST_LABELS_EMBEDDED):,} of the labels by meaning."
    ending = searched if model else ", without a model."
    notes = [f"They rest on {len(indexed):,} examples and {len(labels):,} headings{ending}"]
    if unknown:
        notes += [
            f"The vocabulary lacks {len(unknown):,} of the examples' subjects, such as {unknown[0]!r:.40}."
        ]
    return notes


def _quality(records: list[Publication], suggestions: list[list[Suggestion]]) -> list[str]:
    """Sentences on how good the suggestions are, for the records whose headings are known."""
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


def ndcg(suggested: Sequence[str], right: Sequence[str]) -> float:
    """nDCG@5: 1 if the right headings come first, 0 if none is among the five. A later place counts less."""
    worth = [1 / math.log2(place + 2) for place in range(BEST)]
    earned = sum(points for points, number in zip(worth, suggested, strict=False) if number in right)
    return earned / sum(worth[: len(right)])


def show_headings(word: str, vocabulary: str | Path | None = None, most: int = 20) -> None:
    """Show the headings whose label has this word or part of a word, the shortest first."""
    labels = read_vocabulary(vocabulary)
    found = [[number, label] for number, label in labels.items() if fold(word) in fold(label)]
    found.sort(key=lambda heading: len(heading[1]))
    summary = f"Headings with “{word}”: {len(found):,} of {len(labels):,}."
    show_table([summary], ["gnd", "label"], found[:most])


def confirm_subjects(path: str | Path, by: str = "person") -> None:
    """Ask about each open row of an output. Every decision is saved there at once, under the name `by`."""
    copy = open_copy(Path(path).expanduser(), HEADERS)
    rows = list(zip(copy.cells("title"), copy.rows, strict=True))
    for title, row in rows:
        if row["suggested_subjects"] and not any(row[header] for header in DECISIONS):
            try:
                row |= {"confirmed_subjects": JOINED_BY.join(_ask(title, row)), "subjects_decided_by": by}
            except NobodyThere:
                show_notice("Nobody is there to decide, so the rows stay open. Run this where you can type.")
                return
            copy.save()
    done = [[title, row["confirmed_subjects"]] for title, row in rows if row["confirmed_subjects"]]
    summary = f"No suggestion is waiting. Titles with confirmed headings in {copy.path.name}: {len(done)}."
    show_table([summary], ["title", "confirmed_subjects"], done[-5:])


def _ask(title: str, row: dict[str, str]) -> list[str]:
    """The GND numbers that the person confirms: by their rank, or typed in full."""
    numbers, labels, reasons = (row[header].split(JOINED_BY) for header in SUGGESTED)
    by_rank = {str(rank): number for rank, number in enumerate(numbers, 1)}
    show_table(
        [title], ["rank", "label", "reason"], list(map(list, zip(by_rank, labels, reasons, strict=False)))
    )

    def check_choice(typed: str) -> str:
        words = [normalise_gnd(word) or word for word in re.findall(r"[^\s,;|]+", typed)]
        for word in words:
            if word not in by_rank and not check_digit_ok("gnd", word):
                raise ToolError(
                    f"{word!r:.40} is neither a number from 1 to {len(by_rank)} nor a GND number."
                )
        return " ".join(words)

    def assign_subjects(keep: Annotated[str, Check(check_choice)]) -> Annotated[list[str], Writes()]:
        return list(dict.fromkeys(by_rank.get(word, word) for word in keep.split()))

    proposed = {"keep": " ".join(by_rank)}
    _, allowed = Gate(approve, "draft").decide(Tool(assign_subjects), proposed, {"origin": "loop"})
    return assign_subjects(**allowed) if allowed else []
