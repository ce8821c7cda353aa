"""The look-ups of a reference desk: offline, and against a SPARQL engine with data in Wikidata's shape."""

import json
from urllib.parse import parse_qs, urlsplit

import pyoxigraph
import pytest

from workshop.errors import ToolError
from workshop.records.record import Record
from workshop.sources import catalogue, gnd, wikidata, works
from workshop.sources.wikidata.items import JULIAN, PREFIXES

# Invented items, under numbers of the offline data.
GRAPH = """
wd:Q1001 rdfs:label "Ada Muster"@mul, "Ada Mustère"@ru ; wdt:P227 "118536109" ; wdt:P902 "011804" ;
  wdt:P569 "{birth}T00:00:00Z"^^xsd:dateTime ;
  p:P569 [ a wikibase:BestRank ; psv:P569 [ wikibase:timeValue "{birth}T00:00:00Z"^^xsd:dateTime ;
    wikibase:timePrecision {precision} ; wikibase:timeCalendarModel <{calendar}> ] ] ,
    [ psv:P569 [ wikibase:timeValue "{birth}T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 11 ] ] .
wd:Q1000 owl:sameAs wd:Q1001 .
wd:Q1005 rdfs:label "Der Hafen (2. Auflage)"@de ; wdt:P50 wd:Q1001 ; wdt:P629 wd:Q1002 .
wd:Q1006 rdfs:label "Le port"@fr ; wdt:P50 wd:Q1001 ; wdt:P31 wd:Q3331189 .
wd:Q1002 rdfs:label "Der Hafen"@de, "The Harbour"@en ; wdt:P50 wd:Q1001 ; wikibase:sitelinks 9 ;
  wdt:P577 "1957-01-01T00:00:00Z"^^xsd:dateTime, "1954-01-01T00:00:00Z"^^xsd:dateTime .
wd:Q1003 rdfs:label "Der Hafen"@de .
wd:Q1004 rdfs:label "Abschied"@de ; wdt:P50 wd:Q1001 .
"""
MEMBER = {
    "gndIdentifier": "118536109",
    "preferredName": "Muster, Ada",
    "type": ["Person"],
    "variantName": ["Beispiel, Berta"],
    "placeOfBirth": [{"label": "Olten"}],
}


def asked(exchange, name):
    return parse_qs(urlsplit(exchange.path).query or exchange.body.decode()).get(name, [""])[0]


@pytest.fixture
def live(service):
    def start(birth="1911-05-15", precision=11, calendar="urn:gregorian"):
        store = pyoxigraph.Store()
        prefixes = f"{PREFIXES}\nPREFIX xsd: <http://www.w3.org/2001/XMLSchema#>"
        graph = GRAPH.format(birth=birth, precision=precision, calendar=calendar)
        store.load(prefixes + graph, pyoxigraph.RdfFormat.TURTLE)

        def answer(exchange):
            if query := asked(exchange, "query"):
                return exchange.reply(store.query(query).serialize(format=pyoxigraph.QueryResultsFormat.JSON))
            if text := asked(exchange, "search"):
                hits = [{"id": item, "match": {"text": text}} for item in ("Q1003", "Q1002")]
                return exchange.reply({"search": hits})
            if asked(exchange, "q"):
                full = asked(exchange, "format") == "json"
                return exchange.reply({"totalItems": 1, "member": [MEMBER]} if full else [])
            return (
                exchange.reply(MEMBER) if "118536109" in exchange.path else exchange.reply("Not found", 404)
            )

        return service(answer)

    return start


@pytest.mark.parametrize(
    ("birth", "precision", "in_full", "as_year"),
    [
        ("1911-05-15", 11, "1911-05-15", "1911"),
        ("1911-05-01", 10, "1911-05", "1911"),
        ("1911-01-01", 9, "1911", "1911"),
        ("1950-01-01", 8, "195X", "195X"),
        ("2000-01-01", 7, "19XX", "19XX"),
        ("1901-01-01", 7, "19XX", "19XX"),
        ("0950-01-01", 7, "09XX", "09XX"),
        ("2000-01-01", 6, "1XXX", "1XXX"),
    ],
)
def test_a_date_is_no_more_precise_than_wikidata_says(live, birth, precision, in_full, as_year):
    live(birth, precision)
    assert catalogue.record("Q1001")["results"][0]["birth"] == in_full
    assert wikidata.linked_ids("118536109")["results"][0]["birth"] == as_year


@pytest.mark.parametrize(
    ("sent", "precision", "calendar", "written"),
    [
        ("1483-11-19", 11, JULIAN, "1483-11-10"),
        ("1483-11-19", 11, "urn:gregorian", "1483-11-19"),
        ("1643-01-04", 11, JULIAN, "1642-12-25"),
        ("1700-03-11", 11, JULIAN, "1700-02-29"),
        ("1483-01-01", 9, JULIAN, "1483"),
        ("-0043-03-13", 11, JULIAN, "-0044-03-15"),
        ("-0099-01-01", 9, JULIAN, "-0100"),
        ("0000-01-01", 9, JULIAN, "-0001"),
    ],
)
def test_a_date_is_given_in_its_own_calendar_and_era(live, sent, precision, calendar, written):
    live(sent, precision, calendar)
    assert catalogue.record("Q1001")["results"][0]["birth"] == written


