"""Generated queries, whole and damaged, with pyoxigraph as a second parser."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.guard import second_parser
from workshop.errors import ToolError
from workshop.guard import prepare, validate_sparql

LABELS = 'SERVICE wikibase:label { bd:serviceParam wikibase:language "de" }'
spaces = some.sampled_from([" ", "\n", "\t", "\r\n", " # LIMIT 1 }\n", " # it's \"\r"])
terms = some.sampled_from(
    ["?o", "wd:Q1", "<urn:a#b>", "-1.5", "'} # LIMIT 1'", '"""a\n"b" """@de', r'"\\"', "[]"]
)
triples = some.builds("?s wdt:P1{}{}{}.".format, spaces, terms, spaces)
WRAPPERS = ["{{ {} }}", "OPTIONAL {{ {} }}", "FILTER EXISTS {{ {} }}", "{{ SELECT * {{ {} }} LIMIT 70 }}"]


def patterns(leaves):
    def grow(inner):
        wrapped = some.builds(str.format, some.sampled_from(WRAPPERS), inner)
        return wrapped | some.builds("{}{}{}".format, inner, spaces, inner)

    return some.recursive(leaves, grow, max_leaves=4)


def queries(leaves=triples):
    head = some.sampled_from(["SELECT *", "SELECT DISTINCT ?s ?sLabel ?oDescription WHERE"])
    return some.builds("{}{}{{ {} }}{}".format, head, spaces, patterns(leaves), spaces)


@given(
    patterns(triples), spaces, some.none() | some.integers(0, 120), some.sampled_from(["", "VALUES ?z { 1 }"])
)
def test_a_passed_query_gives_at_most_fifty_rows(pattern, space, limit, ending):
    many = "VALUES ?n { " + " ".join(map(str, range(60))) + " }"
    written = "" if limit is None else f"LIMIT{space}{limit}"
    query = validate_sparql(f"SELECT * {{ {many} OPTIONAL {{ {pattern} }} }}{space}{written}{space}{ending}")
    assert len(list(second_parser.run(query))) == min(50, 50 if limit is None else limit)
    assert validate_sparql(query) == query


@given(queries(triples | some.just(LABELS)))
def test_a_prepared_query_is_standard_sparql_without_a_service(query):
    sent = prepare(validate_sparql(query))
    assert second_parser.parses(sent)
    assert prepare(sent) == sent


@given(
    queries(triples | some.just("HIDDEN")).filter(lambda query: "HIDDEN" in query),
    some.sampled_from(["SERVICE", "service", r"S\u0045RVICE"]),
    spaces,
)
def test_another_service_is_found_wherever_it_stands(query, keyword, space):
    with pytest.raises(ToolError, match="SERVICE is only allowed"):
        validate_sparql(query.replace("HIDDEN", f"{keyword}{space}<urn:other> {{}}"))


@settings(max_examples=100)
@given(queries(), some.data())
def test_a_damaged_query_is_refused_or_is_valid_for_a_second_parser(query, data):
    start = data.draw(some.integers(0, len(query)))
    damage = data.draw(
        some.sampled_from(["", *"{}()[]<>\"'#\\.;,?*^@:\r\n", r"\u0022", r"\u007D", " LIMIT 99 "])
    )
    try:
        passed = validate_sparql(query[:start] + damage + query[start + data.draw(some.integers(0, 3)) :])
    except ToolError:
        return
    assert validate_sparql(passed) == passed
    # pyoxigraph asks more of an IRI and a language tag than the grammar does.
    assert second_parser.parses(re.sub(r"@\w+", "@de", re.sub(r"<[^<>\s\"]*>", "<urn:x>", passed)))


@given(
    some.lists(some.integers(0, 0xFFFF).map(chr)).map("".join)
    | some.text("\\uU0aD\"'#<>{}\r\n :?").map("ASK {{{}}}".format)
)
def test_the_only_exception_is_tool_error(text):
    with suppress(ToolError):
        assert validate_sparql(text).startswith("ASK")


@pytest.mark.parametrize("name", ["real-queries.jsonl", "w3c-syntax.jsonl"])
def test_real_and_w3c_queries_get_their_expected_verdict(shared, name):
    for line in (shared / "sparql" / name).read_text("utf-8").rstrip("\n").split("\n"):
        row = json.loads(line)
        if row["expect"] == "allow":
            passed = validate_sparql(row["query"])
            assert (passed == row["query"]) == (row["why"] in ("ask", "limit-ok"))
            assert validate_sparql(passed) == passed
        elif row["why"] != "static-rule":
            with pytest.raises(ToolError):
                validate_sparql(row["query"])
