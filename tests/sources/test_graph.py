import pytest

from tests.servers import serving
from workshop.errors import ToolError
from workshop.sources import sparql
from workshop.sources.sparql import graph

LABELS = 'SERVICE wikibase:label { bd:serviceParam wikibase:language "de,en" }'


def rows(query, endpoint="wikidata"):
    return sparql.query(query, endpoint)["results"]


@pytest.mark.parametrize("endpoint", ["wikidata", "qlever"])
def test_the_chain_from_gnd_to_hls_works_with_the_label_service(endpoint):
    query = f'SELECT ?itemLabel ?hls {{ ?item wdt:P227 "118997718"; wdt:P902 ?hls {LABELS} }}'
    result = sparql.query(query, endpoint)
    assert result["results"] == [{"itemLabel": "Annemarie Schwarzenbach", "hls": "012274"}]
    assert result["fixture"]
    assert "SERVICE" not in result["query"]


def test_goethes_novels_are_literary_works_with_a_form():
    found = rows("SELECT ?work { ?work wdt:P50 wd:Q5879; wdt:P31 wd:Q7725634; wdt:P7937 wd:Q8261 }")
    assert {row["work"].rpartition("/")[2] for row in found} == {"Q151883", "Q1194031", "Q951198", "Q478344"}
    assert rows("SELECT ?work { ?work wdt:P31 wd:Q8261 }") == []


def test_a_day_that_is_not_known_is_not_stated():
    query = "SELECT ?born (YEAR(?born) AS ?year) {{ wd:{} wdt:P569 ?born }}"
    assert rows(query.format("Q60025")) == [{"born": "1906", "year": "1906"}]
    assert rows(query.format("Q123368")) == [{"born": "1908-05-23T00:00:00Z", "year": "1908"}]


@pytest.mark.parametrize("written", ['"{}"^^xsd:dateTime', '"{}"^^xsd:date', '"{}T00:00:00Z"^^xsd:dateTime'])
def test_dates_compare_however_they_are_written(written):
    start, end = written.format("1908-05-22"), written.format("1908-05-24")
    found = rows(
        f"SELECT ?hls {{ ?person wdt:P569 ?born; wdt:P902 ?hls FILTER(?born > {start} && ?born < {end}) }}"
    )
    assert found == [{"hls": "012274"}]


def test_a_statement_in_the_extract_is_confirmed():
    assert rows('ASK { wd:Q60025 wdt:P227 "11850391X" }') == [{"answer": True}]


@pytest.mark.parametrize(
    "query",
    [
        "ASK { wd:Q60025 wdt:P214 ?viaf }",
        "ASK { FILTER NOT EXISTS { wd:Q60025 wdt:P214 ?viaf } }",
        "SELECT (COUNT(*) AS ?works) { ?work wdt:P50 wd:Q60025 }",
        "SELECT (COUNT(*) AS ?works) (AVG(?n) AS ?mean) (MAX(?n) AS ?most) { wd:Q60025 wdt:P771 ?n }",
        "SELECT ?has { BIND(EXISTS { wd:Q60025 wdt:P214 ?viaf } AS ?has) }",
        "SELECT ?viaf { OPTIONAL { wd:Q60025 wdt:P214 ?viaf } }",
        'SELECT ?item { ?item wdt:P227 "1190671301" }',
    ],
)
def test_what_the_extract_lacks_is_not_a_fact(query):
    result = sparql.query(query)
    assert (result["results"], result["outcome"]) == ([], "not_in_offline_data")


def test_a_count_says_that_it_counted_an_extract():
    assert "extract" in sparql.query("SELECT (COUNT(*) AS ?people) { ?person wdt:P31 wd:Q5 }")["note"]


def test_a_capped_result_says_so():
    result = sparql.query("SELECT ?person { ?person wdt:P31 wd:Q5 }")
    assert len(result["results"]) == 50
    assert "may be more" in result["note"]


def test_the_graph_does_not_answer_for_other_datasets():
    assert sparql.query("SELECT * { ?s ?p ?o }", "lindas")["outcome"] == "not_in_offline_data"


def test_an_unknown_endpoint_is_refused():
    with pytest.raises(ToolError, match="wikidata, qlever, lindas, stw, bnf"):
        sparql.query("ASK {}", "dbpedia")


def test_a_query_opens_no_file_and_no_connection(tmp_path):
    private = tmp_path / "private.ttl"
    private.write_text('<urn:a> <urn:b> "private" .', "utf-8")
    with serving(lambda exchange: exchange.reply("")) as server:
        for query in (
            f"SELECT * FROM <{private.as_uri()}> {{ ?s ?p ?o }}",
            f"SELECT * FROM NAMED <{server.url}> {{ GRAPH ?g {{ ?s ?p ?o }} }}",
            f"SELECT * {{ SERVICE <{server.url}> {{ ?s ?p ?o }} }}",
            f"ASK {{ FILTER EXISTS {{ SERVICE <{server.url}> {{ ?s ?p ?o }} }} }}",
        ):
            with pytest.raises(ToolError, match="reads no other"):
                graph.ask(query)
    assert server.seen == []


@pytest.mark.parametrize(
    "query",
    [
        "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }",
        f'ASK {{ FILTER REGEX("{"a" * 60}!", "(a+)+$") }}',
    ],
    ids=["join", "regular expression"],
)
def test_an_endless_query_is_stopped_and_the_next_one_runs(query, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ToolError, match="time limit"):
        patch.setattr(graph, "SECONDS", 0.2)
        sparql.query(query)
    assert rows("ASK { wd:Q60025 wdt:P31 wd:Q5 }") == [{"answer": True}]
