import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import requests
from jsonschema import Draft7Validator
from referencing import Registry
from referencing.jsonschema import DRAFT7

from benchmarks.linking_lobid import Lobid, online
from tests.service.conftest import MEMBERS, POLITICIAN, UNIVERSITY, WRITER, serving

KELLER = "Gottfried Keller"


def ask(url, query, type="Person", **properties):
    given = [{"pid": pid, "v": value} for pid, value in properties.items()]
    return requests.post(
        url, {"queries": json.dumps({"q": {"query": query, "type": type, "properties": given}})}
    )


def results(url, query, type="Person", **properties):
    return [(one["id"], one["match"]) for one in ask(url, query, type, **properties).json()["q"]["result"]]


def extension(url, ids, properties):
    return requests.post(
        url, {"extend": json.dumps({"ids": ids, "properties": [{"id": id} for id in properties]})}
    )


@pytest.mark.parametrize(
    ("query", "properties", "expected"),
    [
        (KELLER, {}, [(WRITER.gnd, False), (POLITICIAN.gnd, False)]),
        (KELLER, {"dateOfBirth": 1873}, [(POLITICIAN.gnd, False)]),
        (KELLER, {"dateOfBirth": "1873", "dateOfDeath": 1945.0}, [(POLITICIAN.gnd, True)]),
        (
            KELLER,
            {"dateOfBirth": "19. Juli 1819", "professionOrOccupation": ["writer"]},
            [(WRITER.gnd, True)],
        ),
        (KELLER, {"documentDate": "1930-03-01"}, [(POLITICIAN.gnd, False)]),
        (KELLER, {"placeOfBirth": "Aarau"}, [(POLITICIAN.gnd, False), (WRITER.gnd, False)]),
        (KELLER, {"gndIdentifier": POLITICIAN.gnd}, [(POLITICIAN.gnd, True)]),
        ("Keller, Gottfried (1819-1890)", {}, [(WRITER.gnd, True)]),
        ("Keller, Gottfried (1819-1890)", {"placeOfBirth": "Aarau"}, [(WRITER.gnd, False)]),
        ("Koller, Gottfried (1819-1890)", {}, [(WRITER.gnd, False)]),
        ("Ada Muster", {}, []),
        ("", {}, []),
    ],
)
def test_only_what_act_would_link_is_a_match(service, query, properties, expected):
    assert results(service, query, **properties) == expected


@pytest.mark.parametrize("type", [[], "AuthorityResource", "CorporateBody", ["Work", "CorporateBody"]])
@pytest.mark.parametrize("query", ["Universität Bern", UNIVERSITY.gnd])
def test_a_query_needs_no_type_and_may_be_a_number(service, query, type):
    assert results(service, query, type) == [(UNIVERSITY.gnd, False)]


def test_a_column_is_extended_with_texts_and_records(service):
    reply = extension(service, [WRITER.gnd, "no number"], ["dateOfBirth", "affiliation", "hasSpouse"]).json()
    assert [one["name"] for one in reply["meta"]][:1] == ["Born"]
    assert reply["rows"] == {
        WRITER.gnd: {
            "dateOfBirth": [{"str": "1819-07-19"}],
            "affiliation": [{"id": UNIVERSITY.gnd, "name": UNIVERSITY.name}],
            "hasSpouse": [],
        },
        "no number": {"dateOfBirth": [], "affiliation": [], "hasSpouse": []},
    }


@pytest.mark.parametrize(
    ("kind", "prefix", "id"),
    [
        ("entity", "Universität Be", UNIVERSITY.gnd),
        ("entity", WRITER.gnd, WRITER.gnd),
        ("property", "dateOfB", "dateOfBirth"),
        ("property", "document", "documentDate"),
        ("type", "corp", "CorporateBody"),
    ],
)
def test_what_she_types_is_completed(service, kind, prefix, id):
    assert requests.get(f"{service}/suggest/{kind}", {"prefix": prefix}).json()["result"][0]["id"] == id


