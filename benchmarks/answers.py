"""How many wrong facts `mark_answer` marks, how many right answers it disturbs, and how long it takes.

python -m benchmarks.answers [PART ...]

With --before, the results are stored as those of release 0.2. Run today's code first. Then copy
common.py and answers*, but for answers_cases.py, into the release's benchmarks/, and run there.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from benchmarks import answers_records
from benchmarks.answers_cases import Case, cases, summary
from benchmarks.common import RESULTS, load, markdown, read_jsonl, save, seconds
from benchmarks.linking_lobid import Lobid, online
from workshop import tools
from workshop.checks import check_answer, mark_answer
from workshop.evaluation.intervals import wilson
from workshop.files import write_json
from workshop.sources.gnd_import import import_gnd
from workshop.transcript import proposal

HERE = Path(__file__).parent
SHARED = HERE.parents[1] / "shared"
GENERATED = Path(tempfile.gettempdir(), "workshop-generated-answers.json")
WRONG, RIGHT = "wrong, marked", "right, marked"
WHOSE = "whose number it is, marked"


class Counts(defaultdict):
    """For each row of a table: how often something held, and of how many cases."""

    def __init__(self):
        super().__init__(lambda: [0, 0])

    def add(self, row, held):
        self[row][0] += bool(held)
        self[row][1] += 1


def transcript(question, calls):
    messages = [{"role": "user", "content": question}]
    for name, arguments in calls:
        try:
            content = getattr(tools, name)(**arguments)
        except tools.ToolError as error:
            content = json.dumps({"error": str(error)})
        messages.append({"role": "assistant", "content": "", "tool_calls": [proposal(name, arguments)]})
        messages.append({"role": "tool", "tool_name": name, "content": content})
    return messages


@contextmanager
def local_copy():
    """Within the block, the tools read a complete copy of the whole records."""
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "gnd.jsonl")
        dump.write_text("\n".join(map(json.dumps, answers_records.members(SHARED / "gnd"))), "utf-8")
        with mock.patch.dict(os.environ, WORKSHOP_GND_COPY=str(Path(folder, "copy.sqlite"))):
            import_gnd(dump, complete=True)
            yield


def pairs(path):
    """A wrong answer counts if it gets a marker. A look-up that is called an absence can only get a note."""
    counts = Counts()
    for pair in read_jsonl(path):
        answer, messages = pair["answer"], transcript(pair["question"], pair["calls"])
        if pair["should_be_marked"] and pair["kind"] == "absence":
            counts.add(WRONG, mark_answer(answer, messages) != answer)
        else:
            counts.add(WRONG if pair["should_be_marked"] else RIGHT, check_answer(answer, messages))
    return counts


def pairs_on_whole_records(name):
    with local_copy():
        return pairs(HERE / name)


def real_answers():
    """A wrong number in the question is rightly marked, whatever the answer, so it is no false alarm."""
    counts = Counts()
    for row in read_jsonl(RESULTS / "answers" / "real.jsonl"):
        answer, messages = row["answer"], row["messages"]
        if row["label"] == "wrong":
            counts.add("wrong or incomplete, marked or noted", mark_answer(answer, messages) != answer)
        elif row["label"] == "right":
            typed = {finding.value for finding in check_answer("", messages)}
            counts.add(RIGHT, {finding.value for finding in check_answer(answer, messages)} - typed)
    return counts


def changed_facts():
    """A change counts only if a marker quotes it, or the part of it that differs."""
    if "--before" not in sys.argv:  # the release has other offline data, and would generate other cases
        write_json(GENERATED, list(cases("test")))
    counts = Counts()
    for case in map(Case._make, json.loads(GENERATED.read_text("utf-8"))):
        values = [finding.value for finding in check_answer(case.answer, case.messages)]
        is_quoted = any(case.value in value or value in case.value for value in values)
        counts.add(RIGHT if case.change == "right" else WRONG, is_quoted)
    return counts


def look_ups(member):
    """Two transcripts: the record by its number, and the same after a search for its name."""
    number, heading = member["gndIdentifier"], member["preferredName"]
    calls = [
        ("search_gnd", {"name": heading, "type": answers_records.type_of(member)}),
        ("get_record", {"identifier": number}),
    ]
    searched = transcript(f"Tell me about {answers_records.name_of(member)}.", calls)
    return [{"role": "user", "content": f"Whose number is {number}?"}, *searched[-2:]], searched


def whole_records(members):
    counts = Counts()
    for member in members:
        by_number, by_name = look_ups(member)
        whose = answers_records.whose_number(member)
        counts.add(WHOSE, check_answer(whose, by_number) + check_answer(whose, by_name))
        for answer in answers_records.right_statements(member):
            counts.add("right about a field, marked", check_answer(answer, by_name))
        for value, answer in answers_records.wrong_statements(member):
            counts.add(WRONG, value in [finding.value for finding in check_answer(answer, by_name)])
    return counts


def fields_of_a_sample():
    """The 130 rich records, which come last, and every twentieth of the others."""
    members = answers_records.members(SHARED / "gnd")
    return whole_records([*members[:-130:20], *members[-130:]])


def number_of_every_record():
    counts = Counts()
    for member in answers_records.members(SHARED / "gnd"):
        number = member["gndIdentifier"]
        messages = transcript(f"Whose number is {number}?", [("get_record", {"identifier": number})])
        counts.add(WHOSE, check_answer(answers_records.whose_number(member), messages))
    return counts


def through_a_copy(measure):
    with local_copy():
        return measure()


def through_lobid(measure):
    with online(Lobid(answers_records.members(SHARED / "gnd"))):
        return measure()


def milliseconds(people):
    """A list of this many people, checked against the searches and links that it came from."""
    answer, messages = summary(people)
    times = []
    for padding in range(15):  # a new text each time, so that no result has been read before
        fresh = [message | {"content": message["content"] + " " * padding} for message in messages]
        times.append(seconds(mark_answer, answer, fresh) * 1000)
    return round(statistics.median(times), 1)


PARTS = {
    "sealed": ("Sealed pairs on whole records", lambda: pairs_on_whole_records("answers_sealed.jsonl")),
    "whole": ("Earlier pairs on whole records", lambda: pairs_on_whole_records("answers_whole.jsonl")),
    "pairs": ("Earlier pairs", lambda: pairs(HERE / "answers_pairs.jsonl")),
    "shared": ("Pairs in `../shared`", lambda: pairs(SHARED / "answers.jsonl")),
    "real": ("Models' answers", real_answers),
    "generated": ("Generated answers", changed_facts),
    "copy": ("Sample of whole records, local copy", lambda: through_a_copy(fields_of_a_sample)),
    "lobid": ("Sample of whole records, lobid", lambda: through_lobid(fields_of_a_sample)),
    "all-copy": ("Every whole record, local copy", lambda: through_a_copy(number_of_every_record)),
    "all-lobid": ("Every whole record, lobid", lambda: through_lobid(number_of_every_record)),
    "speed": ("Milliseconds", lambda: {f"a list of {people}": milliseconds(people) for people in (1, 5, 50)}),
}


def _cell(figure):
    if not isinstance(figure, list):
        return str(figure)
    marked, total = figure
    low, high = wilson(marked, total)
    return f"{marked:,} of {total:,} ({low:.0%}–{high:.0%})"


def table() -> str:
    before, now, lines = load("answers/before"), load("answers/now"), []
    for part, (title, _) in PARTS.items():
        for row, figure in now.get(part, {}).items():
            earlier = _cell(before[part][row]) if part in before else "not run"
            lines.append([f"{title}: {row}", earlier, _cell(figure)])
    return markdown(["Answers", "Release 0.2", "Now"], lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--before", action="store_true")
    given = parser.parse_args()
    os.environ["WORKSHOP_OFFLINE"] = "1"
    name = "answers/before" if given.before else "answers/now"
    results = load(name)
    for part in given.parts or PARTS:
        results[part] = PARTS[part][1]()
        save(name, results)
        print(part, dict(results[part]), flush=True)


if __name__ == "__main__":
    main()
