"""Whether an identifier was retrieved, is of the kind that it is called, and belongs to whom it is given."""

import re
from collections.abc import Sequence

from workshop.checks.authorities import AUTHORITIES, has_shape, title_of
from workshop.checks.claims import NEGATION
from workshop.checks.entities import Entities, Entity
from workshop.checks.identifiers import Identifier
from workshop.checks.records import Record
from workshop.checks.statements import Parsed, Subject
from workshop.checks.verdicts import Verdict, has, label

NOT_RETRIEVED = Verdict("UNVERIFIED", "did not come from any tool result")
REPEATING = re.compile(
    r"(?i)\b(?:you|your|search\w*|look\w*|asked|check|\w*such\w+|genannten?|angegebenen?|vous|\w*cherch\w+)\b"
)
ASSIGNING = re.compile(
    r"(?i)\b(?:her|his|their|hers|yes|correct|belongs|ihre?|seine?|ja|richtig|gehört|son|oui|appartient)\b"
)


class Ownership:
    def __init__(self, entities: Entities, sentences: list[Parsed]) -> None:
        self.entities, self.question, self.evidence = entities, entities.question, entities.evidence
        self.admits_a_gap = any(NEGATION.search(parsed.text) for parsed in sentences)
        holders = self.evidence.holders
        kinds_given = {
            record.identifiers[value] for value in entities.given for record in holders.get(value, [])
        }
        is_labelled = any(
            isinstance(value, Identifier) and value.called and value.value not in self.evidence.typed
            for parsed in sentences
            for value, _ in parsed.claims
        )
        is_unanswered = (
            not (self.admits_a_gap or is_labelled or kinds_given & set(self.question.kinds))
            and len(entities.identified) == 1
        )
        self.kinds_implied = self.question.kinds if is_unanswered else ()
        """What an identifier without a label passes for."""

    def judge(
        self, identifier: Identifier, negated: bool, parsed: Parsed, subject: Subject, entities: list[Entity]
    ) -> Verdict | None:
        holders = self.evidence.holders.get(identifier.value)
        if not holders:
            is_theirs = identifier.value in self.evidence.typed
            return (
                None
                if is_theirs and (negated or not self._is_assigned(identifier, parsed))
                else NOT_RETRIEVED
            )
        if negated:
            return None
        meant = [record for entity in entities for record in entity]
        holder = next((record for record in holders if record in meant), holders[0])
        if _is_property(identifier) or holder.identifiers[identifier.value] == "url":
            return Verdict("", record=holder)
        wrong_kind = _wrong_kind(identifier, self._called(identifier), holders)
        wrong_owner = self._wrong_owner(identifier, holders, subject, meant) or self._not_asked(holder)
        if not wrong_kind and not wrong_owner:
            return Verdict("", record=holder)
        kind = (self._called(identifier) or [holder.identifiers[identifier.value]])[0]
        faults = ", and ".join(filter(None, [wrong_kind, wrong_owner and f"belongs to {label(holder)}"]))
        instead = (
            wrong_owner
            if isinstance(wrong_owner, str) and wrong_owner
            else _own_identifier(meant[0] if meant else holder, kind)
        )
        return Verdict("MISMATCH", f"{faults}; {instead}", holder)

    def _is_assigned(self, identifier: Identifier, parsed: Parsed) -> bool:
        """Whether the answer does more with the person's own identifier than repeat it."""
        if _is_property(identifier) or identifier.kind == "url":
            return False
        if identifier.value not in self.question.text.upper() and not parsed.text.strip("x .*`"):
            return True  # An example from the instructions, given as the answer.
        named = [mention for mention in parsed.mentions if mention.words and not mention.aside]
        before = parsed.text[: identifier.start]
        is_named_after = re.match(
            r"[*` ]* (?:is|ist|est) [A-ZÀ-Ý]\w+,? [A-ZÀ-Ý]", parsed.text[identifier.end :]
        )
        is_repeated = REPEATING.search(before) and not re.search(
            r"(?i)belongs|gehört|\b(?:is|ist|est)\b", parsed.text
        )
        return bool(named or is_named_after or ASSIGNING.search(parsed.text)) and not is_repeated

    def _called(self, identifier: Identifier) -> tuple[str, ...]:
        is_theirs = identifier.value in self.evidence.typed
        return identifier.called or (() if is_theirs else self.kinds_implied)

    def _wrong_owner(
        self, identifier: Identifier, holders: list[Record], subject: Subject, meant: list[Record]
    ) -> bool | str:
        """True, or words on whom it was given to, if the identifier is someone else's."""
        if any(holder in meant or not holder.names or holder.prose for holder in holders):
            return False
        holder = holders[0]
        if len(self.entities.identified) > 2 and _is_in_a_row_of_hits(subject, holder, self.evidence.holders):
            return False
        if meant:
            is_thing_of_theirs = meant[0].is_person and not holder.is_person and not identifier.called
            return not (
                is_thing_of_theirs
                and len(self.entities.identified | set(self.entities.named)) > 1
                and subject.mentions[0] is not self.question.subject
            )
        if (
            len(subject.mentions) == 1
            and subject.mentions[0].is_stranger
            and self.entities.names.is_personal(holder)
        ):
            return f'no record has the name "{subject.mentions[0].written}"'
        return False

    def _not_asked(self, holder: Record) -> str:
        """Why the one record that the answer identifies is not the one that the question means."""
        asked = self.question.subject
        if (
            not asked
            or self.admits_a_gap
            or self.entities.identified != {holder}
            or not holder.names
            or holder.prose
        ):
            return ""
        if holder in self.question.ruled_out:
            return f'the question says "{self.question.details}"'
        is_longer_name = holder.is_person is False and any(fit.name.record is holder for fit in asked.fits)
        is_passed_over = (
            asked.is_stranger and holder.is_person and asked.words not in self.entities.words_named
        )
        if self.question.kinds and holder not in asked.records and (is_longer_name or is_passed_over):
            return f'the question is about "{asked.written}"'
        return ""


def _is_property(identifier: Identifier) -> bool:
    return identifier.kind == "wikidata" and identifier.value.startswith("P")


def _is_in_a_row_of_hits(subject: Subject, holder: Record, holders: dict[str, list[Record]]) -> bool:
    """ "The search for X returned …, … and …" gives the identifiers to nobody."""
    values = [claim.value.value for _, claim in subject.claims if isinstance(claim.value, Identifier)]
    owners = {holders[value][0] for value in values[:10] if value in holders}
    kinds = {holders[value][0].identifiers[value] for value in values[:10] if value in holders}
    return len(owners) > 2 and len(kinds) == 1


def _wrong_kind(identifier: Identifier, called: tuple[str, ...], holders: Sequence[Record]) -> str:
    """What the identifier really is, if its label or the address around it says otherwise."""
    kinds = {record.identifiers[identifier.value] for record in holders}
    known = sorted(kinds & AUTHORITIES.keys())
    for claimed in (called, (identifier.kind,) if identifier.certain else ()):
        if not claimed or kinds & set(claimed) or {*known, *claimed} == {"isni", "orcid"}:
            continue
        if known:
            return f"is {title_of(known[0])}, not {title_of(claimed[0])}"
        if not any(has_shape(kind, identifier.value) for kind in claimed):
            return f"does not have the form of {title_of(claimed[0])}"
    return ""


def _own_identifier(record: Record, kind: str) -> str:
    return has(label(record), title_of(kind).partition(" ")[2], record.of_kind(kind))
