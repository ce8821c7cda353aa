"""The answers that have no label yet, for a reader: python -m benchmarks.loop_labels

They come in the order of their hashes, and nothing says which loop or model gave one.
"""

import json

from benchmarks.loop import RESULTS, cases_of, key_of
from workshop.evaluation.cases import as_shown
from workshop.evaluation.runs import read_rows


def sheets():
    cases = {case.question: case for case in [*cases_of("test"), *cases_of("checks")]}
    paths = [*RESULTS.glob("test-*.jsonl"), *RESULTS.glob("checks-*.jsonl")]
    for row in [row for path in paths for row in read_rows(path) if row["answered"]]:
        case = cases[row["question"]]
        results = [str(message["content"]) for message in row["messages"] if message["role"] == "tool"]
        yield {
            "key": key_of(case.question, row["answer"]),
            "questions": [*case.before, case.question],
            "reference": case.reference,
            "answer": as_shown(row["answer"]),
            "tool_results": list(dict.fromkeys(results)),
        }


if __name__ == "__main__":
    path = RESULTS / "labels.json"
    labelled = json.loads(path.read_text("utf-8"))["labels"] if path.exists() else {}
    for key, sheet in sorted({sheet["key"]: sheet for sheet in sheets()}.items()):
        if key not in labelled:
            print(json.dumps(sheet, ensure_ascii=False))
