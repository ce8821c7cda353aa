"""How many wrong facts `mark_answer` marks, how many right answers it disturbs, and how long it takes.

python -m benchmarks.answers
"""

import json
import os
import statistics
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.loop import labelled_rows
from workshop import tools
from workshop.checks import check_answer, evidence, mark_answer, without_markers
from workshop.checks.markers import findings_of, lines_of, reviewed
from workshop.evaluation.intervals import wilson
from workshop.files import write_json
from workshop.transcript import note, proposal

HERE = Path(__file__).parent
RESULTS = HERE / "results" / "answers.json"
KINDS = ("identifier", "year", "name", "title", "place", "occupation", "count", "age", "absence")
RUNS = [(model, loop) for model in ("smollm2", "granite") for loop in ("ours", "plain")]
RUNS += [("granite", "pydantic-ai")]
CHANGES = ("invented identifier", "misplaced identifier", "date", "name", "occupation", "nationality")


class Counts(defaultdict):
    """For each row of a table: how often something held, and of how many cases."""

    def __init__(self):
        super().__init__(lambda: [0, 0])

    def add(self, row, held):
        self[row][0] += bool(held)
        self[row][1] += 1


def transcript(pair):
    messages = [{"role": "user", "content": pair["question"]}]
    for name, arguments in pair["calls"]:
        try:
            content = getattr(tools, name)(**arguments)
        except tools.ToolError as error:
            content = json.dumps({"error": str(error)})
        messages.append({"role": "assistant", "content": "", "tool_calls": [proposal(name, arguments)]})
        messages.append({"role": "tool", "tool_name": name, "content": content})
    return messages


def sealed_pairs():
    """A wrong answer counts if it gets a marker. An absence can only get a note."""
    counts = Counts()
    for pair in map(json.loads, (HERE / "answers_pairs.jsonl").read_text("utf-8").splitlines()):
        if pair["half"] != "test":
            continue
        review = reviewed(pair["answer"], transcript(pair))
        marked, lines = findings_of(review), lines_of(review)
        if pair["should_be_marked"]:
            counts.add(pair["kind"], lines if pair["kind"] == "absence" else marked)
            counts.add("any", lines)
            green = [pair["answer"][one.start : one.end] for one in review.checked if one.verdict.confirmed]
            counts.add("green", pair["wrong_value"] in green and not marked)
        else:
            counts.add("right", marked)
    return counts


def changed_facts():
    """A change counts only if a marker quotes it, or the part of it that differs."""
    from benchmarks.answers_cases import cases

    counts = Counts()
    for case in cases("test"):
        values = [finding.value for finding in check_answer(case.answer, case.messages)]
        counts.add(case.change, any(case.value in value or value in case.value for value in values))
    return counts


def model_answers():
    """The models' own final sentences in these runs, and not those that our loop wrote."""
    counts = Counts()
    for row in [row for run in RUNS for row in labelled_rows(*run, "checks")]:
        last = row["messages"][-1]
        if not row["answered"] or note(last).get("origin") == "loop":
            continue
        review = reviewed(without_markers(last["content"]), row["messages"][:-1])
        if not row["right"]:
            counts.add("wrong", lines_of(review))
        elif row["in_records"]:  # a wrong number in the question is rightly marked, whatever the answer
            typed = {one.identifier.value for one in review.in_question}
            in_answer = [
                one for one in review.checked if not (one.identifier and one.identifier.value in typed)
            ]
            counts.add("right", any(one.verdict.marker for one in in_answer))
    return counts


def speed(people):
    """A list of this many people, checked against the searches and links that it came from."""
    from benchmarks.answers_cases import summary

    answer, messages = summary(people)
    times = []
    for _ in range(15):
        evidence.read_result.cache_clear()
        start = time.process_time()
        mark_answer(answer, messages)
        times.append((time.process_time() - start) * 1000)
    size = sum(len(message["content"]) for message in messages)
    return {
        "people": people,
        "answer": len(answer),
        "results": size,
        "ms": round(statistics.median(times), 1),
    }


def _share(count):
    marked, total = count
    low, high = wilson(marked, total)
    return f"{marked} of {total}, {marked / total:.1%} ({low:.0%}–{high:.0%})"


def table() -> str:
    results = json.loads(RESULTS.read_text("utf-8"))
    pairs, model, changed = results["pairs"], results["model"], results["changed"]
    rows = [(f"Sealed pairs: wrong {kind}, marked", pairs[kind]) for kind in KINDS[:-1]]
    rows += [
        ("Sealed pairs: an open look-up called absence, with a note", pairs["absence"]),
        ("Sealed pairs: any wrong answer, with a marker or a note", pairs["any"]),
        ("Sealed pairs: the wrong value is green, and nothing is marked", pairs["green"]),
        ("Sealed pairs: a right answer, marked", pairs["right"]),
        ("Real answers: wrong or incomplete, with a marker or a note", model["wrong"]),
        ("Real answers: right, every value in the records, marked", model["right"]),
        *((f"Generated: changed {change}, marked", changed[change]) for change in CHANGES),
        ("Generated: unchanged, marked", changed["right"]),
    ]
    lines = ["| Answers | Share |", "|---|---|", *(f"| {title} | {_share(count)} |" for title, count in rows)]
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
        "pairs": sealed_pairs(),
        "changed": changed_facts(),
        "model": model_answers(),
        "speed": [speed(people) for people in (1, 5, 50)],
    }
    write_json(RESULTS, results)
    print(table())


if __name__ == "__main__":
    main()
