"""The desk beside other loops, on whole records: python -m benchmarks.desk MODEL LOOP [--first N]

It needs ../shared/gnd, and Ollama on this computer. Each run resumes from its file in results/desk/.
For the loop `release`, put its checkout on PYTHONPATH, and run this file with `python -P`.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ollama
import psutil

from workshop import settings
from workshop.models import Ollama
from workshop.tools import SYSTEM_PROMPT, TOOLS, run_tool_loop
from workshop.transcript import calls, note

HERE = Path(__file__).parent
RESULTS = HERE / "results" / "desk"
RECORDS = HERE.parents[1] / "shared" / "gnd"
FIRST_QUESTION = {"question": "What is the GND number of Hannah Arendt?", "before": []}
LOOPS = {"ours": "Ours", "plain": "Plain loop", "pydantic-ai": "pydantic-ai", "release": "Release 0.2"}
REQUESTS = 12  # for one question, which is more than ours can make


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def save(rows, path):
    RESULTS.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")


def cases_of(name):
    return lines_of(HERE / "desk_questions" / f"{name}.jsonl")


def path_of(model, loop, cases="test"):
    return RESULTS / f"{cases}-{re.sub(r'[^a-z0-9.]+', '-', model)}-{loop}.jsonl"


def our_loop(model, **options):
    """Like each loop here: a function that holds one conversation, and yields each answer with its steps."""

    def converse(questions):
        messages = [{"role": "system", "content": SYSTEM_PROMPT}]
        for question in questions:
            asked = [*messages, {"role": "user", "content": question}]
            messages = run_tool_loop(asked, TOOLS, Ollama(model), lambda _, arguments: arguments, **options)
            last = messages[-1]
            if note(last)["stop"] in ("model_error", "interrupted"):
                sys.exit(last["content"])
            steps = [
                calls(one) or one["content"] for one in messages[len(asked) : -1] if one["role"] != "tool"
            ]
            yield {"answer": last["content"], "by": note(last)["origin"], "steps": steps}

    return converse


def loop_named(loop, model):
    if loop == "pydantic-ai":
        from benchmarks.desk_peers import pydantic_ai

        return pydantic_ai(model, REQUESTS)
    return our_loop(model, recover=False, max_turns=REQUESTS) if loop == "plain" else our_loop(model)


def processor_seconds(weights):
    """Those of this process and of Ollama's process for this model. Other work does not count."""
    runners = [one for one in psutil.process_iter(["cmdline"]) if weights in (one.info["cmdline"] or [])]
    return time.process_time() + sum(sum(runner.cpu_times()[:2]) for runner in runners)


def measured(converse, case, weights):
    """The last answer of the case's conversation, and the seconds of each of its questions."""
    seconds, before = [], processor_seconds(weights)
    for answer in converse([*case["before"], case["question"]]):
        now = processor_seconds(weights)
        seconds, before = [*seconds, round(now - before, 2)], now
        row = {"question": case["question"], "before": case["before"], "seconds": seconds, **answer}
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("loop", choices=LOOPS)
    parser.add_argument("--cases", default="test", help="a file's name in desk_questions/")
    parser.add_argument("--first", type=int, help="only this many cases")
    given = parser.parse_args()
    path = path_of(given.model, given.loop, given.cases)
    weights = re.search(r"(?m)^FROM (.+)", ollama.show(given.model).modelfile)[1]
    with tempfile.TemporaryDirectory() as folder:
        settings.override(offline=True, tier="4b", cache=folder, data=folder)
        subprocess.run(
            [sys.executable, "-P", "-m", "workshop", "import-gnd", *RECORDS.glob("*.gz")], check=True
        )
        converse = loop_named(given.loop, given.model)
        ollama.generate(
            given.model, keep_alive=0
        )  # so the first question loads it, and reads the whole prompt
        time.sleep(3)
        first = measured(converse, FIRST_QUESTION, weights)
        rows = lines_of(path) or [first]
        save(rows, path)
        for case in cases_of(given.cases)[len(rows) - 1 : given.first]:
            rows.append(measured(converse, case, weights))
            save(rows, path)


if __name__ == "__main__":
    main()
