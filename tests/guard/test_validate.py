import subprocess
import sys

import pytest
from rdflib import Graph
from rdflib.plugins.sparql import parser
from rdflib.plugins.sparql.algebra import translateQuery

from workshop.errors import ToolError
from workshop.guard import MAX_CHARACTERS, MAX_DEPTH, parse_sparql, syntax, validate_sparql

ALL = "SELECT * WHERE { ?s ?p ?o }"
LABELS = '{ bd:serviceParam wikibase:language "de,en" }'
OTHER = "<http://example.org/sparql>"


def refusal(query):
    with pytest.raises(ToolError) as caught:
        validate_sparql(query)
    return str(caught.value)


@pytest.mark.parametrize(
    "query",
    [
        "ASK { ?s ?p ?o }",
        "ask { ?s ?p ?o } LIMIT 1000",
        f"{ALL} LIMIT 50",
        f"{ALL} LIMIT 0",
        f"{ALL} limit 007",
        f"{ALL} LIMIT 10 OFFSET 5",
        f"{ALL} OFFSET 500 LIMIT 10",
        f"{ALL} LIMIT 10 # LIMIT 1000",
        f"  # note\r\n{ALL}\r\nLIMIT 5\r\n",
        "SELECT * { { SELECT * { ?s ?p ?o } LIMIT 900 } } LIMIT 5",
    ],
)
def test_ask_and_a_select_within_the_limit_come_back_unchanged(query):
    assert validate_sparql(query) == query


@pytest.mark.parametrize(
    "query",
    [
        ALL,
        f"{ALL} # LIMIT 5",
        f"{ALL} ORDER BY ?limit OFFSET 5",
        'SELECT * { ?s ?p "LIMIT 5" }',
        "SELECT * { { SELECT * { ?s ?p ?o } LIMIT 5 } }",
        "SELECT * { VALUES ?s { 1 } }",
    ],
)
def test_a_missing_limit_is_added_on_a_new_line(query):
    assert validate_sparql(query) == validate_sparql(query + "\n ") == query + "\nLIMIT 50"


def test_the_limit_goes_before_a_final_values():
    assert validate_sparql(f"{ALL} # all\nVALUES ?s {{ 1 }}") == f"{ALL} # all\nLIMIT 50\nVALUES ?s {{ 1 }}"


@pytest.mark.parametrize("rows", ["51", "0000100", "9" * 5000], ids=len)
@pytest.mark.parametrize(
    "ending", ["LIMIT %s", "limit%s OFFSET 700", "LIMIT %s VALUES ?s { 99 }", "LIMIT # 5\n%s # LIMIT 5"]
)
def test_a_larger_limit_is_capped_wherever_it_stands(ending, rows):
    assert validate_sparql(f"{ALL} {ending % rows}") == f"{ALL} {ending % 50}"


@pytest.mark.parametrize(
    "query",
    [
        f"ASK {{ ?s ?p ?o SERVICE wikibase:label {LABELS} }}",
        f"PREFIX wikibase: <http://wikiba.se/ontology#> ASK {{ SERVICE wikibase:label {LABELS} }}",
        f"PREFIX w: <http://wikiba.se/ontology#> ASK {{ service silent w:label {LABELS} }}",
        f"ASK {{ SERVICE <http://wikiba.se/ontology#label> {LABELS} }}",
    ],
)
def test_the_label_service_is_allowed(query):
    assert validate_sparql(query) == query


@pytest.mark.parametrize(
    "pattern",
    [
        "?s dct:created ?delete",
        '?s <http://example.org/Move#drop> "INSERT DATA { } ; SERVICE <x> { } bif:exec()"',
        "?service schema:service '''\nSERVICE ?x { }'''@add # DROP ALL\n",
    ],
)
def test_keywords_in_names_strings_and_comments_are_only_text(pattern):
    assert validate_sparql(f"ASK {{ {pattern} }}") == f"ASK {{ {pattern} }}"


