import pyoxigraph
import pytest
from rdflib import Graph

from tests.guard import second_parser
from workshop.errors import ToolError
from workshop.guard import WIKIDATA_PREFIXES, prepare, validate_sparql

# Made-up items: one with every label, one in English only, one in mul only, one with none.
TURTLE = (
    "".join(f"@prefix {name}: <{WIKIDATA_PREFIXES[name]}> ." for name in ("wd", "wdt", "rdfs", "schema"))
    + """
wd:Q1 wdt:P1 1 ; wdt:P2 wd:Q2 ; rdfs:label "Zeder"@de, "cedar"@en, "Cedrus"@mul, "Zedere"@de-ch ;
    schema:description "Baum"@de, "tree"@en .
wd:Q2 wdt:P1 2 ; wdt:P2 <urn:other> ; rdfs:label "birch"@en, "bouleau"@fr ; schema:description "pale"@en .
wd:Q3 wdt:P1 3 ; wdt:P2 wd:Q2 ; rdfs:label "Acer"@mul .
wd:Q4 wdt:P1 4 .
"""
)


def service(languages="de,en"):
    return f'SERVICE wikibase:label {{ bd:serviceParam wikibase:language "{languages}" . }}'


def sent(query):
    return prepare(validate_sparql(query.replace("LABELS", service())))


@pytest.fixture(scope="module")
def rows():
    """A query's rows as texts such as "Zeder|-", once rdflib and pyoxigraph agree on them."""
    graph, store = Graph().parse(data=TURTLE, format="turtle"), pyoxigraph.Store()
    store.load(TURTLE, pyoxigraph.RdfFormat.TURTLE)

    def rows(query):
        first = [
            "|".join(getattr(term, "value", "-") for term in row)
            for row in second_parser.run(sent(query), store)
        ]
        second = ["|".join("-" if term is None else term for term in row) for row in graph.query(sent(query))]
        if "ORDER BY" not in query:
            first, second = sorted(first), sorted(second)
        assert first == second
        return first

    return rows


def test_only_the_missing_prefixes_are_added():
    query = "PREFIX wd: <urn:mine:> ASK { wd:Q1 wdt:P1 'rdfs:label', <urn:skos:x> ; wdt:P2 ?o } # p:P1"
    assert prepare(query) == f"PREFIX wdt: <{WIKIDATA_PREFIXES['wdt']}>\n{query}"
    assert prepare(prepare(query)) == prepare(query)
    assert prepare(query, known_prefixes=WIKIDATA_PREFIXES) == query


def test_of_two_declarations_only_the_last_is_sent():
    assert (
        prepare("PREFIX x: <urn:a> prefix x: <urn:b> ASK { x: x: x: }")
        == " prefix x: <urn:b> ASK { x: x: x: }"
    )


def test_an_endpoint_with_the_label_service_gets_the_query_as_it_is():
    query = f"SELECT ?xAltLabel {{ ?x ?p ?o . hint:Prior hint:rangeSafe true . {service()} }}"
    assert prepare(query, known_prefixes=WIKIDATA_PREFIXES, label_service=True) == query


@pytest.mark.parametrize(
    ("languages", "labels"),
    [
        ("de,en", "Zeder birch Acer Q4"),
        ("en, DE", "cedar birch Acer Q4"),
        ("mul,fr", "Cedrus bouleau Acer Q4"),
        ("de-CH,de,de", "Zedere Q2 Acer Q4"),
        ("[AUTO_LANGUAGE],fr", "Cedrus bouleau Acer Q4"),
        ("[AUTO_LANGUAGE]", "cedar birch Acer Q4"),
        ('fr", "de', "Zeder bouleau Acer Q4"),
        (r"x\") } ,en", "cedar birch Acer Q4"),
    ],
)
def test_labels_follow_the_language_order_then_mul_then_the_q_id(rows, languages, labels):
    assert rows(f"SELECT ?xLabel {{ ?x wdt:P1 ?n {service(languages)} }} ORDER BY ?n") == labels.split()


def test_a_missing_description_stays_empty_and_a_value_is_its_own_label(rows):
    query = "SELECT ?nLabel $xDescription { ?x wdt:P1 ?n LABELS }"
    assert rows(query) == ["1|Baum", "2|pale", "3|-", "4|-"]


def test_a_row_without_the_item_gets_no_label_and_is_not_multiplied(rows):
    query = "SELECT ?n ?yLabel ?noneLabel { ?x wdt:P1 ?n OPTIONAL { ?x wdt:P2 ?y } LABELS }"
    assert rows(query) == ["1|birch|-", "2|urn:other|-", "3|birch|-", "4|-|-"]


@pytest.mark.parametrize(
    "where",
    [
        "LABELS . ?x wdt:P1 3",
        "?x wdt:P1 ?n LABELS ?x wdt:P1 3",
        "?x wdt:P1 ?n ; LABELS LABELS . ?x wdt:P1 3 # note\n",
        "?x wdt:P1 3 OPTIONAL { LABELS }",
        "{ ?x wdt:P1 3 LABELS } UNION { ?x wdt:P1 9 LABELS }",
        "LABELS BIND(wd:Q3 AS ?x)",
    ],
)
def test_the_service_may_stand_anywhere_in_its_query(rows, where):
    assert rows(f"SELECT ?xLabel {{{where}}}") == ["Acer"]


