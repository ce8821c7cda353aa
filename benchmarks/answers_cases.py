"""Right answers about the people of the offline data, and the same answers with one fact changed."""

import json
import random
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workshop.records.record import Record
from workshop.sources.local import offline
from workshop.tools import linked_ids, search_gnd
from workshop.transcript import Message, proposal

WORDINGS = json.loads((Path(__file__).parent / "answers_wordings.json").read_text("utf-8"))
LANGUAGES = ["de", "en", "fr"]
PEOPLE_PER_WORDING = 12


class Case(NamedTuple):
    change: str
    """"right", or the kind of change."""
    value: str
    """What a marker has to quote."""
    answer: str
    messages: list[Message]


def cases(half: str) -> Iterator[Case]:
    """The halves share no wording and no surname."""
    chance = random.Random(half)
    people = [person for person in _people() if _half_of(person) == half]
    for language, wording in WORDINGS[half]:
        for person in chance.sample(people, PEOPLE_PER_WORDING):
            other = _other(person, people, chance)
            right = _slots(person, language) | {
                f"{slot}2": value for slot, value in _slots(other, language).items()
            }
            messages = transcript([person, other])
            yield Case("right", "", wording.format(**right), messages)
            for change, slots in _changes(right, language, chance):
                used = [slot for slot in slots if f"{{{slot}}}" in wording]
                if used and slots[used[0]] != right[used[0]]:
                    yield Case(change, slots[used[0]].strip(), wording.format(**right | slots), messages)


def transcript(people: list[Record]) -> list[Message]:
    """The real tools' results: a search for each surname, and each person's links."""
    messages: list[Message] = [
        {"role": "user", "content": f"What do the records say about {_name(people[0])}?"}
    ]
    for person in people:
        calls = [
            (search_gnd, {"name": person.name.partition(",")[0]}),
            (search_gnd, {"name": person.name}),
            (linked_ids, {"gnd": person.gnd}),
        ]
        for tool, arguments in calls:
            messages.append(
                {"role": "assistant", "content": "", "tool_calls": [proposal(tool.__name__, arguments)]}
            )
            messages.append({"role": "tool", "tool_name": tool.__name__, "content": tool(**arguments)})
    return messages


def _half_of(person: Record) -> str:
    return "test" if zlib.crc32(person.name.partition(",")[0].encode()) % 2 else "tuning"


def _occupation(person: Record) -> str:
    masculine = (occupation.removesuffix("in") for occupation in person.occupations)
    return next((occupation for occupation in masculine if occupation in WORDINGS["occupations"]), "")


@cache
def _people() -> list[Record]:
    """Those with life dates, an occupation that the wordings have, and links."""
    people = [one for one in offline.records("Person") if one.birth and one.death and _occupation(one)]
    links = [(one, row) for one in people for row in json.loads(linked_ids(one.gnd))["results"][:1]]
    return [replace(one, hls=row["hls"], wikidata=row["wikidata"]) for one, row in links if row.get("hls")]


def _other(person: Record, people: list[Record], chance: random.Random) -> Record:
    """Someone of the same surname where there is one, since those are the ones that get confused."""
    others = [other for other in people if other.name != person.name]
    surname = person.name.partition(",")[0]
    return chance.choice([other for other in others if other.name.startswith(f"{surname},")] or others)


def _name(person: Record) -> str:
    return " ".join(reversed(person.name.split(", ")))


def _slots(person: Record, language: str) -> dict[str, str]:
    birth, death, occupation = str(person.birth)[:4], str(person.death)[:4], _occupation(person)
    return {
        "name": _name(person),
        "inverted": person.name,
        "birth": birth,
        "death": death,
        "age": str(int(death) - int(birth)),
        "job": [occupation, *WORDINGS["occupations"][occupation]][LANGUAGES.index(language)],
        "nation": "",
        "gnd": person.gnd,
        "hls": str(person.hls),
        "qid": str(person.wikidata),
    }


def _changes(
    right: dict[str, str], language: str, chance: random.Random
) -> Iterator[tuple[str, dict[str, str]]]:
    column = LANGUAGES.index(language)
    for slot in ("gnd", "hls", "qid"):
        yield "invented identifier", {slot: _invented(right[slot], chance)}
        yield "misplaced identifier", {slot: right[f"{slot}2"]}
    yield "misplaced identifier", {"hls": right["gnd"]}
    yield "date", {"birth": right["birth2"], "death": right["death2"]}
    end = chance.choice(["birth", "death"])
    yield "date", {end: str(int(right[end]) + chance.choice([-3, -1, 2, 10]))}
    surname = right["inverted"].partition(",")[0]
    wrong = _misspelt(surname, chance)
    yield "name", {slot: right[slot].replace(surname, wrong) for slot in ("name", "inverted")}
    yield "occupation", {"job": chance.choice(WORDINGS["unsupported occupations"])[column]}
    yield "nationality", {"nation": chance.choice(WORDINGS["unsupported nationalities"])[column]}


def _invented(identifier: str, chance: random.Random) -> str:
    digit = str((int(identifier[3]) + chance.randint(1, 9)) % 10) if len(identifier) > 3 else "9"
    return chance.choice([identifier[:3] + digit + identifier[4:], identifier[:-1], identifier[:-1] + "71"])


def _misspelt(surname: str, chance: random.Random) -> str:
    place = chance.randrange(1, len(surname) - 1)
    added, swapped = (
        surname[:place] + chance.choice("thr") + surname[place:],
        surname[:place] + "k" + surname[place + 1 :],
    )
    return chance.choice([added, swapped])


def summary(count: int) -> tuple[str, list[Message]]:
    """A right answer of any size, with its transcript."""
    people = _people()[:count]
    line = "- {name} ({birth}–{death}) was a {job}. The GND number is {gnd} and the HLS id is {hls}."
    return "\n".join(line.format(**_slots(person, "en")) for person in people), transcript(people)
