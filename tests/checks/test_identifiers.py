import csv

import pytest

from workshop.records.identifiers import check_digit_ok, find_identifiers, kinds_named, normalise_gnd
from workshop.records.languages import occupations_in, table_rows, with_broader
from workshop.records.words import fold


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("see 11850391X.", "gnd", "11850391X"),
        ("**11850391x**", "gnd", "11850391X"),
        ("(DE-588)4074335-4", "gnd", "4074335-4"),
        ("4074335‑4", "gnd", "4074335-4"),
        ("GND 1-2", "gnd", "1-2"),
        ("GND118997718", "gnd", "118997718"),
        ("gnd:118997718", "gnd", "118997718"),
        ("GND: 118 997 718", "gnd", "118997718"),
        ("<http://d-nb.info/gnd/1391364333>", "gnd", "1391364333"),
        ("[her](https://lobid.org/gnd/118997718.json).", "gnd", "118997718"),
        ("wd:Q60025", "wikidata", "Q60025"),
        ("_Q60025_", "wikidata", "Q60025"),
        ("wdt:P227", "wikidata", "P227"),
        ("L1-F1", "wikidata", "L1-F1"),
        ("https://www.wikidata.org/wiki/Property:P902", "wikidata", "P902"),
        ("012274", "hls", "012274"),
        ("hls-dhs-dss.ch/fr/articles/012274/2011-11-21/", "hls", "012274"),
        ("HLS id: 4711", "number", "4711"),
        ("HLS-Nummer: D12274", "number", "D12274"),
        ("VIAF 5271", "viaf", "5271"),
        ("ISNI 0000 0000 8111 0519", "isni", "0000000081110519"),
        ("0000-0000-8111-0519", "orcid", "0000000081110519"),
        ("ISBN 978-3-00-000000-1", "isbn", "9783000000001"),
        ("ISBN-10: 3-00-000000-X", "isbn", "300000000X"),
        ("ISSN 1234-1250", "issn", "1234-1250"),
        ("0000-001X", "issn", "0000-001X"),
        ("(doi:10.1000/AB(1)2).", "doi", "10.1000/ab(1)2"),
        ("https://doi.org/10.1000/abc", "doi", "10.1000/abc"),
        ("ark:/12148/cb11927291n", "bnf", "11927291n"),
        ("11927291n", "bnf", "11927291n"),
        ("n 79-21164", "lccn", "n79021164"),
        ("STW 19585-0", "stw", "19585-0"),
        ("It is 44697779.", "number", "44697779"),
        ("https://d-nb.info.example.org/gnd/118997718", "url", "d-nb.info.example.org/gnd/118997718"),
    ],
)
def test_an_identifier_is_found_in_any_wrapper(text, kind, value):
    assert [(found.kind, found.value) for found in find_identifiers(text)] == [(kind, value)]


@pytest.mark.parametrize(
    "text",
    [
        "1906-1975, 1906–75, 1906-10-14, 14.10.1906",
        "pp. 12-5, S. 1234-1250, pages 100123-100125",
        "GND numbers:\n1. none\n2. none",
        "The GND search gave 5 hits.",
        "17 * 123456",
        "1,234,567 or 3.14159265",
        "In Q1 2024, at level L2.",
        "The HLS id of the man whose birth year is 1914 is unknown.",
        "See https://www.wikidata.org/ or https://lobid.org/gnd.",
    ],
)
def test_years_counts_and_pages_are_no_identifiers(text):
    assert find_identifiers(text) == []


def test_authorities_are_named_in_three_languages():
    assert kinds_named("HLS-Nummer, DHS, Historical Dictionary of Switzerland, GND-ID") == ["hls", "gnd"]
    assert kinds_named("Il doit chercher.") == []


def test_a_gnd_number_comes_out_of_its_wrapper():
    assert (
        normalise_gnd(" (DE-588)11850391x ")
        == normalise_gnd("https://d-nb.info/gnd/11850391X")
        == "11850391X"
    )
    assert [normalise_gnd(text) for text in ("Q60025", "012274", "", "https://example.org/gnd/1-2")] == [
        None
    ] * 4


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("gnd", "11850391X", "118503911"),
        ("gnd", "14289-X", "1595223-8"),
        ("bnf", "11927291n", "11927291k"),
        ("isni", "0000000081110519", "0000000081110518"),
    ],
)
def test_check_digits(kind, right, wrong):
    assert check_digit_ok(kind, right) and not check_digit_ok(kind, wrong)


def test_every_number_and_occupation_of_the_fact_sheet_is_known(shared):
    with (shared / "facts" / "persons.csv").open(encoding="utf-8") as file:
        people = list(csv.DictReader(file))
    assert all(check_digit_ok("gnd", normalise_gnd(person["gnd"])) for person in people)
    occupations = {word for person in people for word in person["occupations_de"].split("|") if word}
    assert [word for word in occupations if not occupations_in(word)] == []


def test_spellings_of_one_name_fold_alike():
    assert len({fold(name) for name in ("Dürrenmatt", "DUERRENMATT", "Durrenmatt", "Du\u0308rrenmatt")}) == 1
    assert fold("Weiß") == fold("Weiss") != fold("Weis")


@pytest.mark.parametrize(
    "words",
    [
        ("Ärztin", "physicians", "médecin"),
        ("Soziologin", "sociologist", "sociologues"),
        ("Bildhauerinnen", "sculptor", "sculptrice"),
    ],
)
def test_an_occupation_has_one_key_in_every_language(words):
    assert len({frozenset(occupations_in(word)) for word in words} - {frozenset()}) == 1 and all(
        map(occupations_in, words)
    )


def test_every_broader_occupation_is_in_the_table():
    keys = {row["key"] for row in table_rows("occupations")}
    assert with_broader(keys) == keys