@pytest.mark.parametrize(
    "pattern",
    [
        "?s wdt:P279 * ?o",
        '?s ?p "1" ^^ xsd:integer, "Haus" @de',
        "?s wdt:P31?o",
        r"""?s ?p "l\'a", 'l\"a'""",
        "?s ?p -1.5",
        r'?s ?p "1933\u20131945"',
        " . ".join(["?s ?p ?o"] * 200),
        "FILTER(?a<?b && ?a <= -1 && ?a<+1 || ?c>?d)",
    ],
    ids=lambda pattern: pattern[:30],
)
def test_valid_queries_that_plain_rdflib_stumbles_on_pass(pattern):
    assert validate_sparql(f"ASK {{ {pattern} }}") == f"ASK {{ {pattern} }}"


def test_the_parse_tree_keeps_the_meaning():
    query = r"""PREFIX a: <urn:a:> PREFIX b: <urn:a:> BASE <http://example.org/x/>
        SELECT * { VALUES ?v { -1.5 "1933\u20131945" 'l\'a"\\u' '''a
        b''' a:x\.y b:z <../y#> } }"""
    values = [str(row.v) for row in Graph().query(translateQuery(parse_sparql(query)))]
    assert values == [
        "-1.5",
        "1933–1945",
        "l'a\"\\u",
        "a\n        b",
        "urn:a:x.y",
        "urn:a:z",
        "http://example.org/y#",
    ]


@pytest.mark.parametrize(
    "query",
    [
        "INSERT DATA { <a> <b> <c> }",
        "PREFIX x: <urn:x> delete where { ?s ?p ?o }",
        "WITH <g> DELETE { ?s ?p ?o } WHERE { ?s ?p ?o }",
        "# SELECT\nCLEAR ALL",
        f"{ALL} LIMIT 5 ; DROP ALL",
        "ASK {};LOAD <urn:x>",
        r"\u0044ROP ALL",
        "CONSTRUCT WHERE { ?s ?p ?o }",
        "DESCRIBE <urn:x>",
    ],
)
def test_updates_construct_and_describe_are_refused(query):
    assert refusal(query) == "Only SELECT or ASK queries are allowed."


@pytest.mark.parametrize(
    "query",
    [
        f"ASK {{ SERVICE {OTHER} {{}} }}",
        f"ASK {{?s ?p 1.sErViCe#\nSILENT{OTHER}{{}}}}",
        "ASK { SERVICE ?endpoint {} }",
        "ASK { SERVICE wikibase:mwapi {} }",
        "ASK { SERVICE wikibase:labels {} }",
        "PREFIX wikibase: <http://example.org/> ASK { SERVICE wikibase:label {} }",
        "PREFIX w: <http://wikiba.se/ontology#> PREFIX w: <urn:x> ASK { SERVICE w:label {} }",
        "BASE <http://example.org/> PREFIX wikibase: <ontology#> ASK { SERVICE wikibase:label {} }",
        rf"ASK {{ \u0053ERVICE {OTHER} {{}} }}",
        rf"ASK {{ SERV\U00000049CE {OTHER} {{}} }}",
        f"ASK {{ # note\r SERVICE {OTHER} {{}}\n}}",
        f"ASK {{ SERVICE wikibase:label {{ SERVICE {OTHER} {{}} }} }}",
        f"ASK {{ FILTER NOT EXISTS {{ {{ SELECT * {{ SERVICE {OTHER} {{}} }} }} }} }}",
        f"SELECT (EXISTS {{ SERVICE {OTHER} {{}} }} AS ?x) {{}}",
        f"{ALL} ORDER BY EXISTS {{ SERVICE {OTHER} {{}} }}",
    ],
)
def test_any_other_service_is_refused(query):
    assert refusal(query).startswith("SERVICE is only allowed for wikibase:label")


