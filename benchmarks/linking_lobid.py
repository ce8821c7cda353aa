"""A stand-in for lobid-gnd and Wikidata on loopback, for the benchmarks and tests.

Its search shares no code with the product's own, so that the two can be compared.
"""

import json
import os
import re
import tempfile
import time
import unicodedata
from array import array
from bisect import bisect_left
from collections import defaultdict
from contextlib import contextmanager
from functools import lru_cache
from unittest import mock
from urllib.parse import parse_qs, urlsplit

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tests.servers import serving
from workshop.records.record import GND_URI
from workshop.sources.local.lobid_rows import read_member
from workshop.sources.plumbing import etiquette

PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def member(record):
    """The record as lobid's JSON-LD. Missing facts have no key."""
    addresses = {"wikidata": "http://www.wikidata.org/entity/", "hls": "https://hls-dhs-dss.ch/de/articles/"}
    fields = {
        "id": GND_URI + record.gnd,
        "gndIdentifier": record.gnd,
        "preferredName": record.name,
        "type": [record.type, "AuthorityResource"],
        "variantName": list(record.variants),
        "dateOfBirth": record.birth and [record.birth],
        "dateOfDeath": record.death and [record.death],
        "professionOrOccupation": [{"label": label} for label in record.occupations],
        "placeOfBirth": record.birthplace and [{"label": record.birthplace}],
        "placeOfActivity": [{"label": label} for label in record.places],
        "biographicalOrHistoricalInformation": record.description and [record.description],
        "gender": record.gender and [{"id": f"https://d-nb.info/standards/vocab/gnd/gender#{record.gender}"}],
        "sameAs": [{"id": start + one} for kind, start in addresses.items() for one in record.values(kind)],
    }
    return {key: value for key, value in fields.items() if value}


def tokens(text):
    """Case and accents go, ae is a, and an apostrophe stays inside its word."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())).translate(PLAIN)
    return re.findall(r"\w+(?:'\w+)*", re.sub("(?<=[aou])e", "", plain))


class Lobid:
    """Words are combined with AND and matched in every field, in names also as beginnings.

    `word~` forgives one edit, or two from six letters on. `records` are Records or lobid's own objects.
    """

    def __init__(self, records, seconds=0.0):
        self.seconds, self.members, self.types, self.numbers = seconds, [], [], {}
        self.in_names, self.elsewhere = defaultdict(lambda: array("I")), defaultdict(lambda: array("I"))
        for one in records:
            self.add(one if isinstance(one, dict) else member(one))
        self.name_words = sorted(self.in_names)
        self.holding = lru_cache(maxsize=2000)(self.holding)

    def add(self, fields):
        place, record = len(self.members), read_member(fields)
        self.members.append(json.dumps(fields))
        self.types.append(record.type)
        former = [uri.removeprefix(GND_URI) for uri in fields.get("deprecatedUri", [])]
        self.numbers |= dict.fromkeys([record.gnd, *former], place)
        for word in set(tokens(" ".join([record.name, *record.variants]))):
            self.in_names[word].append(place)
        for word in set(
            tokens(" ".join([record.label, record.birthplace, record.deathplace, *record.places]))
        ):
            self.elsewhere[word].append(place)

    def __call__(self, exchange):
        """Each reply takes `seconds`, the time for the search included."""
        due = time.monotonic() + self.seconds
        reply = self.answer(urlsplit(exchange.path))
        time.sleep(max(0, due - time.monotonic()))
        exchange.reply(*reply)

    def answer(self, address):
        if address.path.startswith("/sparql"):
            return {"head": {"vars": []}, "results": {"bindings": []}}, 200
        if address.path.endswith("/search"):
            return self.search({key: one for key, [one] in parse_qs(address.query).items()}), 200
        place = self.numbers.get(address.path.rpartition("/")[2].removesuffix(".json"))
        return ("Not found: x", 404) if place is None else (self.members[place], 200)

    def search(self, asked):
        wanted = [self.holding(word, "~" in term) for term in asked["q"].split() for word in tokens(term)]
        hits = sorted(frozenset.intersection(*sorted(wanted, key=len))) if wanted else []
        hits = [place for place in hits if asked.get("filter") in (None, f"type:{self.types[place]}")]
        page = [
            json.loads(self.members[place])
            for place in hits[int(asked.get("from", 0)) :][: int(asked["size"])]
        ]
        if asked["format"] == "json:suggest":
            return [{"label": one.label, "id": GND_URI + one.gnd} for one in map(read_member, page)]
        return {"totalItems": len(hits), "member": page}

    def holding(self, word, fuzzy):
        start, end = (bisect_left(self.name_words, bound) for bound in (word, word + "\uffff"))
        words = self.name_words[start:end]
        if fuzzy:
            edits = 2 if len(word) > 5 else 1
            near = process.extract(word, self.name_words, scorer=OSA.distance, score_cutoff=edits, limit=None)
            words += [hit[0] for hit in near]
        return frozenset(self.elsewhere.get(word, ())).union(*(self.in_names[one] for one in words))


@contextmanager
def online(answer):
    """Within the block, `answer` stands in for lobid and Wikidata, and no reply has been saved."""
    with serving(answer) as server, tempfile.TemporaryDirectory() as cache:
        variables = {
            "WORKSHOP_OFFLINE": "0",
            "WORKSHOP_CACHE": cache,
            "WORKSHOP_URL_GND": f"{server.url}/gnd",
            "WORKSHOP_URL_WIKIDATA": f"{server.url}/sparql",
            "WORKSHOP_URL_QLEVER": f"{server.url}/sparql",
        }
        # Our own server needs none of the pauses that lobid asks for between fuzzy searches.
        with mock.patch.dict(os.environ, variables), mock.patch.object(etiquette, "pace_costly_search"):
            yield server
