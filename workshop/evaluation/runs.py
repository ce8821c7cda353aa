"""Running cases again and again. Each result is on disk before the next run starts."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import Any

from workshop.checks import without_markers
from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import ModelError, WorkshopError
from workshop.evaluation.cases import Case
from workshop.evaluation.intervals import Rate
from workshop.models import Model
from workshop.tools import run_tool_loop
from workshop.transcript import Message, calls, last_question, note

FORMAT_VERSION = 1
RunResult = dict[str, Any]
"""One run on one case, as a row of the results file."""
Answerer = Callable[..., str | list[Message]]
"""What is measured. It gets any earlier questions and the question, and gives an answer or a transcript."""


def loop_subject(model: Model, tools: Sequence[Callable[..., Any]], system: str, **options: Any) -> Answerer:
    """A function for `measure` that runs our loop and approves every look-up, but never a write."""

    def converse(*questions: str) -> list[Message]:
        messages = [{"role": "system", "content": system}]
        for question in questions:
            asked = [*messages, {"role": "user", "content": question}]
            messages = run_tool_loop(asked, tools, model, lambda _, arguments: arguments, **options)
            stop = note(messages[-1])["stop"]
            if stop == "interrupted":
                raise KeyboardInterrupt
            if stop == "model_error":  # says nothing about the model's skill, so it must not be counted
                raise ModelError(messages[-1]["content"])
        return messages

    return converse


def measure(
    subject: Answerer,
    cases: Sequence[Case],
    path: Path,
    name: str,
    repeats: int = 1,
    *,
    resume: bool = False,
    setup: str = "",
) -> list[RunResult]:
    """Run `subject` on each case, `repeats` times. Returns a row for each run, and saves it in `path`.

    Earlier results in `path` are moved to another file. With `resume=True` you say that `subject` still
    answers as it did: then they are kept, if they were made with the same `setup` text.
    """
    by_question = {case.question: case for case in cases}
    if len(by_question) < len(cases):
        raise WorkshopError("Two cases ask the same question. Use repeats for that.")
    rows = {}
    for row in _earlier_rows(path, name, resume, setup):
        case = by_question.get(row["question"])
        if case and row.get("before", case.before) == case.before:
            rows[row["question"], row["repeat"]] = row
    wanted = [(question, repeat) for repeat in range(repeats) for question in by_question]
    missing = [key for key in wanted if key not in rows]
    if kept := len(wanted) - len(missing):
        show_notice(f"{kept} of {len(wanted)} runs are taken from {path.name}. Delete it to measure afresh.")
    for question, repeat in track(missing, "Measuring") if missing else []:
        case = by_question[question]
        row = {"version": FORMAT_VERSION, "name": name, "setup": setup, "question": question}
        rows[question, repeat] = row | {"repeat": repeat, "before": case.before} | _run_once(subject, case)
        _append(path, _with_judgement(rows[question, repeat], case))
    return [_with_judgement(rows[question, repeat], by_question[question]) for question, repeat in wanted]


def _earlier_rows(path: Path, name: str, resume: bool, setup: str) -> list[RunResult]:
    """The saved rows that may be resumed. If they may not, the file is renamed and there are none."""
    rows = read_rows(path)
    if others := {row["name"] for row in rows} - {name}:
        raise WorkshopError(f"{path} holds the results of {others.pop()}, not of {name}. Name another file.")
    if not rows or (resume and all(row.get("setup", "") == setup for row in rows)):
        return rows
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    unused = next(other for other in names if not other.exists())
    path.rename(unused)
    reason = "The setup has changed, so this" if resume else "This"
    show_notice(f"{reason} starts afresh. The earlier results are in {unused.name}.")
    return []


def _run_once(subject: Answerer, case: Case) -> RunResult:
    started = time.perf_counter()
    given = subject(*case.before, case.question)
    messages = given if isinstance(given, list) and given and isinstance(given[-1], dict) else []
    if not (messages or isinstance(given, str)):
        raise WorkshopError(f"The function gave {given!r}. It must return its answer as text.")
    return {
        "seconds": round(time.perf_counter() - started, 2),
        "answer": messages[-1]["content"] if messages else given,
        "answered": not messages or note(messages[-1]).get("stop", "answered") == "answered",
        "tokens_read": sum(note(message).get("tokens_read", 0) for message in messages),
        "tokens_written": sum(note(message).get("tokens_written", 0) for message in messages),
        "messages": messages,
    }


def _with_judgement(row: RunResult, case: Case) -> RunResult:
    """The row, judged by the case as it is today, so that mending a label needs no new run."""
    messages = row["messages"][last_question(row["messages"]) :]
    needless = case.no_look_up and any(map(calls, messages))
    by_desk = bool(messages) and note(messages[-1]).get("origin") == "desk"
    added = row["answer"].removeprefix(without_markers(row["answer"]))
    return row | {
        "tags": case.tags,
        "right": row["answered"] and case.is_right(row["answer"], by_desk) and not needless,
        "marked": any(f"\n[{marker}: " in added for marker in ("UNVERIFIED", "MISMATCH", "UNSUPPORTED")),
        "states_identifier": bool(case.stated(row["answer"])),
    }


def rate(rows: Sequence[RunResult]) -> Rate:
    """How many cases were right. Repeats are averaged first: one question asked ten times is one case."""
    runs = defaultdict(list)
    for row in rows:
        runs[row["question"]].append(row["right"])
    return Rate(sum(fmean(results) for results in runs.values()), len(runs))


def rates_by_tag(rows: Sequence[RunResult]) -> dict[str, Rate]:
    """The rate of "all" rows, and one for each tag that only some of them have."""
    rates = {"all": rate(rows)}
    for tag in sorted({tag for row in rows for tag in row["tags"]}):
        tagged = [row for row in rows if tag in row["tags"]]
        if len(tagged) < len(rows):
            rates.setdefault(tag, rate(tagged))
    return rates


def read_rows(path: Path) -> list[RunResult]:
    """The results that are saved in a file."""
    rows = []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        if line.strip() and not (line.startswith(b'{"version"') or b'{"version"'.startswith(line)):
            raise WorkshopError(f"{path} is not a file of results. Name another file.")
        with suppress(ValueError):  # a run that was killed in mid-line is simply done again
            rows.append(json.loads(line))
    if any(row["version"] != FORMAT_VERSION or "name" not in row for row in rows):
        raise WorkshopError(f"{path} does not hold results of format {FORMAT_VERSION}. Name another file.")
    return rows


def _append(path: Path, row: RunResult) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        if file.read(1) not in (b"", b"\n"):  # the last run was killed in mid-line
            file.write(b"\n")
        file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
