"""Dividing references: ours beside a plain `ollama.chat(format=…)` with the same examples.

python -m benchmarks.references FOLDER WORK --model MODEL [--set tuning] [--only ours] [--minutes 10]

FOLDER has core.xml. WORK keeps the model's replies, so a run that was stopped goes on where it was.
"""

import argparse
import json
import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import ollama

from benchmarks.common import load, markdown, save
from benchmarks.references_cases import SETS, cases, invented_fields, text_of, wrong_fields
from workshop import settings
from workshop.files import write_json
from workshop.models import Ollama, Reply, Request, digest
from workshop.models.replay import file_name
from workshop.references.dividing import EXAMPLES, FIELDS, MEANINGS, as_reply, divide

NAMES = {"ours": "Ours", "plain": "Plain `ollama.chat(format=…)`"}
INSTRUCTION = (
    "Find the parts of the reference. author: the names of all authors. year: the year of publication. "
    f"volume: the volume's number. pages: the pages. {MEANINGS}"
)
# The author, year, volume and pages of our examples.
OTHER_FIELDS = [
    ("Adler, R., & Vega, L.", "2004", "12", "45-67"),
    ("F. Oda", "2011", "8", "231"),
    ("Brand, Tilo", "1987", "", ""),
    ("K. Ito and P. Lund", "1995", "", "101-110"),
    ("Office of Books", "1960", "", ""),
    ("Shaw, Ida", "1972", "", "5-19"),
]


class PlainChat:
    def __init__(self, name):
        self.name = name

    def chat(self, request):
        options = {"temperature": 0, "num_ctx": settings.context_tokens(), "num_predict": request.max_tokens}
        reply = ollama.chat(self.name, request.messages, format=request.format, options=options)
        return Reply(reply.message.content, tokens_written=reply.eval_count)


class Remembering:
    """Asks a model only what it has not answered before, and counts the tokens that it wrote."""

    def __init__(self, model, folder, deadline):
        self.model, self.folder, self.deadline, self.written = model, folder, deadline, 0

    def chat(self, request):
        path = self.folder / file_name(request)
        if not path.exists():
            if time.monotonic() > self.deadline:
                sys.exit("The time is up. Run this again to go on.")
            write_json(path, asdict(self.model.chat(request)))
        reply = Reply(**json.loads(path.read_text("utf-8")))
        self.written += reply.tokens_written
        return reply


def plain(reference, model):
    messages = [{"role": "system", "content": INSTRUCTION}]
    for (example, (title, source)), (author, year, *numbers) in zip(
        EXAMPLES.items(), OTHER_FIELDS, strict=True
    ):
        values = dict(zip(FIELDS, [author, title, year, source, *numbers], strict=True))
        messages += [{"role": "user", "content": example}, as_reply(values)]
    properties = {field: {"type": "string"} for field in FIELDS}
    schema = {"type": "object", "properties": properties, "required": list(FIELDS)}
    request = Request([*messages, {"role": "user", "content": reference}], format=schema)
    return json.loads(model.chat(request).content)


def measure(method, model, references):
    pairs = [(case, method(text_of(case), model)) for case in references]
    return {
        "references": len(pairs),
        "all right": sum(not wrong_fields(*pair) for pair in pairs),
        "wrong": Counter(field for pair in pairs for field in wrong_fields(*pair)),
        "invented": sum(len(invented_fields(*pair)) for pair in pairs),
        "tokens written": model.written,
    }


def table():
    results = load("references")
    rows = []
    for name, run in results["runs"].items():
        wrong = f"{sum(run['wrong'].values())} of {run['references'] * len(FIELDS)}"
        right = f"{run['all right']} of {run['references']}"
        rows.append([NAMES[name], wrong, run["invented"], right, f"{run['tokens written']:,}"])
    return markdown(
        [results["model"], "Wrong fields", "Invented values", "Wholly right", "Tokens written"], rows
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--set", choices=SETS, default="sealed")
    parser.add_argument("--only", choices=NAMES)
    parser.add_argument("--first", type=int, help="measure only so many of the references")
    parser.add_argument("--minutes", type=float, default=600)
    given = parser.parse_args()
    deadline, runs = time.monotonic() + 60 * given.minutes, {}
    for name, method, client in [("ours", divide, Ollama), ("plain", plain, PlainChat)]:
        if given.only in (None, name):
            model = Remembering(client(given.model), given.work / digest(given.model)[:12], deadline)
            runs[name] = measure(method, model, cases(given.folder, given.set)[: given.first])
            print(name, runs[name])
    if given.set == "sealed" and not given.only:
        save("references", {"version": 1, "model": given.model, "digest": digest(given.model), "runs": runs})


if __name__ == "__main__":
    main()