def test_a_merged_item_leads_to_its_successor(live):
    live()
    [row] = catalogue.record("Q1000")["results"]
    assert (row["wikidata"], row["former_numbers"]) == ("Q1001", ["Q1000"])


@pytest.mark.parametrize("identifier", ["011804", "q1001", "https://hls-dhs-dss.ch/de/articles/011804/"])
def test_another_authoritys_identifier_leads_to_the_gnd_record(live, identifier):
    live()
    [row] = catalogue.record(identifier)["results"]
    assert (row["name"], row["gnd"], row["hls"], row["birthplace"]) == (
        "Muster, Ada",
        "118536109",
        "011804",
        "Olten",
    )


@pytest.mark.parametrize("identifier", ["Q999", "012274", "11850391X"])
def test_an_identifier_that_nobody_has_is_not_echoed(live, identifier):
    live()
    result = catalogue.record(identifier)
    assert (result["results"], result["outcome"]) == ([], "nothing_found")


def test_a_title_finds_the_work_and_not_the_film(live):
    live()
    [row] = works.by_title("The Harbour", "en")["results"]
    assert (row["name"], row["variants"], row["published"]) == ("Der Hafen", ["The Harbour"], "1954")
    assert (row["author"][0]["name"], row["author"][0]["gnd"]) == ("Ada Muster", "118536109")


def test_an_author_has_her_works_in_order(live):
    live()
    [row] = works.by_author("118536109")["results"]
    assert [work["name"] for work in row["works"]] == ["Der Hafen", "Abschied"]


@pytest.mark.parametrize("name", ["Ada Mustre", "Berta Beispiel"])
def test_an_empty_search_is_followed_by_a_forgiving_one(live, name):
    server = live()
    result = catalogue.search(name)
    assert (result["results"], [row["gnd"] for row in result["similar"]]) == ([], ["118536109"])
    assert "~" in asked(server.seen[1], "q")


def test_a_forgiving_search_offers_nobody_with_another_name(live):
    live()
    assert "similar" not in catalogue.search("Otto Anders")


def test_a_detail_narrows_the_search_in_the_gnds_language(live):
    server = live()
    catalogue.search("Hans Müller", detail='painter, 1931 "OR *')
    assert asked(server.seen[0], "q").startswith("Hans Müller (1931 OR Maler OR Malerin")
    assert asked(server.seen[1], "q") == "Hans Müller"


def test_a_detail_that_finds_nothing_is_left_out_and_the_result_says_so():
    result = catalogue.search("Gottfried Keller", detail="1700")
    assert len(result["results"]) == 2 and "the name alone" in result["note"]


@pytest.mark.parametrize("detail", ["1819", "writer", "écrivain"])
def test_a_detail_narrows_the_offline_search(detail):
    assert [row["gnd"] for row in catalogue.search("Gottfried Keller", detail=detail)["results"]] == [
        "11856109X"
    ]


@pytest.mark.parametrize("identifier", ["118997718", "(DE-588)118997718", "Q123368", "HLS 012274"])
def test_offline_any_identifier_gives_the_whole_record(identifier):
    [row] = catalogue.record(identifier)["results"]
    assert (row["name"], row["birth"], row["viaf"]) == ("Schwarzenbach, Annemarie", "1908-05-23", "90718301")


@pytest.mark.parametrize("text", ["Max Frisch", '1" } DROP ALL', "", "١١٨٩٩٧٧١٨"])
def test_what_is_no_identifier_is_refused(text):
    with pytest.raises(ToolError, match="is no GND"):
        catalogue.record(text)


def test_offline_works_lead_to_their_author_and_back():
    author = works.by_title("wilhelm tell")["results"][0]["author"][0]
    result = works.by_author(author["gnd"])
    assert "Wilhelm Tell" in [work["name"] for work in result["results"][0]["works"]]
    assert "only some" in result["note"]


def test_offline_a_name_of_another_type_is_similar():
    assert catalogue.search("Nestlé", "Person")["similar"][0]["type"] == "CorporateBody"


def test_a_published_record_has_its_places_relatives_and_identifiers(service, shared):
    service(json.loads((shared / "wire/lobid-gnd/record_116473207.json").read_bytes()))
    record = gnd.record("116473207")
    assert (record.birthplace, record.viaf, record.bnf) == ("Waltershausen", "32049320", "12229518t")
    assert [one.role for one in record.leads_to("relatives")] == ["spouse", "child"]
    assert Record.from_row(record.as_row()) == record
