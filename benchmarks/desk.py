"""Our loop beside others: python -m benchmarks.loop MODEL LOOP [--half tuning]

Each run resumes from its file in results/loop/. Ours answers the whole half, and the others its fixed 24.
`--half checks` gives the answers on which the answer checks are measured.
"""

import argparse
import hashlib
import json
import re
from pathlib import Path

from benchmarks import loop_peers
from workshop import settings
from workshop.evaluation import bundled_cases, loop_subject, measure, rate, read_cases
from workshop.evaluation.cases import as_shown
from workshop.evaluation.runs import judged, read_rows
from workshop.models import Ollama, Reply
from workshop.tools import SYSTEM_PROMPT, TOOLS

RESULTS = Path(__file__).parent / "results" / "loop"
WARM_UP = "What is the GND number of Hannah Arendt?"
LOOPS = {"ours": "Ours", "plain": "Plain loop", "pydantic-ai": "pydantic-ai"}
MODELS = {"smollm2": "SmolLM2 1.7B", "granite": "Granite 2B"}


class Stub:
    """Reads nothing. It fills a schema with its first choices, and otherwise always says the same."""

    name, origin = "stub", "scripted"

    def chat(self, request, on_text=None):
        return Reply(json.dumps(first_choice(request.format)) if request.format else "Here is the record.")


def first_choice(schema):
    if "properties" in schema:
        return {name: first_choice(inner) for name, inner in schema["properties"].items()}
    if "items" in schema:
        return [first_choice(schema["items"])] * schema.get("minItems", 0)
    return schema.get("enum", [""])[0]


def subject_for(model, loop):
    if loop == "pydantic-ai":
        return loop_peers.pydantic_ai(model)
    chosen = Stub() if model == "stub" else Ollama(model)
    options = {} if loop == "ours" else {"recover": False, "max_turns": loop_peers.REQUESTS}
    return loop_subject(chosen, TOOLS, SYSTEM_PROMPT, **options)


def cases_of(half):
    own = Path(__file__).with_name("answers_questions.jsonl")
    return read_cases(own) if half == "checks" else bundled_cases(half)


def path_of(model, loop, half="test"):
    return RESULTS / f"{half}-{re.match(r'[a-z0-9]+', model)[0]}-{loop}.jsonl"


def key_of(question, answer):
    """What a label is filed under, so that it holds only for the very answer that was read."""
    return hashlib.sha256(f"{question}\n{as_shown(answer)}".encode()).hexdigest()[:16]


def labelled_rows(model, loop, half="test"):
    """A run's rows. `right` is the reader's label, and `matches` what `workshop eval` would say."""
    cases = {case.question: case for case in cases_of(half)}
    labels = json.loads((RESULTS / "labels.json").read_text("utf-8"))["labels"]
    rows = [judged(row, cases[row["question"]]) for row in read_rows(path_of(model, loop, half))]
    unanswered = {"right": False, "in_language": False}
    return [
        row
        | {"matches": row["right"]}
        | (labels[key_of(row["question"], row["answer"])] if row["answered"] else unanswered)
        for row in rows
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's name, or stub")
    parser.add_argument("loop", choices=LOOPS)
    parser.add_argument("--half", choices=["tuning", "test", "checks"], default="test")
    given = parser.parse_args()
    settings.override(offline=True, tier="4b")
    subject = subject_for(given.model, given.loop)
    subject(WARM_UP)  # untimed: loads the model and leaves this loop's own prefix in Ollama's cache
    cases = [case for case in cases_of(given.half) if given.loop == "ours" or "subset" in case.tags]
    path = path_of(given.model, given.loop, given.half)
    print(rate(measure(subject, cases, path, f"{given.loop}, {given.model}")))


if __name__ == "__main__":
    main()