@pytest.mark.parametrize(
    "query",
    [
        rf"ASK {{ # \u000A SERVICE {OTHER} {{}}" + "\n}",
        rf"ASK {{ # \u000A1234 ?p ?o SERVICE {OTHER} {{}}" + "\n}",
        r'ASK { ?s ?p "\uD800" }',
        rf"ASK {{ # \u0000000A SERVICE {OTHER} {{}}" + "\n}",
        rf"ASK {{ # \U0000000D SERVICE {OTHER} {{}}" + "\n}",
        rf"ASK {{ # \uuu000a SERVICE {OTHER} {{}}" + "\n}",
        rf'ASK {{ ?s ?p "\u0022 SERVICE {OTHER} {{}} ?s ?p \u0022" }}',
        rf'ASK {{ ?s ?p "\u005C", " SERVICE {OTHER} {{}} #"' + "\n}",
        rf"ASK {{ \u005Cu0053ERVICE {OTHER} {{}} }}",
        "PREFIX : <http://example.org/> PREFIX SERVICE: <urn:x> ASK { SERVICE:sparql {} }",
        "ASK { FILTER(?a <?b)SERVICE?c#>)\n{} }",
        f"{ALL} # \x00",
        'ASK { ?s ?p "\ud800" }',
        r'ASK { ?s ?p "\UFFFFFFFF" }',
    ],
    ids=ascii,
)
def test_text_that_engines_read_differently_is_refused(query):
    assert refusal(query).startswith("The query does not parse as SPARQL: at line 1")


def test_harmless_differences_are_written_out():
    assert validate_sparql(f"{ALL} # note\rLIMIT 900") == f"{ALL} # note\nLIMIT 50"
    assert validate_sparql(r'ASK { ?\u0078 <urn:\u0078#> "Z\u00FCrich\u0027s" }') == (
        r'ASK { ?x <urn:x#> "Z\u00FCrich\u0027s" }'
    )


@pytest.mark.parametrize(
    ("prologue", "function"),
    [
        ("", "bif:exec"),
        ("", "sql:anything"),
        ("", "<bif:exec>"),
        ("", "<SQL:anything>"),
        ("", r"<\u0062if:exec>"),
        ("", "bif:contains_more"),
        ("", "<http://www.openlinksw.com/schemas/bif#exec>"),
        ("PREFIX x: <bif:>", "x:exec"),
        ("PREFIX x: <bi>", "x:f:exec"),
        ("PREFIX bif: <http://example.org/>", "bif:exec"),
        ("PREFIX bif: <sql:>", "bif:contains"),
        ("BASE <bif:>", "<exec>"),
        ("BASE <sql:> PREFIX x: <>", "x:anything"),
        ("BASE <http://www.openlinksw.com/schemas/>", "<sql#anything>"),
    ],
)
def test_virtuoso_functions_are_refused_under_any_name(prologue, function):
    assert "not allowed, except bif:contains" in refusal(f"{prologue} SELECT ({function}(1) AS ?x) {{}}")


@pytest.mark.parametrize(
    "pattern", ["?o bif:contains 'x'", "FILTER(<bif:contains>(?o, 'x'))", "?o b:contains 'x'"]
)
def test_virtuoso_text_search_is_allowed(pattern):
    query = f"PREFIX b: <bif:> ASK {{ ?s ?p ?o . {pattern} }}"
    assert validate_sparql(query) == query


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("", "line 1, column 1, expected PREFIX, SELECT or ASK, but the query ends"),
        ("SELECT ?a, ?b {}", "column 10, expected `{`, `(`, a ?variable, FROM or WHERE after `SELECT ?a`"),
        ("SELECT * {\n  ?s ?p ?o\n  ?s ?q ?r\n}", "line 3, column 3, expected `.`"),
        ("SELECT * { ?s ?p ?o", "line 1, column 20, expected `.`, `;`, `,`, `{`, `}`"),
        ("SELECT * { ?s ?p ?o FILTER(?o = ) }", "expected an expression after `(?o =`, but found `)`"),
        ("SELECT * { ?s ?p ?o FILTER(?o wd:Q5) }", "expected `)` or an operator"),
        (f"{ALL} LIMIT ten", "expected a number"),
        (f"{ALL} LIMIT 5 LIMIT 900", "expected OFFSET or VALUES"),
        (f"{ALL} LIMIT 900 ORDER BY ?s", "column 39, expected OFFSET or VALUES"),
        ('SELECT * { ?s ?p "Arendt }', "This string is not closed"),
        ("SELECT * { ?s ?p “Arendt” }", "Use straight quotes"),
        ("SELECT * { ?s P227 ?o }", "a property as wdt:P"),
        ("SELECT COUNT(?s) { ?s ?p ?o }", "(COUNT(?x) AS ?count)"),
        (f"```sparql\n{ALL}\n```", "without a code fence"),
        ("SELECT\u00a0* {}", "found `U+00A0*`"),
        ("PREFIX wd <urn:x> ASK {}", "expected a declaration such as PREFIX schema:"),
        ("ASK {\r\n?s gndo:gndIdentifier ?o }", "line 2, column 4, the prefix gndo: is not declared"),
    ],
)
def test_a_syntax_error_says_where_and_what_was_expected(query, said):
    assert refusal(query).startswith("The query does not parse as SPARQL: at line")
    assert said in refusal(query)


