import json
import os

import pytest

from tests.sources.replies import ARENDT, SCHWARZENBACH, asked, suggestions, table
from workshop.errors import LookupFailed
from workshop.sources import gnd, sparql, wikidata, wikipedia
from workshop.sources.local import offline

ENTITY = "http://www.wikidata.org/entity/"
LABELLED = """SELECT ?xLabel { ?x wdt:P227 "11850391X"
  SERVICE wikibase:label { bd:serviceParam wikibase:language "de" } }"""


def member(number, **fields):
    return {
        "gndIdentifier": str(number),
        "preferredName": "Muster, Ada",
        "type": ["DifferentiatedPerson", "Person"],
    } | fields


def test_a_live_search_names_the_operator_and_gives_bare_numbers(service):
    os.environ["WORKSHOP_CONTACT"] = "Łucja <desk@example.org>\r\nX-Other: 1"
    server = service(suggestions())
    result = gnd.search("Ada Muster")
    assert result["results"] == [
        {"label": "Muster, Ada", "id": f"https://d-nb.info/gnd/{ARENDT}", "category": "Person", "gnd": ARENDT}
    ]
    assert result["fixture"] is False
    (request,) = server.seen
    assert asked(request) == {
        "q": "Ada Muster",
        "filter": "type:Person",
        "format": "json:suggest",
        "size": "5",
    }
    assert "desk@example.org" in request.headers["User-Agent"]
    assert "X-Other" not in request.headers


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("Biel/Bienne", "Biel Bienne"),
        ("Tagung (3. : 1998 : Bern)", "Tagung 3. 1998 Bern"),
        ('Keller, "Der grüne', "Keller, Der grüne"),
        ("Magazin <Bibliothek>", "Magazin Bibliothek"),
        ("++WAR AND PEACE && NOT\\", "WAR and PEACE not"),
        ("Zu\u0308rich\n", "Zürich"),
        ("魯迅", "魯迅"),
    ],
)
def test_query_syntax_in_a_name_does_not_reach_lobid(name, sent, service):
    server = service("[ ]")
    assert gnd.search(name)["outcome"] == "nothing_found"
    assert asked(server.seen[0])["q"] == sent


def namesakes(total):
    def answer(exchange):
        start, size = int(asked(exchange)["from"]), int(asked(exchange)["size"])
        exchange.reply(
            {"totalItems": total, "member": [member(n) for n in range(start, min(total, start + size))]}
        )

    return answer


def test_candidates_are_read_to_the_last_page(service):
    service(namesakes(250))
    found = gnd.candidates("Ada Muster")
    assert (len(found.records), found.total, found.complete, found.live) == (250, 250, True, True)


def test_too_many_candidates_are_not_called_complete(service):
    service(namesakes(5000))
    found = gnd.candidates("Muster")
    assert (len(found.records), found.total, found.complete) == (1000, 5000, False)


def test_pages_that_repeat_are_not_called_complete(service):
    service({"totalItems": 2, "member": [member(1)]})
    assert not gnd.candidates("Muster").complete


def test_a_fuzzy_search_spares_short_words_and_years(service):
    server = service(namesakes(0))
    gnd.candidates("Dürenmatt, Fr. von 1921", fuzzy=True)
    assert asked(server.seen[0])["q"].split() == ["Dürenmatt~", "Fr.", "von", "1921"]


def test_a_record_has_the_date_that_all_agree_on_and_every_identifier(service):
    links = [
        {"id": ENTITY + "Q60025"},
        {"id": ENTITY + "Q123368"},
        {"id": "https://hls-dhs-dss.ch/de/articles/012274"},
    ]
    service(member(ARENDT, dateOfBirth=["1908", "1908-05-23"], dateOfDeath=["1942", "1943"], sameAs=links))
    record = gnd.record(ARENDT)
    assert (record.birth, record.death, record.hls) == ("1908-05-23", "", "012274")
    assert record.values("wikidata") == ["Q60025", "Q123368"]


def test_a_merged_number_gives_its_successor(service):
    service(("", 301, {"Location": "/gnd/111508401?format=json"}), member("111508401"))
    assert gnd.record("1090750048").gnd == "111508401"


def test_a_number_that_lobid_does_not_know_has_no_record(service):
    service((f"Not found: {ARENDT}", 404))
    assert gnd.record(ARENDT) is None


def test_an_unreachable_lobid_is_not_an_unknown_number(refusing):
    with pytest.raises(LookupFailed):
        gnd.record("116473207")


