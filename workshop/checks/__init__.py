"""Checks on what a model writes. No model takes part in them."""

import re
from typing import Any, NamedTuple

from workshop.checks.identifiers import find_identifiers
from workshop.transcript import results


class Finding(NamedTuple):
    marker: str
    value: str
    line: str


def check_answer(answer: str, messages: Any) -> list[Finding]:
    known = {i.value for result in results(messages) for i in find_identifiers(result.content)}
    values = [answer[i.start : i.end] for i in find_identifiers(answer) if i.value not in known]
    return [Finding("UNVERIFIED", v, f"[UNVERIFIED: {v} did not come from any tool result.]") for v in values]


def mark_answer(answer: str, messages: Any) -> str:
    lines = [finding.line for finding in check_answer(answer, messages)]
    return "\n".join([answer, "", *lines]) if lines else answer


def without_markers(text: str) -> str:
    return re.sub(r"\n+\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED): .*", "", text)