def test_labels_can_be_grouped_sorted_joined_and_filtered(rows):
    where = "{ ?x wdt:P2 ?y LABELS }"
    counted = f"SELECT ?yLabel (COUNT(*) AS ?n) {where} GROUP BY ?yLabel ORDER BY DESC(?n)"
    assert rows(counted) == ["birch|2", "urn:other|1"]
    assert rows("SELECT ?n { ?x wdt:P1 ?n LABELS } ORDER BY LCASE(?xLabel) LIMIT 3") == ["3", "2", "4"]
    assert rows(
        f"SELECT (GROUP_CONCAT(DISTINCT ?yLabel) AS ?all) {where} GROUP BY ?x HAVING(?x = wd:Q1)"
    ) == ["birch"]
    assert rows("SELECT ?n { ?x wdt:P1 ?n FILTER CONTAINS(?xLabel, 'er') LABELS }") == ["1", "3"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?xLabel { { SELECT ?x { ?x wdt:P1 ?n } ORDER BY ?n LIMIT 2 } LABELS }",
        "SELECT ?xLabel { { SELECT ?xLabel { ?x wdt:P1 ?n LABELS } ORDER BY ?n LIMIT 2 } }",
        "SELECT ?xLabel { SELECT ?x ?xLabel { ?x wdt:P1 ?n FILTER(?n < 3) LABELS } }",
        "SELECT ?xLabel { { SELECT ?x ?xLabel { ?x wdt:P1 ?n FILTER(?n < 3) } } LABELS }",
        "SELECT ?xLabel { SELECT * { ?x wdt:P1 ?n FILTER(?n < 3) LABELS } }",
        "SELECT ?xLabel { LABELS } VALUES ?x { wd:Q1 wd:Q2 }",
    ],
)
def test_labels_work_with_subqueries_and_a_final_values(rows, query):
    assert rows(query) == ["Zeder", "birch"]


@pytest.mark.parametrize(
    ("query", "order"),
    [
        ("SELECT DISTINCT ?xLabel { ?x wdt:P1 ?n LABELS } ORDER BY?xLabel", "Acer Q4 Zeder birch"),
        ("SELECT ?n { SELECT ?n ?xLabel { ?x wdt:P1 ?n LABELS } } ORDER BY DESC(?xLabel)", "2 1 4 3"),
        ("SELECT ?n { ?x wdt:P1 ?n LABELS } ORDER BY LANG(?xLabel)", "4 1 2 3"),
        ("SELECT ?n { ?x wdt:P1 ?n OPTIONAL { ?x wdt:P2 ?y } LABELS } ORDER BY UCASE(?yLabel) ?n", "4 1 3 2"),
        (
            "SELECT ?yLabel { ?x wdt:P1 ?n OPTIONAL { ?x wdt:P2 ?y } LABELS } "
            "GROUP BY ?yLabel ORDER BY DESC(COUNT(*)) ?yLabel",
            "birch - urn:other",
        ),
    ],
)
def test_labels_sort_by_their_text_whatever_their_language(rows, query, order):
    assert rows(query) == order.split()


def test_each_subquery_keeps_its_own_languages(rows):
    inner = f"SELECT ?x ?xLabel {{ ?x wdt:P1 1 {service('en')} }}"
    assert rows(f"SELECT ?xLabel ?xDescription {{ {{ {inner} }} LABELS }}") == ["cedar|Baum"]


@pytest.mark.parametrize("ending", ["", "ORDER BY ?xLabel"])
def test_select_star_shows_no_variable_of_ours(ending):
    results = second_parser.run(sent(f"SELECT* {{ ?x wdt:P1 ?n MINUS {{ ?x wdt:P2 ?y }} LABELS }} {ending}"))
    assert sorted(variable.value for variable in results.variables) == ["n", "x"]


def test_the_querys_own_variables_and_prefixes_are_respected(rows):
    assert rows("SELECT ?xLabel { ?x wdt:P1 2 ; rdfs:label ?xLabel LABELS }") == ["birch", "bouleau"]
    assert rows("SELECT (STR(?n) AS ?xLabel) { ?x wdt:P1 2, ?n LABELS }") == ["2"]
    assert rows("SELECT ?x_key ?xLabel { ?x wdt:P1 2, ?x_key, ?xLabel_en LABELS }") == ["2|birch"]
    assert rows("PREFIX rdfs: <urn:x> SELECT ?xLabel { ?x wdt:P1 2 LABELS }") == ["birch"]
    assert rows("SELECT ?xLabel { ?x wdt:P1 ?n FILTER NOT EXISTS { ?x rdfs:label ?xLabel } LABELS }") == [
        "Q4"
    ]


def test_hints_for_wikidatas_old_engine_are_left_out(rows):
    first, last = 'hint:Query hint:optimizer "None"', "hint:Prior hint:rangeSafe true ; hint:runFirst true"
    assert rows(f"SELECT ?n {{ {first} . ?x wdt:P1 ?n . {last} FILTER(?n > 3) }}") == ["4"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT ?xAltLabel { ?x ?p ?o LABELS }", "skos:altLabel"),
        (f"SELECT ?name {{ ?x ?p ?o {service()[:-1]} ?x rdfs:label ?name }} }}", "OPTIONAL { ?x rdfs:label"),
        ("SELECT ?xLabel { ?x ?p ?o SERVICE wikibase:label {} }", "wikibase:language"),
        (f"SELECT ?xLabel {{ ?x ?p ?o {service()[:-1]} LABELS }} }}", "one form that works here"),
        (f"SELECT ?xLabel {{ ?x ?p ?o LABELS {service('fr')} }}", "one list of languages"),
        (
            f"SELECT ?xLabel {{ ?x ?p ?o {service(','.join(f'x-{n}' for n in range(300)))} }}",
            "fewer languages",
        ),
    ],
    ids=["aliases", "by hand", "no language", "nested", "two lists", "too many"],
)
def test_other_forms_of_the_service_get_a_clear_error(query, said):
    with pytest.raises(ToolError, match="This endpoint has no label service") as caught:
        sent(query)
    assert said in str(caught.value)
