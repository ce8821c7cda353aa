"""Running cases again and again. Each result is on disk before the next run starts."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from workshop.checks import without_markers
from workshop.display.progress import track
from workshop.errors import ModelError, WorkshopError
from workshop.evaluation.cases import Case
from workshop.loop import run_tool_loop
from workshop.models import Model
from workshop.transcript import Message, calls, note

FORMAT_VERSION = 1
Row = dict[str, Any]


@dataclass
class Attempt:
    """What one run on one question gave."""

    answer: str
    answered: bool = True
    """False when the run stopped without an answer, and `answer` is the reason."""
    tokens_read: int = 0
    tokens_written: int = 0
    messages: list[Message] = field(default_factory=list)


Subject = Callable[..., Attempt | str]
"""What is measured: anything that answers a question. For a follow-up, the earlier questions come first."""


def loop_subject(model: Model, tools: Sequence[Callable[..., Any]], system: str, **options: Any) -> Subject:
    """Our loop with every look-up approved. A write stays a suggestion."""

    def attempt(*questions: str) -> Attempt:
        messages = [{"role": "system", "content": system}]
        for question in questions:
            asked = [*messages, {"role": "user", "content": question}]
            messages = run_tool_loop(asked, tools, model, lambda _, arguments: arguments, **options)
            stop, content = note(messages[-1])["stop"], messages[-1]["content"]
            if stop == "interrupted":
                raise KeyboardInterrupt
            if stop == "model_error":  # says nothing about the model's skill, so it must not be counted
                raise ModelError(content)
        read = sum(note(message).get("tokens_read", 0) for message in messages)
        written = sum(note(message).get("tokens_written", 0) for message in messages)
        return Attempt(content, stop == "answered", read, written, messages)

    return attempt


def measure(subject: Subject, cases: Sequence[Case], path: Path, name: str, repeats: int = 1) -> list[Row]:
    """One row for each case and repeat. Rows that `path` already holds are kept, so a rerun resumes."""
    by_question = {case.question: case for case in cases}
    if len(by_question) < len(cases):
        raise WorkshopError("Two cases ask the same question. Use repeats for that.")
    rows = {(row["question"], row["repeat"]): row for row in read_rows(path)}
    if others := {row["name"] for row in rows.values()} - {name}:
        raise WorkshopError(f"{path} holds the results of {others.pop()}, not of {name}. Name another file.")
    wanted = [(question, repeat) for repeat in range(repeats) for question in by_question]
    for question, repeat in track([key for key in wanted if key not in rows], "Measuring"):
        started = time.perf_counter()
        attempt = subject(*by_question[question].before, question)
        row = {"version": FORMAT_VERSION, "name": name, "question": question, "repeat": repeat}
        row["seconds"] = round(time.perf_counter() - started, 2)
        row |= asdict(Attempt(attempt) if isinstance(attempt, str) else attempt)
        rows[question, repeat] = row
        _append(path, judged(row, by_question[question]))
    return [judged(rows[key], by_question[key[0]]) for key in wanted]


def judged(row: Row, case: Case) -> Row:
    """The row with today's judgement, so that mending a label needs no new run."""
    needless = case.no_look_up and any(map(calls, row["messages"]))
    added = row["answer"].removeprefix(without_markers(row["answer"]))
    return row | {
        "tags": case.tags,
        "right": row["answered"] and case.is_right(row["answer"]) and not needless,
        "marked": any(f"\n[{marker}: " in added for marker in ("UNVERIFIED", "MISMATCH", "UNSUPPORTED")),
        "states_identifier": bool(case.stated(row["answer"])),
    }


def read_rows(path: Path) -> list[Row]:
    rows = []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        if line.strip() and not (line.startswith(b'{"version"') or b'{"version"'.startswith(line)):
            raise WorkshopError(f"{path} is not a file of results. Name another file.")
        with suppress(ValueError):  # a run that was killed in mid-line is simply done again
            rows.append(json.loads(line))
    if any(row["version"] != FORMAT_VERSION or "name" not in row for row in rows):
        raise WorkshopError(f"{path} does not hold results of format {FORMAT_VERSION}. Name another file.")
    return rows


def _append(path: Path, row: Row) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        unfinished = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * unfinished + json.dumps(row, ensure_ascii=False).encode() + b"\n")
