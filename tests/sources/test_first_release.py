"""Release 0.1.0 wrote `format_1/`, from a stand-in on loopback whose person is invented."""

import shutil
from pathlib import Path

import pytest

from tests.sources.replies import ARENDT
from workshop import settings
from workshop.sources import gnd, hls, sparql, wikidata, wikipedia

DAY = "2027-01-02"


@pytest.fixture(autouse=True)
def stored():
    shutil.copytree(Path(__file__).parent / "format_1", settings.data_folder() / "fixtures")


@pytest.mark.parametrize(
    ("look_up", "asked", "field", "value"),
    [
        (gnd.search, "Ada Muster", "label", "Muster, Ada"),
        (wikidata.search, "Ada Muster", "description", "invented"),
        (wikidata.linked_ids, ARENDT, "label", "Ada Muster"),
        (wikipedia.search, "Ada Muster", "snippet", "Invented."),
        (sparql.query, "SELECT ?label WHERE { wd:Q60025 rdfs:label ?label }", "label", "Ada Muster"),
    ],
)
def test_a_recorded_reply_still_answers_its_call(look_up, asked, field, value):
    result = look_up(asked)
    assert (result["results"][0][field], result["source"]) == (value, f"recorded {DAY}")


def test_a_record_keeps_every_field():
    record = gnd.record(ARENDT)
    assert (record.name, record.variants, record.wikidata) == ("Muster, Ada", ("Probe, Ada",), "Q60025")
    assert (record.birth, record.death, record.occupations) == ("1901-02-03", "1980", ("Malerin",))
    assert record.author == "Muster, Otto"
    for found in (gnd.candidates("Ada Muster"), gnd.candidates("Ada Mustre", fuzzy=True)):
        assert (found.records, found.complete, found.retrieved) == ((record,), True, DAY)


def test_an_article_is_still_there():
    assert hls.article("012274")["text"] == "Erfunden."
