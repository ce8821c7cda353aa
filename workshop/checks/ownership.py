"""Whether an identifier was retrieved, is of the kind that it is called, and belongs to whom it is given."""

import re
from collections.abc import Sequence

from workshop.checks.claims import NEGATION
from workshop.checks.entities import Entities, Entity
from workshop.checks.identifiers import Identifier
from workshop.checks.records import Record
from workshop.checks.sentences import Parsed
from workshop.checks.subjects import OTHERS, Subject
from workshop.checks.verdicts import Verdict, has, label
from workshop.records.authorities import AUTHORITIES, has_shape, title_of
from workshop.records.words import fold, folded_words

NOT_RETRIEVED = Verdict("UNVERIFIED", "did not come from any tool result")
ARITHMETIC = re.compile(
    r"(?i)\d ?(?:[*×+^÷]| [x/-] |times|plus|minus|mal|fois"
    r"|(?:multiplied|divided) by|to the power of)\** ?\(?\d"
)
REPEATING = re.compile(
    r"(?i)\b(?:you|your|search\w*|look\w*|asked|check|\w*such\w+|genannten?|angegebenen?|vous|\w*cherch\w+)\b"
)
CAPITALISED = re.compile(r"(?<=[^.?!] )[A-ZÀ-Þ][a-zß-ÿ]{2,}")  # and not for opening a sentence
ASSIGNING = re.compile(
    r"(?i)\b(?:her|his|their|hers|yes|correct|belongs|ihre?|seine?|ja|richtig|gehört|son|oui|appartient)\b"
)


class Ownership:
    def __init__(self, entities: Entities, sentences: list[Parsed]) -> None:
        self.entities, self.question, self.evidence = entities, entities.question, entities.evidence
        self.admits_a_gap = any(NEGATION.search(parsed.text) for parsed in sentences)
        self.tells_apart = any(
            OTHERS.search(parsed.text) or not all(isinstance(value, Identifier) for value, _ in parsed.claims)
            for parsed in sentences
        )
        """Whether the answer gives namesakes their years or occupations, or speaks of "the other"."""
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
        if identifier.value in self.evidence.holders:
            meant = [record for entity in entities for record in entity]
            return None if negated else self._judge_retrieved(identifier, subject, meant)
        if identifier.value in self.evidence.typed:
            return NOT_RETRIEVED if not negated and self._is_assigned(identifier, parsed) else None
        return None if self._is_a_sum(identifier) else NOT_RETRIEVED

    def _judge_retrieved(self, identifier: Identifier, subject: Subject, meant: list[Record]) -> Verdict:
        holders = self.evidence.holders[identifier.value]
        holder = next((record for record in holders if record in meant), holders[0])
        if _is_property(identifier) or holder.identifiers[identifier.value] == "url":
            return Verdict("", record=holder)
        called = identifier.called or (() if identifier.value in self.evidence.typed else self.kinds_implied)
        kind = called[0] if called else holder.identifiers[identifier.value]
        wrong_kind = _wrong_kind(identifier, called, holders)
        if instead := self._other_owner(identifier, kind, subject, meant) or self._not_asked(holder):
            faults = ", and ".join(filter(None, [wrong_kind, f"belongs to {label(holder)}"]))
            return Verdict("MISMATCH", f"{faults}; {instead}", holder)
        if wrong_kind:
            return Verdict("MISMATCH", f"{wrong_kind}; {_own_identifier([holder, *meant], kind)}", holder)
        return Verdict("", record=holder)

    def _is_a_sum(self, identifier: Identifier) -> bool:
        is_plain = identifier.value.isdigit() and not (
            identifier.called or identifier.certain or self.question.kinds
        )
        return is_plain and bool(ARITHMETIC.search(self.question.text))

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

    def _other_owner(self, identifier: Identifier, kind: str, subject: Subject, meant: list[Record]) -> str:
        """If the identifier is someone else's: what the records have for the one to whom it was given."""
        holders = self.evidence.holders[identifier.value]
        if not subject.mentions or any(
            holder in meant or not holder.names or holder.prose for holder in holders
        ):
            return ""
        if _is_in_a_row_of_hits(subject, self.evidence.holders):
            return ""
        mention, is_personal = subject.mentions[0], self.entities.names.is_personal(holders[0])
        if not meant:
            is_wrong = len(subject.mentions) == 1 and mention.is_stranger and is_personal
            return f'no record has the name "{mention.written}"' if is_wrong else ""
        is_direct = identifier.called or (mention is self.question.subject and not mention.aside)
        may_be_their_work = meant[0].is_person and not is_personal and not is_direct
        return "" if may_be_their_work else _own_identifier(meant, kind)

    def _not_asked(self, holder: Record) -> str:
        """Why a record that the answer identifies is not the one that the question means."""
        asked = self.question.subject
        is_alone = self.entities.identified == {holder}
        if self.admits_a_gap or not holder.names or holder.prose:
            return ""
        if holder in self.question.ruled_out and (is_alone or not self.tells_apart):
            return f'the question says "{self.question.details}"'
        if not is_alone:
            return ""
        if self.question.kinds and (word := self._only_begins_like(holder)):
            return f'the question is about "{word}"'
        if not asked:
            return ""
        is_longer_name = holder.is_person is False and any(fit.name.record is holder for fit in asked.fits)
        is_passed_over = (
            asked.is_stranger and holder.is_person and asked.words not in self.entities.words_named
        )
        if self.question.kinds and holder not in asked.records and (is_longer_name or is_passed_over):
            return f'the question is about "{asked.written}"'
        return ""

    def _only_begins_like(self, holder: Record) -> str:
        """A search as you type finds Zuger for "Zug". Returns that word, if nothing names the record."""
        name = set(folded_words(" ".join(holder.names)))
        if holder in self.entities.named or name & set(folded_words(self.question.text)):
            return ""
        capitalised = CAPITALISED.findall(self.question.text)
        return next((word for word in capitalised if any(own.startswith(fold(word)) for own in name)), "")


def _is_property(identifier: Identifier) -> bool:
    return identifier.kind == "wikidata" and identifier.value.startswith("P")


def _is_in_a_row_of_hits(subject: Subject, holders: dict[str, list[Record]]) -> bool:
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


def _own_identifier(records: list[Record], kind: str) -> str:
    record = next((record for record in records if record.of_kind(kind)), records[0])
    return has(label(record), title_of(kind).partition(" ")[2], record.of_kind(kind))
