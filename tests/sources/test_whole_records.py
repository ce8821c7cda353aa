"""Whole records, as lobid serves them: every field is read, and a right answer gets no marker."""

import gzip
import json
import re

import pytest
from rdflib import Graph, URIRef

from benchmarks.linking_lobid import Lobid, online
from workshop.checks import mark_answer
from workshop.records.fields import FIELD_OF, LEFT_OUT, READ_APART
from workshop.records.record import GND_URI, Record, forename_first
from workshop.sources import catalogue, gnd
from workshop.sources.gnd_import import import_gnd
from workshop.sources.local import offline
from workshop.sources.local.lobid_rows import read_member
from workshop.tools import get_record, search_gnd
from workshop.transcript import proposal

GOETHE, LIBRARY = "118540238", "2031351-2"
MEMBER = {"gndIdentifier": GOETHE, "preferredName": "Muster, Ada", "type": ["Person"]}


def members(folder, pattern="*.jsonl.gz"):
    lines = [
        line for path in folder.glob(pattern) for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    return [*map(json.loads, lines), *(json.loads(path.read_bytes()) for path in folder.glob("*.json"))]


def test_every_field_is_read_or_left_out_on_purpose(shared):
    names = {name for member in members(shared / "gnd") for name in member}
    for path in (shared / "gnd").glob("*.ttl"):
        for _, field, _ in Graph().parse(path).triples((URIRef(GND_URI + path.stem), None, None)):
            if "/elementset/" in field:  # lobid's JSON has one name for the headings of all types
                names.add(re.sub(r"(?<=Name)ForThe\w+", "", field.rpartition("#")[2]))
    assert len(names) > 60
    assert names - FIELD_OF.keys() - READ_APART - LEFT_OUT.keys() == set()


def test_no_value_of_a_field_that_is_read_is_lost(shared):
    for member in members(shared / "gnd"):
        row = json.dumps(read_member(member).as_row(), ensure_ascii=False)
        for name in member.keys() & FIELD_OF.keys() - {"gender", "languageCode"}:
            for value in member[name]:
                text = value["label"] if isinstance(value, dict) else value
                assert json.dumps(text, ensure_ascii=False)[1:-1] in row
        assert ("hls-dhs-dss" in json.dumps(member.get("sameAs"))) == ('"hls"' in row)


def test_a_link_without_a_label_and_a_field_that_we_do_not_know_are_kept():
    link = {"id": GND_URI + LIBRARY}
    record = read_member(MEMBER | {"affiliation": [link], "newField": ["new"]})
    assert (record.leads_to("affiliations")[0].gnd, record.values("lobid:newField")) == (LIBRARY, ["new"])


def test_dates_and_identifiers_that_disagree_are_all_kept():
    links = [{"id": f"http://viaf.org/viaf/{number}"} for number in (24602065, 129557156)]
    record = read_member(MEMBER | {"dateOfBirth": ["1749", "1750"], "sameAs": links})
    assert (record.birth, record.values("birth_dates")) == ("", ["1749", "1750"])
    assert record.values("viaf") == ["24602065", "129557156"]


def test_the_offline_data_has_whole_records_and_says_which_are_not():
    goethe, library = gnd.record(GOETHE), gnd.record(LIBRARY)
    assert (goethe.whole, goethe.hls, goethe.isni) == (True, "011638", "0000000120999104")
    assert (library.values("founded"), library.leads_to("predecessors")[0].gnd) == (["1919"], "2015908-0")
    assert Record.from_row(goethe.as_row()) == goethe
    assert not gnd.record("118536109").whole


@pytest.mark.parametrize("identifier", ["011638", "0000 0001 2099 9104", "n79003362", "VIAF 24602065"])
def test_any_identifier_of_a_whole_record_leads_to_it(identifier):
    assert [row["gnd"] for row in catalogue.record(identifier)["results"]] == [GOETHE]


def test_a_body_is_found_by_its_abbreviation():
    assert catalogue.search("BSB", "CorporateBody", whole=True)["results"][0]["gnd"] == LIBRARY


def added_lines(record):
    """What is added to a right answer after a search and a look-up of the record."""
    name = forename_first(record.name) if record.type == "Person" else record.name
    messages = [{"role": "user", "content": f"Whose number is {record.gnd}?"}]
    for tool, arguments in [
        (search_gnd, {"name": record.name[:200], "type": record.type}),
        (get_record, {"identifier": record.gnd}),
    ]:
        messages.append(
            {"role": "assistant", "content": "", "tool_calls": [proposal(tool.__name__, arguments)]}
        )
        messages.append({"role": "tool", "tool_name": tool.__name__, "content": tool(**arguments)})
    answer = f"GND {record.gnd} is {name}."
    lines = mark_answer(answer, messages).splitlines()[2:]
    return [line for line in lines if not line.startswith("[NOTE") or line.count(record.gnd)]


def test_a_right_answer_on_the_offline_data_gets_no_marker():
    whole = [record for record in offline.records("Person") if record.whole]
    assert len(whole) > 100 and [line for record in whole for line in added_lines(record)] == []


def test_a_right_answer_gets_no_marker_from_a_copy_or_from_lobid(shared):
    rich = members(shared / "gnd", "lassberg-*")
    with online(Lobid(rich)):
        assert [line for member in rich for line in added_lines(read_member(member))] == []
    import_gnd(*(shared / "gnd").glob("*.jsonl.gz"), complete=True)
    sample = members(shared / "gnd")[::40]
    assert [line for member in sample for line in added_lines(read_member(member))] == []
