"""Our loop beside others: python -m benchmarks.loop MODEL LOOP QUESTIONS

Each run resumes from its file in results/loop/. POSIX only, because of the time limit.
"""

import argparse
import re
import signal
from pathlib import Path

from benchmarks import loop_peers
from benchmarks.loop_peers import OutOfTime
from workshop import settings
from workshop.evaluation import Attempt, bundled_cases, loop_subject, measure, rate
from workshop.evaluation.runs import read_rows
from workshop.loop.measures import MEASURES
from workshop.models import Ollama
from workshop.tools import SYSTEM_PROMPT, TOOLS
from workshop.transcript import note

RESULTS = Path(__file__).parent / "results" / "loop"
SECONDS = 120
LONGER = {"smolagents": 300}  # reading its own prompt can take most of the usual time
WARM_UP = "Say hello."
VARIANTS = {"ours": MEASURES, "plain": ()} | {
    f"without-{left_out}": [name for name in MEASURES if name != left_out] for left_out in MEASURES
}
PEERS = {"pydantic-ai": loop_peers.pydantic_ai, "smolagents": loop_peers.smolagents}


def question_sets():
    tuning, test = bundled_cases("tuning"), bundled_cases("test")
    return {
        "tuning": tuning,
        "test": test,
        "dozen": evenly(tuning, 12),
        "subset": evenly(test, 20),
        "sparql": bundled_cases("test", free_sparql=True),
    }


def evenly(cases, count):
    """The file is sorted by class of question, so even steps keep the classes' shares."""
    return [cases[(2 * place + 1) * len(cases) // (2 * count)] for place in range(count)]


def ours_on(case):
    return next(row for row in read_rows(RESULTS / "ours.jsonl") if row["question"] == case.question)


def made_a_difference(variant, case):
    """Repairs and narrow questions leave a label when they act. Without one, the run would be the same."""
    labels = " ".join(note(message).get("recovery", "") for message in ours_on(case)["messages"])
    signs = {
        "without-repairs": "removed|repaired|cut a|dropped",
        "without-narrow_questions": ", so |invented",
    }
    return bool(re.search(signs.get(variant, ""), labels))


def limited(subject, seconds):
    def out_of_time(*_):
        raise OutOfTime(f"no answer in {seconds} seconds")

    def attempt(question):
        signal.signal(signal.SIGALRM, out_of_time)
        signal.alarm(seconds)
        try:
            return subject(question)
        except OutOfTime as error:
            return Attempt(repr(error), answered=False)
        finally:
            signal.alarm(0)

    return attempt


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("loop", choices=[*VARIANTS, *PEERS])
    parser.add_argument("questions", choices=list(question_sets()))
    given = parser.parse_args()
    settings.override(offline=True, tier="4b")
    if given.loop in PEERS:
        subject = PEERS[given.loop](given.model)
    else:
        subject = loop_subject(Ollama(given.model), TOOLS, SYSTEM_PROMPT, recover=VARIANTS[given.loop])
    subject(WARM_UP)  # untimed: loads the model and leaves this loop's own prefix in Ollama's cache
    cases = question_sets()[given.questions]
    if given.loop.startswith("without-"):
        cases = [case for case in cases if made_a_difference(given.loop, case)]
    subject = limited(subject, LONGER.get(given.loop, SECONDS))
    print(rate(measure(subject, cases, RESULTS / f"{given.loop}.jsonl", f"{given.loop}, {given.model}")))


if __name__ == "__main__":
    main()
