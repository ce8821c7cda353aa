"""Whether the records bear out a date, an occupation or a nationality."""

from collections.abc import Sequence
from functools import cached_property

from workshop.checks.dates import Date, agrees
from workshop.checks.evidence import Evidence
from workshop.checks.records import Record
from workshop.checks.verdicts import Verdict, has, holds, label, life_span, listed
from workshop.records.words import Term, folded_words


class Facts:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._holders: dict[object, list[Record]] = {}

    @cached_property
    def passages(self) -> list[Record]:
        return [record for record in self.evidence.records if record.is_passage]

    def holders(self, value: Date | Term) -> list[Record]:
        key = value._replace(start=0, end=0)
        if key not in self._holders:
            self._holders[key] = [record for record in self.evidence.records if holds(record, value)]
        return self._holders[key]

    def judge(self, value: Date | Term, records: Sequence[Record]) -> Verdict | None:
        """`records` are one entity's. None means that the claim cannot be checked."""
        holder = next((record for record in records if holds(record, value)), None) or self._loose_holder(
            value, records
        )
        if holder:
            return Verdict("", record=holder)
        if all(record.is_passage for record in records):
            return Verdict("UNSUPPORTED", "is in none of the passages")
        record = next(record for record in records if not record.is_passage)
        return self._judge_date(value, record) if isinstance(value, Date) else self._judge_term(value, record)

    def judge_unowned(self, value: Date | Term) -> Verdict | None:
        """A claim about nobody in particular needs some record to hold it."""
        if holders := self.holders(value):
            return Verdict("", record=holders[0])
        if self.passages:
            return Verdict("UNSUPPORTED", "is in none of the passages")
        people = [record for record in self.evidence.records if record.is_person]
        if not people or (
            isinstance(value, Term)
            and value.table == "occupations"
            and any(person.has_untranslated_occupation for person in people)
        ):
            return None
        return Verdict("UNSUPPORTED", "is in none of the records")

    def not_for_all(self, term: Term, marked: list[Verdict]) -> Verdict:
        names = listed(f'"{verdict.record.names[0]}"' for verdict in marked if verdict.record)
        what = "occupation" if term.table == "occupations" else "nationality"
        return (
            Verdict("UNSUPPORTED", f"is not in the records: {names} have no such {what}")
            if names
            else marked[0]
        )

    def _loose_holder(self, value: Date | Term, records: Sequence[Record]) -> Record | None:
        """A passage, a result that names nobody, or running text that names this person."""
        name = set(folded_words(records[0].names[0])) if records[0].names else set()
        for holder in self.holders(value):
            is_anonymous = not holder.names and not (
                holder.main_identifiers() and not holder.could_be(records[0])
            )
            if holder.is_passage or is_anonymous or name <= self.evidence.prose_words.get(holder, set()):
                return holder
        return None

    def _judge_date(self, date: Date, record: Record) -> Verdict | None:
        if date.role == "event" and record.is_person:
            return None
        instead = _dates_held(record, date)
        ends = [date._replace(death=""), *([Date(date.death, 0, 0, "death")] if date.death else [])]
        wrong = next(end for end in ends if not holds(record, end))
        if any(wrong.value.startswith(known) for known in record.dates_as(wrong.role)):
            return Verdict("UNSUPPORTED", f"is more exact than the record: {instead}", record)
        if others := self.holders(date):
            return Verdict("MISMATCH", f"belongs to {label(others[0])}; {instead}", record)
        if agrees(wrong.value, record.dates_as("")):
            return Verdict("MISMATCH", f"is in the wrong place: {instead}", record)
        if others := self.holders(wrong._replace(role="")):
            return Verdict("MISMATCH", f"takes {wrong.value} from {label(others[0])}; {instead}", record)
        return Verdict("UNSUPPORTED", f"is not in the record: {instead}", record)

    def _judge_term(self, term: Term, record: Record) -> Verdict | None:
        others = [other for other in self.holders(term) if other.is_person]
        is_occupation = term.table == "occupations"
        if record.is_person is False or (is_occupation and record.has_untranslated_occupation and not others):
            return None
        held = record.occupation_words if is_occupation else sorted(record.nationalities)
        what = "occupation" if is_occupation else "nationality"
        instead = has(label(record), what, held)
        return Verdict(
            "UNSUPPORTED",
            f"is not in the record: {instead}" + (f"; {label(others[0])} has it" if others else ""),
            record,
        )


def _dates_held(record: Record, date: Date) -> str:
    name = f'"{record.names[0]}"' if record.names else label(record)
    if date.death and life_span(record):
        return has(name, "life dates", [life_span(record)])
    is_one_end = date.role in ("birth", "death") and record.is_person is not False and not date.death
    return has(
        name,
        f"date of {date.role}" if is_one_end else "dates",
        sorted(record.dates_as("" if date.death else date.role)),
    )