def test_a_preview_shows_the_records_text_as_text(service):
    page = requests.get(requests.get(service).json()["preview"]["url"].replace("{{id}}", WRITER.gnd))
    assert "Keller, Gottfried (1819-1890)" in page.text and "&lt;script&gt;" in page.text
    assert page.headers["Content-Type"].startswith("text/html")


@pytest.mark.parametrize(
    "form",
    [
        {"queries": "{"},
        {"queries": '{"q": {}}'},
        {"queries": '{"q": {"query": "Keller", "props": []}}'},
        {"queries": '{"q": {"query": "Keller", "limit": -1}}'},
        {"extend": '{"ids": []}'},
        {"extend": '{"ids": [], "properties": [{"id": "shoeSize"}]}'},
    ],
)
def test_a_bad_request_is_an_error_with_its_cause(service, form):
    reply = requests.post(service, form)
    assert reply.status_code == 400 and reply.json()["message"]


def test_a_page_on_this_computer_may_read_the_reply_but_never_as_a_script(service):
    page = "http://localhost:3333"
    reply = requests.get(service, {"callback": "f"}, headers={"Origin": page, "Sec-Fetch-Site": "cross-site"})
    assert reply.headers["Access-Control-Allow-Origin"] == page
    assert reply.json()["versions"] == ["0.2"]


def test_a_foreign_page_neither_reads_nor_drives_lobid():
    foreign = [
        {"Origin": "https://example.org"},
        {"Origin": "http://localhost.example.org"},
        {"Origin": "null"},
        {"Referer": "https://example.org/http://localhost/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "example.org"},
    ]
    batch = {"queries": json.dumps({"q": {"query": KELLER}})}
    with online(Lobid(MEMBERS)) as lobid, serving() as url:
        replies = [requests.get(url, batch, headers=headers) for headers in foreign]
        assert [reply.status_code for reply in replies] == [403] * len(foreign) and not lobid.seen
        assert results(url, "Keller, Gottfried (1819-1890)") == [(WRITER.gnd, True)]


def test_a_failed_look_up_is_an_error():
    with online(lambda exchange: exchange.reply("<html>Log in</html>")), serving() as url:
        replies = [
            ask(url, "Ada Muster"),
            ask(url, KELLER),  # the offline data has two, and the GND may have more
            extension(url, ["199000000"], ["dateOfBirth"]),
            requests.get(f"{url}/suggest/entity", {"prefix": "Ada Must"}),
        ]
    assert [reply.status_code for reply in replies] == [502] * len(replies)


def test_a_port_that_is_taken_is_named(service):
    command = [sys.executable, "-m", "workshop", "serve", "--port", str(urlsplit(service).port)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert run.returncode == 1 and "Choose another with --port" in run.stderr


def test_every_reply_fits_the_protocols_schema(service, shared):
    folder = shared / "formats" / "reconciliation-0.2"
    schemas = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("schemas/*.json")}
    registry = Registry().with_resource(schemas["type"]["$id"], DRAFT7.create_resource(schemas["type"]))
    proposals = requests.get(f"{service}/properties", {"type": "Person"})
    every_property = [one["id"] for one in proposals.json()["properties"]]
    replies = [
        ("manifest", requests.get(service)),
        ("reconciliation-result-batch", ask(service, KELLER)),
        ("data-extension-property-proposal", proposals),
        ("data-extension-response", extension(service, [WRITER.gnd, UNIVERSITY.gnd], every_property)),
        ("suggest-entities-response", requests.get(f"{service}/suggest/entity?prefix=Kell")),
        ("suggest-properties-response", requests.get(f"{service}/suggest/property?prefix=date")),
        ("suggest-types-response", requests.get(f"{service}/suggest/type?prefix=p")),
    ]
    for schema, reply in replies:
        assert reply.ok
        Draft7Validator(schemas[schema], registry=registry).validate(reply.json())
    for example in folder.glob("examples/reconciliation-query-batch/*/*.json"):
        reply = requests.post(service, {"queries": example.read_text("utf-8")})
        assert reply.status_code == (200 if example.parent.name == "valid" else 400), example.name
