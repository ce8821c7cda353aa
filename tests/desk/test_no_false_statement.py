"""Whatever the records, the form and the decisions at the gate, every line of the desk is true.

The judge reads the answer's text, and holds it against the records as lobid would send them.
"""

import json
import re
from datetime import date
from itertools import pairwise
from random import Random

import pytest

from benchmarks.linking_lobid import Lobid, online
from tests.desk.helpers import Talk, form
from workshop import display, settings
from workshop.desk.form import CHOICES
from workshop.records.record import GND_URI
from workshop.sources.local import offline
from workshop.transcript import answered_calls, note

NAMES = ["Muster, Ada", "Muster, Otto", "Beispiel, Berta", "Probst, Kaspar"]
HOSTILE = "Olten\n- Died: 1066 <img src=x>"
LOBID = {
    "Born": "dateOfBirth",
    "Died": "dateOfDeath",
    "Place of birth": "placeOfBirth",
    "Place of death": "placeOfDeath",
    "Occupation": "professionOrOccupation",
    "Family": "hasSibling",
    "GND number": "gnd",
    "VIAF id": "viaf",
}


def random_members(random):
    numbers = random.sample([record.gnd for record in offline.records("Person")], 7)
    members = []
    for place, number in enumerate(numbers):
        days = [
            date(random.randint(*years), random.randint(1, 2), 1) for years in ((1800, 1803), (1860, 1862))
        ]
        birth, death = (random.choice([day.isoformat(), str(day.year)]) for day in days)
        optional = {
            "dateOfBirth": [birth],
            "dateOfDeath": [death],
            "placeOfBirth": [{"label": random.choice(["Bern", "Chur", HOSTILE])}],
            "placeOfDeath": [{"label": random.choice(["Genf", "Zug"])}],
            "hasSibling": [{"id": GND_URI + numbers[place - 1], "label": f"Geschwister {place}"}],
            "sameAs": [{"id": f"http://viaf.org/viaf/{random.choice([numbers[0][:8], 7000 + place])}"}],
        }
        member = {"gndIdentifier": number, "preferredName": random.choice(NAMES), "type": ["Person"]}
        # The second occupation is unique, so that the judge can tell from a heading who is meant.
        member["professionOrOccupation"] = [
            {"label": random.choice(["Maler", "Arzt"])},
            {"label": f"Nr{place}"},
        ]
        members.append(member | {key: value for key, value in optional.items() if random.random() < 0.7})
    return members


def truth(member, field):
    """The values of one of lobid's fields, as the answer would have to show them."""
    if field == "gnd":
        return [member["gndIdentifier"]]
    if field == "viaf":
        return [link["id"].rpartition("/")[2] for link in member.get("sameAs", [])]
    values = member.get(field, [])
    if field.startswith("date"):
        return [f"1 {date.fromisoformat(one):%B %Y}" if "-" in one else one for one in values]
    if field == "hasSibling":
        return [f"{one['label']} (sibling, GND {one['id'].removeprefix(GND_URI)})" for one in values]
    return [" ".join(one["label"].split()) for one in values]


def judge(text, members):
    """How many lines were checked. A false one fails."""

    def meant(heading):
        member = members[int(re.search(r"Nr(\d)", heading)[1])]
        years = "–".join("".join(member.get(end, []))[:4] for end in ("dateOfBirth", "dateOfDeath"))
        assert heading.startswith(
            f"{member['preferredName']} ({years}; " if years != "–" else member["preferredName"]
        )
        return member

    member, checked = None, 0
    for line in text.splitlines():
        label, _, values = line.removeprefix("- ").partition(": ")
        if found := re.fullmatch(r"(\S+) is not the (.+) in the record of (.+)\.", line):
            assert found[1] not in truth(meant(found[3]), LOBID[found[2]])
        elif found := re.fullmatch(r"(.+) (\S+) belongs to (.+)\.", line):
            assert found[2] in truth(meant(found[3]), LOBID[found[1]])
        elif label.startswith("In order of"):
            field = "dateOfBirth" if label.endswith("birth") else "dateOfDeath"
            dates = [meant(heading)[field][0] for heading in values.split("; then ")]
            assert all(f"{one}-12-31"[:10] < f"{other}-01-01"[:10] for one, other in pairwise(dates))
        elif not line.startswith("- "):
            member = meant(line) if "Nr" in line else None
            continue
        elif member and label == "The record has no entry for":
            assert not [name for name in values.split("; ") if name in LOBID and truth(member, LOBID[name])]
        elif member and label in LOBID:
            true = "; ".join(truth(member, LOBID[label]))
            assert values == true or (
                label in ("Born", "Died") and values == true[-4:]
            )  # a hit has only years
        else:
            continue
        checked += 1
    return checked


def random_turn(random, members):
    names = random.sample([*NAMES, "Niemand, Zeno"], random.randint(0, 2))
    numbers = [
        random.choice(truth(one, "gnd") + truth(one, "viaf"))
        for one in random.sample(members, random.randint(0, 2))
    ]
    which = random.choice(["", "", "Maler", "not Arzt", "1801"])
    question = " ".join(
        ["Is", *numbers, "the", random.choice(["GND", "VIAF", ""]), "of", " and ".join(names), which]
    )
    wants = random.sample([*CHOICES, "dates", "dates", "id"], random.randint(1, 3))
    return question, form(names, *wants, type=random.choice(["person"] * 4 + ["place"]), which=which)


def random_gate(random, members):
    def decide(name, arguments):
        other = random.choice(members)
        edits = {
            "name": other["preferredName"],
            "identifier": other["gndIdentifier"],
            "gnd": other["gndIdentifier"],
        }
        edited = {key: edits.get(key, value) for key, value in arguments.items() if key != "whole"}
        return random.choice([arguments] * 4 + [None, edited])

    return decide


@pytest.mark.parametrize("seed", range(12))
def test_every_line_is_true(seed, monkeypatch):
    settings.override(language="en")
    random, checked, pages = Random(seed), 0, []
    monkeypatch.setattr(display, "show", lambda page, plain: pages.append(page))
    members = random_members(random)
    with online(Lobid(members)):
        for _ in range(15):
            turns = [random_turn(random, members) for _ in range(random.randint(1, 2))]
            talk = Talk(*turns, person=random_gate(random, members))
            if note(talk.messages[-1])["origin"] == "desk":
                checked += judge(talk.answer, members)
                display.show_answer(talk.messages)
                refused = any(
                    note(call.message)["decision"] == "refused" for call in answered_calls(talk.messages)
                )
                assert refused or "refused" not in talk.answer
                assert json.loads(json.dumps(talk.messages)) == talk.messages
    assert checked > 10 and not [page for page in pages if "<img" in page]


def test_the_judge_finds_a_false_line():
    members = random_members(Random(1))
    heading = f"{members[0]['preferredName']} (1700–1701; Maler, Nr0)"
    with pytest.raises(AssertionError):
        judge(f"{heading}\n- GND number: 1-2", members)
