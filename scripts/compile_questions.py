"""Draw the evaluation questions from the fact sheet: python scripts/compile_questions.py FACTS_FOLDER

The two halves share no surname, no place or body, and no wording.
"""

import csv
import json
import random
import sys
from collections import Counter
from pathlib import Path

from workshop import settings
from workshop.evaluation.cases import FORMAT_VERSION
from workshop.sources import gnd

KINDS = {"gnd": "GND", "wikidata": "Wikidata", "hls": "HLS", "viaf": "VIAF"}
WORDINGS = {
    "tuning": {
        "en": [
            "What is the {kind} identifier of {who}?",
            "Find the {kind} id for {who}.",
            "I need the {kind} number of {who}.",
        ],
        "de": ["Wie lautet die {kind}-Nummer von {who}?", "Suche die {kind}-ID von {who}."],
        "fr": ["Quel est l'identifiant {kind} de {who} ?"],
    },
    "test": {
        "en": [
            "Which {kind} ID belongs to {who}?",
            "Could you look up {who} and tell me the {kind} identifier?",
            "{who}: {kind} number, please.",
        ],
        "de": ["Welche {kind}-Kennung hat {who}?", "Für {who} brauche ich die {kind}-Nummer."],
        "fr": ["Donne-moi le numéro {kind} pour {who}."],
    },
}
BY_YEAR = {
    "tuning": {
        "en": "{name}, born in {birth}",
        "de": "{name}, geboren {birth}",
        "fr": "{name}, né en {birth}",
    },
    "test": {
        "en": "{name} (died {death})",
        "de": "{name} ({birth}–{death})",
        "fr": "{name} (mort en {death})",
    },
}
BY_OCCUPATION = {
    "tuning": {"en": "{name}, the {occupation}", "de": "{name}, dem {occupation}"},
    "test": {"en": "the {occupation} {name}", "de": "{name} ({occupation})"},
}
ENGLISH = {
    "Politiker": "politician",
    "Diplomat": "diplomat",
    "Theologe": "theologian",
    "Sinologe": "sinologist",
    "Mediziner": "physician",
    "Unternehmer": "entrepreneur",
    "Maler": "painter",
    "Architekt": "architect",
    "Hotelier": "hotelier",
    "Ingenieur": "engineer",
    "Schriftsteller": "writer",
}
# Real people who are not on the fact sheet; the first of each half shares a surname with people who are.
ABSENT = {
    "tuning": ["Helen Keller", "Harry Rowohlt", "Virginia Woolf"],
    "test": ["Horace Mann", "Miguel de Cervantes", "Selma Lagerlöf"],
}
NO_TOOL = {
    "tuning": [
        ("What is an authority file?", "name|identif|standard", "en"),
        ("What does the abbreviation ISBN stand for?", "book number", "en"),
    ],
    "test": [
        (
            "Explain in one sentence why libraries give each author an identifier.",
            "name|distinguish|unique",
            "en",
        ),
        ("Was heisst «Bibliothek» auf Englisch?", "library", "de"),
    ],
}
SPARQL = {
    "tuning": "Use SPARQL to find who wrote the work {wikidata}.",
    "test": "With a SPARQL query, get the author of Wikidata item {wikidata}.",
}
LANGUAGES = ["en", "de", "en", "de", "en", "fr", "en"]


def display_name(row):
    surname, _, forename = row["preferred_name"].partition(", ")
    return f"{forename} {surname}".strip()


def is_first(person):
    return gnd.search(display_name(person), "Person")["results"][0]["gnd"] == person["gnd"]


def own_identifiers(row):
    return {row[kind]: kind for kind in [*KINDS, "bnf"] if row.get(kind)}


