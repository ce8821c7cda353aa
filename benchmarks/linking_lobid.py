"""A stand-in for lobid-gnd and Wikidata on loopback, for the linking benchmark and tests."""

import os
import tempfile
from contextlib import contextmanager
from unittest import mock
from urllib.parse import parse_qs, urlsplit

from rapidfuzz.distance import OSA

from tests.servers import serving
from workshop.records.record import GND_URI
from workshop.sources import etiquette
from workshop.sources.offline import Index, words


def member(record):
    """The record as lobid's JSON-LD. Missing facts have no key."""
    fields = {
        "id": GND_URI + record.gnd,
        "gndIdentifier": record.gnd,
        "preferredName": record.name,
        "type": [record.type, "AuthorityResource"],
        "variantName": list(record.variants),
        "dateOfBirth": record.birth and [record.birth],
        "dateOfDeath": record.death and [record.death],
        "professionOrOccupation": [{"label": label} for label in record.occupations],
        "sameAs": record.wikidata and [{"id": f"http://www.wikidata.org/entity/{record.wikidata}"}],
    }
    return {key: value for key, value in fields.items() if value}


class Lobid:
    """Words are combined with AND and matched in every field; `word~` forgives two edits."""

    def __init__(self, records):
        self.records = list(records)
        self.index = Index((one, (one.name, *one.variants), one.label) for one in self.records)
        self.words = [set(words(" ".join([one.label, *one.variants]))) for one in self.records]

    def __call__(self, exchange):
        address = urlsplit(exchange.path)
        if address.path.startswith("/sparql"):
            return exchange.reply({"head": {"vars": []}, "results": {"bindings": []}})
        if address.path.endswith("/search"):
            return exchange.reply(self.search({key: one for key, [one] in parse_qs(address.query).items()}))
        found = [one for one in self.records if address.path.endswith(f"/{one.gnd}.json")]
        return exchange.reply(member(found[0])) if found else exchange.reply("Not found: x", 404)

    def search(self, asked):
        hits = self.fuzzy(asked["q"]) if "~" in asked["q"] else self.index.search(asked["q"])
        hits = [hit for hit in hits if f"type:{hit.type}" == asked["filter"]]
        page = hits[int(asked.get("from", 0)) :][: int(asked["size"])]
        if asked["format"] == "json:suggest":
            return [{"label": hit.label, "id": GND_URI + hit.gnd} for hit in page]
        return {"totalItems": len(hits), "member": [member(hit) for hit in page]}

    def fuzzy(self, query):
        wanted = [(word, 2 * ("~" in term)) for term in query.split() for word in words(term)]
        return [
            record
            for record, known in zip(self.records, self.words, strict=True)
            if all(any(OSA.distance(word, other) <= edits for other in known) for word, edits in wanted)
        ]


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