def test_wikidata_search_sends_both_languages_and_survives_missing_fields(service):
    server = service(
        {"search": [{"id": "Q60025", "match": {"text": "Ada Muster"}}], "search-continue": 1, "warnings": {}}
    )
    result = wikidata.search("Ada Muster", "DE")
    assert result["results"] == [{"id": "Q60025", "label": "Ada Muster"}]
    assert "more" in result["note"]
    assert (asked(server.seen[0])["language"], asked(server.seen[0])["uselang"]) == ("de", "de")


def test_an_error_about_the_request_does_not_fall_back(service):
    service({"error": {"code": "badvalue", "info": "Unrecognized value for language."}})
    with pytest.raises(LookupFailed, match="Unrecognized value"):
        wikidata.search("Hannah Arendt", "zz")


def test_an_error_about_the_service_falls_back(service, saved):
    service({"error": {"code": "maxlag", "info": "Lagged."}})
    assert wikidata.search("Hannah Arendt")["fixture"]
    assert saved() == []


def test_a_wikipedia_snippet_is_plain_text(service):
    service(
        {
            "query": {
                "search": [{"title": "A", "snippet": '<span class="searchmatch">Q</span>&amp;A on &lt;b&gt;'}]
            }
        }
    )
    assert wikipedia.search("Q")["results"] == [{"title": "A", "snippet": "Q&A on <b>"}]


def test_the_links_query_runs_on_a_real_engine_and_agrees_with_the_offline_answer(service):
    import pyoxigraph

    from workshop import settings

    store = pyoxigraph.Store()
    store.load(path=settings.bundled("fixtures") / "offline/graph.ttl")
    numbers = [record.gnd for record in offline.item_records() if record.gnd and record.life]
    expected = wikidata.linked_ids_of(numbers)
    as_json = pyoxigraph.QueryResultsFormat.JSON
    server = service(
        lambda exchange: exchange.reply(store.query(asked(exchange)["query"]).serialize(format=as_json))
    )
    assert wikidata.linked_ids_of(numbers) == expected
    assert len(server.seen) == 6
    assert wikidata.linked_ids("116473207")["outcome"] == "nothing_found"


def test_a_failed_batch_does_not_look_like_numbers_without_links(service):
    service(("", 500))
    assert wikidata.linked_ids_of([ARENDT])[ARENDT]["wikidata"] == "Q60025"
    with pytest.raises(LookupFailed):
        wikidata.linked_ids_of([ARENDT, "116473207"])


def test_two_items_with_one_number_stay_apart(service):
    service(
        table(
            {"gnd": ARENDT, "item": ENTITY + "Q60025"},
            {"gnd": ARENDT, "item": ENTITY + "Q123368", "hls": "012274"},
        )
    )
    result = wikidata.linked_ids(ARENDT)
    assert {row["wikidata"]: row.get("hls") for row in result["results"]} == {
        "Q60025": None,
        "Q123368": "012274",
    }
    assert "Several" in result["note"]
    assert wikidata.linked_ids_of([ARENDT]) == {}


def test_several_values_are_all_shown_and_none_is_picked(service):
    item = {
        "gnd": SCHWARZENBACH,
        "item": ENTITY + "Q123368",
        "death": "http://www.wikidata.org/.well-known/genid/0a",
    }
    service(
        table(
            item | {"viaf": "11", "birth": "1908-05-23T00:00:00Z"},
            item | {"viaf": "22", "birth": "1908-01-01T00:00:00Z"},
        )
    )
    single = {"gnd": SCHWARZENBACH, "wikidata": "Q123368", "birth": "1908"}
    assert wikidata.linked_ids(SCHWARZENBACH)["results"] == [single | {"viaf": "11; 22"}]
    assert wikidata.linked_ids_of([SCHWARZENBACH]) == {SCHWARZENBACH: single}


@pytest.mark.parametrize("endpoint", sparql.ENDPOINTS)
def test_each_endpoint_gets_what_it_lacks_and_the_query_is_shown_as_sent(endpoint, service):
    server = service(table({"xLabel": "Hannah Arendt"}))
    result = sparql.query(LABELLED, endpoint)
    sent = asked(server.seen[0])["query"]
    assert result["query"] == sent == sparql.query(LABELLED, endpoint)["query"]
    assert ("SERVICE" in sent, sent.count("PREFIX wdt:")) == (
        (True, 0) if endpoint == "wikidata" else (False, 1)
    )
    assert server.seen[0].path.startswith(f"/{endpoint}?")


