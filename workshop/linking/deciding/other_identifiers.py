"""Asking Wikidata, in batches, for the identifiers that the GND records did not give."""

from dataclasses import replace

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import ToolError
from workshop.linking.columns.mentions import RowMention
from workshop.linking.columns.outcomes import Outcome, noted
from workshop.records.record import GND_URI
from workshop.sources import wikidata

FAILED = "Wikidata did not answer, so wikidata and hls may be missing."


def add_other_identifiers(mentions: list[RowMention]) -> None:
    found = {mention.outcome for mention in mentions}
    lacking = [one for one in found if one.uri and not (one.wikidata and one.hls)]
    answers = _ask(sorted({one.uri.removeprefix(GND_URI) for one in lacking}))
    completed = {one: _completed(one, answers.get(one.uri.removeprefix(GND_URI))) for one in lacking}
    for mention in mentions:
        mention.outcome = completed.get(mention.outcome, mention.outcome)


def _ask(numbers: list[str]) -> dict[str, dict[str, str]]:
    """The identifiers by GND number. A number that a failure left unanswered is missing."""
    answers: dict[str, dict[str, str]] = {}
    batches = [numbers[start : start + wikidata.BATCH] for start in range(0, len(numbers), wikidata.BATCH)]
    for batch in track(batches, "Asking Wikidata") if len(batches) > 1 else batches:
        try:
            found = wikidata.linked_ids_of(batch)
        except ToolError as failure:
            show_notice(f"{FAILED} Run again later to fill them in. {failure}")
            break
        answers |= {number: found.get(number, {}) for number in batch}
    return answers


def _completed(outcome: Outcome, found: dict[str, str] | None) -> Outcome:
    if found is None:
        return noted(outcome, FAILED)
    outcome = replace(outcome, reason=outcome.reason.removesuffix(f" {FAILED}"))
    if outcome.wikidata not in ("", found.get("wikidata")):  # another item's HLS id is another person's
        return outcome
    return replace(outcome, wikidata=found.get("wikidata", ""), hls=outcome.hls or found.get("hls", ""))
