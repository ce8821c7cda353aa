"""A record as the checks see it: what the tools said about one entity."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from workshop.records.authorities import AUTHORITIES


@dataclass(eq=False)
class Record:
    label: str = ""
    """How a marker refers to it."""
    names: list[str] = field(default_factory=list)
    identifiers: dict[str, str] = field(default_factory=dict)
    """Each value with its kind."""
    is_person: bool | None = None
    """None when the tool does not say."""
    dates: dict[str, set[str]] = field(default_factory=dict)
    """By role: "birth", "death", or "" for any other."""
    occupations: set[str] = field(default_factory=set)
    nationalities: set[str] = field(default_factory=set)
    occupation_words: list[str] = field(default_factory=list)
    """The occupations as the record words them."""
    has_untranslated_occupation: bool = False
    prose: str = ""
    """Running text, which may speak of several people."""
    is_passage: bool = False
    is_plain_text: bool = False
    origins: list[str] = field(default_factory=list)
    """Where it came from, in words."""

    def is_empty(self) -> bool:
        return not any(
            [self.names, self.identifiers, self.dates, self.occupations, self.nationalities, self.prose]
        )

    def of_kind(self, kind: str) -> list[str]:
        return [value for value, its_kind in self.identifiers.items() if its_kind == kind]

    def dates_as(self, role: str) -> set[str]:
        """The dates that may stand in this role. One whose role the tool left open may stand in any."""
        if role in ("birth", "death"):
            return self.dates.get(role) or self.dates.get("", set())
        return set().union(*self.dates.values())

    def main_identifiers(self) -> dict[str, str]:
        """Its first identifier of each authority."""
        return {kind: value for value, kind in reversed(self.identifiers.items()) if kind in AUTHORITIES}

    def could_be(self, other: "Record") -> bool:
        """Whether nothing shows these two to be different entities."""
        ours, theirs = self.main_identifiers(), other.main_identifiers()
        if any(ours[kind] != theirs[kind] for kind in ours.keys() & theirs.keys()):
            return False
        births = [{date[:4] for date in record.dates.get("birth", ())} for record in (self, other)]
        return {self.is_person, other.is_person} != {True, False} and (
            not all(births) or bool(births[0] & births[1])
        )

    def absorb(self, other: "Record") -> None:
        self.label = self.label or other.label
        self.names += [name for name in other.names if name not in self.names]
        for value, kind in other.identifiers.items():
            self.hold(value, kind)
        self.is_person = other.is_person if self.is_person is None else self.is_person
        for role, dates in other.dates.items():
            self.dates.setdefault(role, set()).update(dates)
        self.occupations |= other.occupations
        self.nationalities |= other.nationalities
        self.occupation_words += [
            word for word in other.occupation_words if word not in self.occupation_words
        ]
        self.has_untranslated_occupation |= other.has_untranslated_occupation
        self.prose = f"{self.prose} {other.prose}".strip()
        self.origins += [origin for origin in other.origins if origin not in self.origins]

    def hold(self, value: str, kind: str) -> None:
        if self.identifiers.get(value, "number") == "number":
            self.identifiers[value] = kind


def merged(records: Iterable[Record]) -> list[Record]:
    """One record for each entity: those that share an authority's identifier become one."""
    kept: dict[Record, None] = {}
    by_key: dict[tuple[str, str], Record] = {}
    for record in records:
        sharing = dict.fromkeys(by_key[key] for key in record.main_identifiers().items() if key in by_key)
        same = [other for other in sharing if _is_same(other, record)]
        first, *rest = [*same, record]
        for other in rest:
            first.absorb(other)
            kept.pop(other, None)
        kept[first] = None
        by_key.update(dict.fromkeys(first.main_identifiers().items(), first))
    return list(kept)


def _is_same(one: Record, other: Record) -> bool:
    """Rows may share an identifier that is not their own, such as their author's."""
    if one.is_passage or other.is_passage:
        return False
    return bool(set(one.of_kind("gnd")) & set(other.of_kind("gnd"))) or one.could_be(other)
