"""How many wrong facts `mark_answer` marks, how many right answers it disturbs, and how long it takes.

python -m benchmarks.answers
"""

import json
import os
import statistics
import time
from collections import defaultdict
from pathlib import Path

from workshop.checks import check_answer, without_markers
from workshop.evaluation.intervals import wilson
from workshop.evaluation.runs import read_rows
from workshop.files import write_json

RESULTS = Path(__file__).parent / "results"
HALVES = ("tuning", "test")
TARGETS = {
    "invented identifier": "all",
    "misplaced identifier": "95%",
    "date": "95%",
    "name": "95%",
    "occupation": "80%",
    "nationality": "80%",
    "right": "at most 2%",
}


def changed_facts(half):
    """For each kind of change: [marked, cases]. A change counts only if a marker quotes the changed value."""
    from benchmarks.answers_cases import cases

    counts = defaultdict(lambda: [0, 0])
    for case in cases(half):
        findings = check_answer(case.answer, case.messages)
        counts[case.change][0] += any(case.value in finding.value for finding in findings)
        counts[case.change][1] += 1
    return counts


def model_answers(half):
    """The loop benchmark's answers. A wrong one can be marked only if it states an identifier."""
    counts = {"right": [0, 0], "wrong": [0, 0]}
    rows = [row for path in sorted((RESULTS / "loop").glob("*.jsonl")) for row in read_rows(path)]
    # A peer's rows hold its calls only, so there is nothing to check its answers against.
    ours = [row for row in rows if row["messages"] and row["messages"][0]["role"] == "system"]
    for row in {(row["question"], row["answer"]): row for row in ours}.values():
        answer = without_markers(row["answer"])
        if row["answered"] and half in row["tags"] and (row["right"] or row["states_identifier"]):
            count = counts["right" if row["right"] else "wrong"]
            count[0] += bool(check_answer(answer, row["messages"][:-1]))
            count[1] += 1
    return counts


def speed(people):
    """A list of this many people, checked against the searches and links that it came from."""
    from benchmarks.answers_cases import summary

    answer, messages = summary(people)
    times = []
    for _ in range(15):
        start = time.process_time()
        check_answer(answer, messages)
        times.append((time.process_time() - start) * 1000)
    evidence = sum(len(message["content"]) for message in messages)
    return {
        "people": people,
        "answer": len(answer),
        "results": evidence,
        "ms": round(statistics.median(times), 1),
    }


def _share(count):
    marked, total = count
    if not total:
        return "none yet"
    low, high = wilson(marked, total)
    return f"{marked} of {total}, {marked / total:.1%} ({low:.0%}–{high:.0%})"


def table() -> str:
    results = json.loads((RESULTS / "answers.json").read_text("utf-8"))
    rows = [
        (
            f"Changed: {change}" if change != "right" else "Unchanged, so a false alarm",
            target,
            "changed",
            change,
        )
        for change, target in TARGETS.items()
    ]
    rows += [
        ("Model's answer, wrong and with an identifier", "all", "model", "wrong"),
        ("Model's answer, right, so a false alarm", "at most 2%", "model", "right"),
    ]
    lines = ["| Answers | Target | Marked, tuning half | Marked, test half |", "|---|---|---|---|"]
    for title, target, group, key in rows:
        lines.append(
            f"| {title} | {target} | {' | '.join(_share(results[group][half][key]) for half in HALVES)} |"
        )
    lines += [
        "",
        "| People listed | Answer, characters | Tool results, characters | Time |",
        "|---|---|---|---|",
    ]
    lines += [
        f"| {run['people']} | {run['answer']:,} | {run['results']:,} | {run['ms']} ms |"
        for run in results["speed"]
    ]
    return "\n".join(lines)


def main():
    os.environ["WORKSHOP_OFFLINE"] = "1"
    results = {
        "version": 1,
        "changed": {half: changed_facts(half) for half in HALVES},
        "model": {half: model_answers(half) for half in HALVES},
        "speed": [speed(people) for people in (1, 5, 50)],
    }
    write_json(RESULTS / "answers.json", results)
    print(table())


if __name__ == "__main__":
    main()
