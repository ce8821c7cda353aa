import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sources.replies import ARENDT, SCHWARZENBACH
from workshop import settings
from workshop.errors import ToolError
from workshop.records.record import TYPES
from workshop.sources import gnd, wikidata, wikipedia
from workshop.sources.local import offline

PROJECT = Path(__file__).parents[2]


def numbers(result):
    return [hit["gnd"] for hit in result["results"]]


def test_a_compiled_search_says_what_it_is():
    result = gnd.search("Hannah Arendt")
    assert (result["fixture"], result["outcome"], numbers(result)[0]) == (True, "found", ARENDT)
    assert result["source"].startswith("compiled")


def test_a_label_built_from_a_record_is_the_one_that_lobid_gives(shared):
    built = {record.gnd: record.label for record in offline.records("Person")}
    for hit in json.loads((shared / "wire/lobid-gnd/suggest_annemarie_schwarzenbach.json").read_bytes()):
        assert built[hit["id"].rpartition("/")[2]] == hit["label"]


def test_an_unknown_name_may_exist():
    assert gnd.search("Ada Muster")["outcome"] == "not_in_offline_data"


@pytest.mark.parametrize(
    "name",
    [
        "Dürrenmatt",
        "Duerrenmatt",
        "DURRENMATT, F.",
        "Du\u0308rrenmatt",
        "Dürren\u00admatt",
        "friedr dürren",
        "Dürrenmatt (1921–1990)",
    ],
)
def test_a_name_is_found_however_it_is_typed(name):
    assert gnd.search(name)["results"][0]["label"].startswith("Dürrenmatt, Friedrich")


@pytest.mark.parametrize("name", ["Dürenmatt", "Gottfried Dürrenmatt", "rrenmatt"])
def test_a_typo_or_a_word_too_many_finds_nothing(name):
    assert gnd.search(name)["results"] == []


def test_a_variant_name_finds_the_record():
    assert numbers(gnd.search("Annemarie Clarac")) == [SCHWARZENBACH]


def test_the_type_decides_between_a_city_and_its_university():
    assert gnd.search("Zurich", "PlaceOrGeographicName")["results"][0]["label"] == "Zürich"
    assert gnd.search("Zurich", "corporatebody")["results"][0]["label"] == "Universität Zürich"


def test_every_record_is_found_by_its_own_name():
    for type in TYPES:
        assert offline.records(type)
        for record in offline.records(type):
            assert record in gnd.candidates(record.name, type).records


def test_offline_candidates_are_never_complete():
    found = gnd.candidates("Gottfried Keller")
    assert (found.total, found.complete, found.live, found.retrieved) == (2, False, False, "")


def test_a_record_is_read_by_its_number():
    assert gnd.record(f"(DE-588){SCHWARZENBACH}").wikidata == "Q123368"
    assert gnd.record("116473207") is None


def test_wikidata_search_speaks_the_language_asked_for():
    assert wikidata.search("Hannah Arendt")["results"][0]["id"] == "Q60025"
    assert wikidata.search("Werther", "en")["results"][0]["label"] == "The Sorrows of Young Werther"
    assert wikidata.search("Werther", "de")["results"][0]["label"] == "Die Leiden des jungen Werthers"


@pytest.mark.parametrize(
    "written", [SCHWARZENBACH, int(SCHWARZENBACH), f"https://d-nb.info/gnd/{SCHWARZENBACH}"]
)
def test_a_gnd_number_leads_to_the_other_identifiers(written):
    (row,) = wikidata.linked_ids(written)["results"]
    assert (row["gnd"], row["wikidata"], row["hls"], row["birth"]) == (
        SCHWARZENBACH,
        "Q123368",
        "012274",
        "1908",
    )
    assert "bnf" not in row


@pytest.mark.parametrize("number", ["116473207", "1190671301"], ids=["unknown", "no Wikidata id"])
def test_a_number_without_links_is_not_echoed(number):
    result = wikidata.linked_ids(number)
    assert result["outcome"] == "not_in_offline_data"
    assert number not in json.dumps(result)


@pytest.mark.parametrize("query", ["Hannah Arendt", "When was Arendt born?", "Hannah Arendt philosopher"])
def test_wikipedia_offline_gives_a_sentence_that_is_labelled_as_ours(query):
    result = wikipedia.search(query)
    assert result["results"][0]["title"] == "Hannah Arendt"
    assert "born in 1906; died in 1975" in result["results"][0]["snippet"]
    assert "not Wikipedia's text" in result["note"]


@pytest.mark.parametrize("query", ["photosynthesis", "the first novel"])
def test_wikipedia_offline_makes_up_nothing(query):
    assert wikipedia.search(query)["outcome"] == "not_in_offline_data"


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (gnd.search, [""], "no letter"),
        (gnd.search, [" *?/ "], "no letter"),
        (gnd.search, [None], "must be text"),
        (gnd.search, ["a" * 301], "300 at most"),
        (gnd.search, ["Bern", "Place"], "PlaceOrGeographicName"),
        (gnd.record, ["../search"], "not a GND number"),
        (wikidata.search, ["Bern", "German"], "language code"),
        (wikidata.linked_ids, ["Q60025"], "not a GND number"),
        (wikidata.linked_ids, [f'{ARENDT}" }} #'], "not a GND number"),
        (wikipedia.search, ["Bern", "de.invalid/"], "language code"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_sent(function, arguments, cause, service):
    server = service([])
    with pytest.raises(ToolError, match=cause):
        function(*arguments)
    assert server.seen == []


def test_a_name_search_loads_nothing_heavy():
    script = "import sys; from workshop.sources import gnd; gnd.search('Spyri'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=PROJECT, capture_output=True, text=True, check=True
    )
    assert not {"rdflib", "requests", "filelock"} & set(loaded.stdout.split())


def test_the_compiled_files_match_the_fact_sheet(shared, tmp_path):
    command = [
        sys.executable,
        "-m",
        "scripts.compile_fixtures",
        shared / "facts",
        shared / "gnd",
        "--out",
        tmp_path,
    ]
    subprocess.run(command, cwd=PROJECT, check=True)
    for path in tmp_path.iterdir():
        assert path.read_text("utf-8") == (settings.bundled("fixtures") / "offline" / path.name).read_text(
            "utf-8"
        )
    assert len(list(tmp_path.iterdir())) == 3


def test_every_person_keeps_exactly_the_sheets_identifiers(shared):
    with (shared / "facts/persons.csv").open(encoding="utf-8") as file:
        people = list(csv.DictReader(file))
    links = wikidata.linked_ids_of(person["gnd"] for person in people)
    for person in people:
        for field in ("wikidata", "hls", "viaf", "bnf"):
            assert links.get(person["gnd"], {}).get(field, "") == person[field]