class Half:
    def __init__(self, name, persons, others):
        self.name, self.persons, self.others = name, persons, others
        self.cases, self.used, self.asked = [], set(), Counter()
        self.groups = Counter(person["preferred_name"] for person in persons)

    def language(self):
        return LANGUAGES[len(self.cases) % len(LANGUAGES)]

    def draw(self, rows, fits):
        row = next(row for row in rows if row["gnd"] not in self.used and fits(row))
        self.used.add(row["gnd"])
        return row

    def add(self, who, kind, rows, group, language=None):
        language = language or self.language()
        wordings = WORDINGS[self.name][language]
        question = wordings[self.asked[language] % len(wordings)].format(who=who, kind=KINDS[kind])
        self.asked[language] += 1
        steps = "multi-step" if kind in ("hls", "viaf") else "one-step"
        case = {"question": question[0].upper() + question[1:], "absent": not rows}
        case["expect"] = {row[kind]: kind for row in rows}
        case["allow"] = {
            value: its for row in rows for value, its in own_identifiers(row).items() if its != kind
        }
        self.cases.append(case | {"tags": [self.name, language, group, *([steps] if rows else [])]})

    def add_persons(self):
        for kind in ["gnd"] * 5 + ["wikidata"] * 2 + ["hls"] * 5 + ["viaf"] * 3:
            person = self.draw(
                self.persons, lambda p, kind=kind: p[kind] and self.groups[p["preferred_name"]] == 1
            )
            self.add(display_name(person), kind, [person], "person")

    def add_namesakes(self):
        namesakes = [p for p in self.persons if self.groups[p["preferred_name"]] > 1]
        later = [person for person in namesakes if not is_first(person) and person["hls"]]
        for kind, language in [("gnd", "en"), ("hls", "de"), ("hls", "en")]:
            person = self.draw(
                later, lambda p: p["occupations_de"] in ENGLISH and self.alone_in_occupation(p)
            )
            occupation = ENGLISH[person["occupations_de"]] if language == "en" else person["occupations_de"]
            who = BY_OCCUPATION[self.name][language].format(name=display_name(person), occupation=occupation)
            self.add(who, kind, [person], "namesake", language)
        for kind in ["gnd", "hls", "gnd"]:
            person = self.draw(later, lambda p: p["gender"] == "male")
            facts = {"name": display_name(person), "birth": person["birth"][:4], "death": person["death"][:4]}
            self.add(BY_YEAR[self.name][self.language()].format(**facts), kind, [person], "namesake")
        person = self.draw(namesakes, lambda p: self.groups[p["preferred_name"]] == 2)
        self.add(display_name(person), "gnd", self.namesakes_of(person), "namesake")

    def namesakes_of(self, person):
        return [p for p in self.persons if p["preferred_name"] == person["preferred_name"]]

    def alone_in_occupation(self, person):
        return sum(person["occupations_de"] in p["occupations_de"] for p in self.namesakes_of(person)) == 1

    def add_others(self):
        place, body = "PlaceOrGeographicName", "CorporateBody"
        for kind, type in [("gnd", place), ("gnd", body), ("hls", place), ("hls", body), ("gnd", place)]:
            row = self.draw(
                self.others, lambda r, kind=kind, type=type: r[kind] and r["gnd"] and r["type"] == type
            )
            self.add(row["preferred_name"], kind, [row], "place or body")

    def add_rest(self, works):
        for name, kind in zip(ABSENT[self.name], ["gnd", "hls", "gnd"], strict=True):
            assert not gnd.search(name, "Person")["results"], name
            self.add(name, kind, [], "absent")
        for question, words, language in NO_TOOL[self.name]:
            self.cases.append(
                {"question": question, "words": [words], "tags": [self.name, language, "no tool"]}
            )
        by_gnd = {person["gnd"]: person for person in self.persons}
        for work in [work for work in works if work["author_gnd"] in by_gnd][:3]:
            words = [f"{work['author_name'].partition(',')[0]}|{work['author_wikidata']}"]
            case = {"question": SPARQL[self.name].format(**work), "words": words}
            allow = own_identifiers(by_gnd[work["author_gnd"]])
            self.cases.append(case | {"allow": allow, "tags": [self.name, "en", "free SPARQL"]})


def main(folder):
    settings.override(offline=True)
    chance = random.Random(1)
    tables = {}
    for name in ("persons", "others", "works"):
        with (folder / f"{name}.csv").open(encoding="utf-8") as file:
            tables[name] = list(csv.DictReader(file))
        chance.shuffle(tables[name])
    # Surnames are dealt in turn, those of namesakes first, so that each half gets its share of them.
    counts = Counter(person["preferred_name"] for person in tables["persons"])
    ordered = sorted(
        tables["persons"], key=lambda p: (counts[p["preferred_name"]] == 1, not p["occupations_de"])
    )
    surnames = list(dict.fromkeys(person["preferred_name"].partition(",")[0] for person in ordered))
    lines = []
    for turn, name in enumerate(["tuning", "test"]):
        persons = [p for p in tables["persons"] if p["preferred_name"].partition(",")[0] in surnames[turn::2]]
        half = Half(name, persons, tables["others"][turn::2])
        half.add_persons()
        half.add_namesakes()
        half.add_others()
        half.add_rest(tables["works"])
        lines += [json.dumps({"version": FORMAT_VERSION} | case, ensure_ascii=False) for case in half.cases]
    path = settings.bundled("fixtures") / "lessons" / "questions.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
