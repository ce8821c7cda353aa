"""Whether a reply in words is the answer, or only sounds like one."""

import re

from workshop.checks import check_answer
from workshop.checks.identifiers import find_identifiers
from workshop.loop.repair import is_empty
from workshop.loop.situation import Record, Situation, whole_word
from workshop.transcript import Message, results

NARRATION = re.compile(
    r"(?i)\b(I will|I['’]ll|I am going to|I need to|let me|let['’]s|we (?:can|need to|will)"
    r"|ich werde|ich muss|lass mich|je vais)\b[^.]{0,60}"
    r"\b(search|look|check|use|call|quer|find|such|nachschl|nachseh|abfrag|cherch|recherch|utilis|consult)"
)


def states_all(text: str, records: list[Record], wanted: tuple[str, ...]) -> bool:
    values = [record.identifiers.get(kind) for record in records for kind in wanted]
    return all(value and whole_word(value).search(text) for value in values)


def shortfall(reply: Message, situation: Situation) -> str:
    """Why this reply is not an answer yet, or "" if it will do."""
    text, wanted, lead = reply["content"], situation.goal.wanted, situation.open_lead()
    if is_empty(text):
        return "the model fell silent"
    if not wanted:
        narrates = NARRATION.search(text) and not any(results(situation.messages))
        return "the model described a call and made none" if narrates else ""
    records = situation.settled()
    if records and all(kind in record.identifiers for record in records for kind in wanted):
        return "" if states_all(text, records, wanted) else "the answer lacked the identifier that was found"
    if lead and situation.namesakes():
        return "" if states_all(text, lead.records, wanted) else "several records fit"
    # It may have got there by a way that the declarations do not show, such as a query of its own.
    stated = {found.value for found in find_identifiers(text) if found.kind in wanted}
    if lead and lead.search and not lead.records and any(value in lead.search.content for value in stated):
        return "the answer came from a record that does not fit"
    covers_all = len(stated) >= max(1, len(situation.leads))
    if covers_all and any(results(situation.history)) and not check_answer(text, situation.history):
        return ""
    found_nothing = records or (lead and not lead.match)
    return "a look-up came up short" if found_nothing else "the model answered too early"