@pytest.mark.parametrize(
    "refusal",
    [{"errorType": "federation_error", "message": "No."}, {"message": "Prefix wdt was not registered"}],
)
def test_wikidatas_next_engine_gets_plain_patterns_from_then_on(refusal, service):
    server = service((refusal, 400), table({"xLabel": "Hannah Arendt"}))
    result = sparql.query(LABELLED)
    sparql.query(LABELLED.replace('"de"', '"fr"'))
    assert ["SERVICE" in asked(request)["query"] for request in server.seen] == [True, False, False]
    assert (result["fixture"], result["query"]) == (False, asked(server.seen[1])["query"])


def test_a_long_query_travels_as_a_form(service):
    server = service(table())
    assert sparql.query(f'SELECT ?x {{ ?x ?p "{"ä" * 900}" }}')["outcome"] == "nothing_found"
    assert server.seen[0].command == "POST"


@pytest.mark.parametrize("truth", [True, False])
def test_a_live_ask_is_an_answer_either_way(truth, service):
    service({"head": {}, "boolean": truth})
    assert sparql.query("ASK { ?s ?p ?o }")["results"] == [{"answer": truth}]


def test_typed_literals_and_raw_control_characters_are_read(service):
    service('{"results": {"bindings": [{"x": {"type": "typed-literal", "value": "a\tb"}}]}}')
    assert sparql.query("SELECT ?x { ?s ?p ?x }", "bnf")["results"] == [{"x": "a\tb"}]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (
            (
                "SPARQL-QUERY: queryStr=PREFIX\norg.MalformedQueryException: Bad aggregate\n\tat x",
                400,
            ),
            "query: Bad aggregate$",
        ),
        (
            ("SPARQL-QUERY: queryStr=SELECT\njava.util.concurrent.TimeoutException\n\tat x", 500),
            "ran out of time",
        ),
        (
            '{"results": {"bindings": [{SPARQL-QUERY: queryStr=x\njava.util.concurrent.TimeoutException',
            "ran out of time",
        ),
        (({"status": "ERROR", "exception": "Operation timed out."}, 429), "ran out of time"),
        (({"errorType": "backend_timeout", "message": "Exceeded"}, 504), "ran out of time"),
        (({"status": "ERROR", "exception": "Not supported: X"}, 400), "Not supported: X"),
        (({"status": "ERROR", "exception": "Tried to allocate 9 GB"}, 500), "Tried to allocate"),
        (("Virtuoso 37000 Error SP030: syntax\n\nSPARQL query: SELECT", 500), "SP030: syntax$"),
        (("<html>Bad request</html>", 400), "HTTP 400"),
    ],
)
def test_a_rejected_query_is_an_error_with_no_retry_and_no_fallback(reply, cause, service, saved):
    server = service(reply, table())
    with pytest.raises(LookupFailed, match=cause):
        sparql.query(LABELLED)
    assert (len(server.seen), saved()) == (1, [])
    assert sparql.query(LABELLED)["fixture"] is False


@pytest.mark.parametrize(
    "reply", ["", (table({"x": "1"}), 206), (table({"x": "1"}), 200, {"X-SQL-State": "S1TAT"})]
)
def test_an_abandoned_query_is_not_a_result(reply, service):
    service(reply)
    with pytest.raises(LookupFailed):
        sparql.query("SELECT ?x { ?s ?p ?x }", "bnf")


def test_every_published_reply_is_read_or_reported(service, shared):
    calls = {
        "lobid-gnd/suggest": gnd.search,
        "wikidata-api/search": wikidata.search,
        "wikidata-api/error": wikidata.search,
        "wikipedia/": wikipedia.search,
    } | dict.fromkeys(
        ["wikidata-sparql/", "qlever/", "lindas/"],
        lambda word: sparql.query(f'SELECT * {{ ?s ?p "{word}" }}', "lindas"),
    )
    for start, call in calls.items():
        for path in (shared / "wire").glob(f"{start}*.json"):
            service(path.read_bytes())
            if "error" in path.name:
                with pytest.raises(LookupFailed):
                    call("Muster")
            else:
                assert call("Muster")["outcome"] == ("nothing_found" if "empty" in path.name else "found")


def test_a_published_full_record_is_read(service, shared):
    service(json.loads((shared / "wire/lobid-gnd/record_116473207.json").read_bytes()))
    record = gnd.record("116473207")
    assert record.label == "Gebauer, Johann Justinus | 1710–1772 | Drucker; Verleger; Buchdrucker"
    assert (record.type, record.wikidata, len(record.variants)) == ("Person", "Q1695051", 14)