def test_a_whole_string_in_the_wrong_place_is_not_called_unclosed():
    assert refusal('ASK { ?s "Hannah Arendt" ?o }').endswith('but found `"Hannah Arendt"`.')


@pytest.mark.parametrize("query", [None, 5, b"ASK {}", ["ASK {}"]])
def test_what_is_not_text_is_refused(query):
    assert "must be text" in refusal(query)


def nested(opening, closing, depth):
    return f"ASK {{ FILTER({opening * (depth - 2)}1{closing * (depth - 2)}) }}"


def test_a_query_past_the_size_or_depth_is_refused_without_parsing(monkeypatch):
    monkeypatch.delattr(syntax, "parse")
    assert "at most 20,000 are allowed" in refusal("ASK {}".ljust(MAX_CHARACTERS + 1))
    assert "at most 5,000 words" in refusal("ASK { VALUES ?n { " + "1 " * 5000 + "} }")
    assert "at most 16 brackets" in refusal(nested("(", ")", MAX_DEPTH + 1))


@pytest.mark.parametrize(
    "query",
    [
        "ASK {}".ljust(MAX_CHARACTERS),
        nested("COALESCE(", ")", MAX_DEPTH),
        "ASK" + "{" * MAX_DEPTH + "}" * MAX_DEPTH,
    ],
    ids=["long", "functions", "groups"],
)
def test_a_query_at_the_size_or_depth_passes(query):
    assert validate_sparql(query) == query


def test_the_deepest_query_passes_with_pyparsings_cache_too():
    program = "import sys, pyparsing, workshop.tools as t; pyparsing.ParserElement.enable_packrat(); "
    program += "print(t.validate_sparql(sys.argv[1]))"
    deepest = nested("COALESCE(", ")", MAX_DEPTH)
    assert subprocess.check_output([sys.executable, "-c", program, deepest], text=True).strip() == deepest


def test_the_check_before_the_gate_and_the_one_in_the_tool_parse_once(monkeypatch):
    parsed, parse = [], syntax.parse
    monkeypatch.setattr(syntax, "parse", lambda query: parsed.append(query.text) or parse(query))
    validate_sparql(validate_sparql("SELECT ?only_once { ?only_once ?p ?o }"))
    assert len(parsed) == 1
    assert parsed[0].endswith("LIMIT 50")


def test_rdflib_is_left_as_it_was_for_others():
    validate_sparql(ALL)
    tree = parser.parseQuery("PREFIX x: <urn:x> ASK { # note\n SERVICE x:y { ?s ?p 'o' } }")
    assert tree[1].where.part[0].name == "ServiceGraphPattern"


def test_eight_threads_can_start_on_a_cold_parser():
    program = """if True:
        import sys
        from concurrent.futures import ThreadPoolExecutor
        from workshop.guard import validate_sparql
        from workshop.errors import ToolError

        def passes(number):
            try:
                return bool(validate_sparql("ASK { ?s ?p %d FILTER(STR(?s))" % number + "}" * (number % 2)))
            except ToolError as error:
                assert "`}`" in str(error)
                return False

        assert "rdflib" not in sys.modules
        sys.setswitchinterval(1e-5)
        assert list(ThreadPoolExecutor(8).map(passes, range(32))) == [False, True] * 16
    """
    subprocess.run([sys.executable, "-c", program], check=True)
