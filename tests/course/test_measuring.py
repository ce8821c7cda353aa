"""Lesson 03's promise: a measurement carries on after a restart, and never outlives its judge."""

import os
import subprocess
import sys

import pytest

from workshop.evaluation import Case, loop_subject, measure, rate, show_mistakes
from workshop.models import ScriptedModel

LESSON = """
from pathlib import Path
from workshop.evaluation import Case, measure
from workshop.models import ScriptedModel

model, QUESTION, EXAMPLES = ScriptedModel([]), "On topic?", {"a": ["yes"]}

def wording(title):
    return f"Paper: {title} {QUESTION} {[EXAMPLES[key] for key in 'a']}"

def judge(title, answer="yes"):
    print("Asked", model.name)
    return answer if wording(title) and title in {"One", "Two", "Three"} else "no"

measure(judge, [Case("One", words=["yes"])], Path("judge.jsonl"), "the judge")
"""


@pytest.mark.parametrize(
    ("old", "new", "is_asked_again"),
    [
        ("def wording", "# A comment\n\ndef wording", False),
        ("On topic?", "About names?", True),
        ("Paper:", "Title:", True),
        ('["yes"]}', '["no"]}', True),
        ('answer="yes"', 'answer="no"', True),
        ("title in", "title not in", True),
        ("def wording", "model.name = 'another'\ndef wording", True),
    ],
)
def test_a_restart_resumes_unless_the_judge_has_changed(tmp_path, old, new, is_asked_again):
    def run(code):
        environment = os.environ | {"PYTHONHASHSEED": str(len(code))}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)

    assert "Asked" in run(LESSON)
    first = (tmp_path / "judge.jsonl").read_bytes()
    assert ("Asked" in run(LESSON.replace(old, new))) == is_asked_again
    assert first in [path.read_bytes() for path in tmp_path.iterdir()]


def test_other_options_of_the_loop_are_another_subject(tmp_path):
    for answer, recover in [("yes", True), ("no", False)]:
        subject = loop_subject(ScriptedModel([answer]), [], "Be brief.", recover=recover)
        (row,) = measure(subject, [Case("One?", words=["yes"])], tmp_path / "r.jsonl", "script")
        assert row["answer"] == answer


def test_the_mistakes_are_shown_with_what_was_expected(tmp_path, capsys):
    cases = [Case("Beetles", words=["no"]), Case("Pen names", words=["yes"])]
    rows = measure(lambda _: "no", cases, tmp_path / "r.jsonl", "script", repeats=2)
    show_mistakes(rows, cases)
    assert rate(rows) == (1, 2)
    assert " ".join(capsys.readouterr().out.split()).endswith("Wrong runs Pen names no yes 2 of 2")
