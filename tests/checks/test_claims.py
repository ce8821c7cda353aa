"""Dates, names, occupations and nationalities, against the five hits for Annemarie Schwarzenbach."""

import json

import pytest

from tests.checks.transcripts import CHAIN, SCHWARZENBACHS, SEARCHED, asked, call, marks, search
from workshop.checks import mark_answer

SUMMARY = """The search returned five people, all Swiss:

1. Annemarie Schwartzenbach (1908–1942), a writer, journalist and historian. GND: 118997718
2. Annemarie Speerli (1906–1999), an artist and painter.
3. Bettina Elisabeth Annemarie Schwarzenbach (born 1979), an agrarian scientist.
4. Suzanne Schwarzenbach.
5. François Schwarzenbach (b. 1939), a jurist."""
FAULTS = [
    "UNSUPPORTED Swiss",
    "MISMATCH Annemarie Schwartzenbach",
    "MISMATCH 1906–1999",
    "UNSUPPORTED agrarian scientist",
]


def test_all_four_faults_of_the_schwarzenbach_summary_are_marked():
    assert marks(SUMMARY, SEARCHED) == FAULTS
    assert (
        '[MISMATCH: 1906–1999 belongs to "Schwarzenbach, '
        'Suzanne" (1906–1999); "Speerli, Annemarie" has no dates.]'
    ) in mark_answer(SUMMARY, SEARCHED)


def test_the_same_faults_are_found_in_lobids_own_reply(shared):
    reply = (shared / "wire/lobid-gnd/suggest_annemarie_schwarzenbach.json").read_text("utf-8")
    assert marks(SUMMARY, [{"role": "tool", "content": reply}]) == FAULTS


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Annemarie Schwarzenbach was born in 1906.", "MISMATCH 1906"),
        ("She was born in 1942.", "MISMATCH 1942"),
        ("Schwarzenbach (1908–1999) was a writer.", "MISMATCH 1908–1999"),
        ("She died in Sils in 1944.", "UNSUPPORTED 1944"),
        ("She was born on 23 May 1908.", "UNSUPPORTED 23 May 1908"),
        ("Sie wurde 1910 in Zürich geboren.", "UNSUPPORTED 1910"),
        ("François Schwarzenbach est mort en 2004.", "UNSUPPORTED 2004"),
        ("Annemarie Speerli is a painter. She lived from 1906 to 1999.", "MISMATCH 1906,MISMATCH 1999"),
        ("Speerli, Annemarie: 1906-1999", "MISMATCH 1906-1999"),
        ("Bettina Schwarzenbach is an agronomist.", "UNSUPPORTED agronomist"),
        ("The painter Suzanne Schwarzenbach died in 1999.", "UNSUPPORTED painter"),
        ("Suzanne Schwarzenbach war Ärztin.", "UNSUPPORTED Ärztin"),
        ("Speerli has no dates and was a dentist.", "UNSUPPORTED dentist"),
        ("Annemarie Speerli and Suzanne Schwarzenbach were painters.", "UNSUPPORTED painters"),
        ("She was not only a writer but also a pianist.", "UNSUPPORTED pianist"),
        ('{"year_of_death": 1944, "job": "Swiss writer"}', "UNSUPPORTED 1944,UNSUPPORTED Swiss"),
        ("Eine Autorin, die von 1906 bis 1942 lebte.", "MISMATCH 1906"),
        ("Annemarie Schwarzenbach (1908–1912)", "UNSUPPORTED 1908–1912"),
        ("Annemarie Speerli lived between 1906 and 1999.", "MISMATCH 1906,MISMATCH 1999"),
        ("Her record has no dates except 1906–1999.", "MISMATCH 1906–1999"),
        ("She was Swiss.", "UNSUPPORTED Swiss"),
        ("They are all Swiss.", "UNSUPPORTED Swiss"),
        ("All five individuals are of Swiss nationality.", "UNSUPPORTED Swiss"),
        ("Here are five Swiss individuals:", "UNSUPPORTED Swiss"),
        ("All of them are from Switzerland.", "UNSUPPORTED Switzerland"),
        ("Alle fünf sind Schweizer.", "UNSUPPORTED Schweizer"),
        ("Sie war eine deutsche Schriftstellerin.", "UNSUPPORTED deutsche"),
        ("C'est une écrivaine suisse.", "UNSUPPORTED suisse"),
        ("| Name | Nationality |\n|---|---|\n| Annemarie Speerli | Swiss |", "UNSUPPORTED Swiss"),
        ("Schwartzenbach's GND number is 118997718.", "MISMATCH Schwartzenbach"),
        ("Susanne Schwarzenbach died in 1999.", "MISMATCH Susanne Schwarzenbach"),
        ("Sperli, Annemarie is a painter.", "MISMATCH Sperli, Annemarie"),
    ],
)
def test_a_wrong_fact_is_marked(answer, expected):
    assert ",".join(marks(answer, SEARCHED)) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "Annemarie Schwarzenbach (1908–1942) died at 34. The "
        "search of 15 October 2026 gave 5 hits (pp. 1120-1135).",
        "She was an author and photographer. In 1939 she travelled to Afghanistan (1939–1940).",
        "Annemarie Schwarzenbachs GND-Nummer ist 118997718. Sie war Bildjournalistin.",
        "Francois Schwarzenbach, né en 1939, est juriste.",
        "A. Schwarzenbach was a historian; SCHWARZENBACH, Suzanne was an agricultural scientist.",
        "The record does not say that she was Swiss, German or a painter.",
        "She was neither a painter nor a jurist, and wasn't born in 1906.",
        "Ob sie Schweizerin war, steht nicht im Datensatz.",
        "Swiss nationality is not stated.",
        "The labels are in German. The German National Library and the Swiss cantons keep such records.",
        "Her occupation is Schriftstellerin (German for writer).",
        "If in doubt, ask a librarian.",
        "Besides Annemarie Schwarzenbach, the hits include a painter, an agronomist and a jurist.",
        "Unlike Suzanne Schwarzenbach (1906–1999), Annemarie Schwarzenbach was a journalist.",
        "Annemarie Schwarzenbach was a writer and Annemarie Speerli a painter.",
        "Annemarie Schwarzenbach and Annemarie Speerli were a writer and a painter.",
        "The writer Annemarie Schwarzenbach, the painter Annemarie "
        "Speerli and the jurist François Schwarzenbach came up.",
        "Her father was an industrialist.",
        "Only one of them is a jurist. The record lists no nationality (Swiss or otherwise).",
        "The jurist is François Schwarzenbach and the painter is Annemarie Speerli.",
        "She lived from 1920 to 1935 in Berlin.",
        "Her work influenced many politicians and painters. She died at 34 (1942 - 1908 = 34).",
        "118997718 – Schwarzenbach, Annemarie; 137527632 – Speerli, Annemarie",
        "Annemarie Schwarzenbach was born in Zürich in 1908 and moved to Berlin in 1931.",
        "The search for Annemarie Schwarzenbach returned 118997718, 137527632, 1116557401 and 108127767X.",
        "- GND: 137527632\n- Name: Annemarie Speerli\n\n- GND: 125457529\n- Name: François Schwarzenbach",
        "118997718 (Annemarie Schwarzenbach), 137527632 (Annemarie Speerli)",
        "The numbers are 118997718 for Annemarie Schwarzenbach and 137527632 for Annemarie Speerli.",
        "Her GND number is 118997718, not 108127767X.",
        "Nobody is called Annemarie Schwartzenbach; you may mean Annemarie Schwarzenbach.",
        "\n".join(f"- {label}: GND {gnd}" for gnd, label in SCHWARZENBACHS.items()),
    ],
)
def test_a_right_answer_comes_back_unchanged(answer):
    assert mark_answer(answer, SEARCHED) == answer


def test_a_transliterated_name_is_no_misspelling():
    messages = search({"118527053": "Dostojewski, Fjodor Michailowitsch | 1821–1881 | Schriftsteller"})
    assert marks("Fyodor Dostoevsky (GND 118527053); Fiodor Dostoïevski est né en 1821.", messages) == []
    assert marks("Fyodor Dostoevsky was born in 1822.", messages) == ["UNSUPPORTED 1822"]


def test_a_description_supports_only_its_own_person():
    item = {"id": "Q123368", "label": "Annemarie Schwarzenbach", "description": "Swiss writer (1908–1942)"}
    messages = CHAIN + call("wikidata_lookup", {"results": [item]}, label="Annemarie Schwarzenbach")
    assert marks("Annemarie Schwarzenbach (Q123368, GND 118997718) was a Swiss historian.", messages) == []
    assert marks("All five are Swiss.", messages) == ["UNSUPPORTED Swiss"]


def test_an_occupation_that_the_table_lacks_may_be_rightly_translated():
    assert marks("Ada Muster was a sailor.", search({"1-2": "Muster, Ada | Flößerin"})) == []


def test_a_bare_year_answers_the_question():
    messages = asked("When was Suzanne Schwarzenbach born?") + search(SCHWARZENBACHS)
    assert (marks("1906", messages), marks("1908.", messages)) == ([], ["MISMATCH 1908"])


def test_without_records_only_identifiers_are_checked():
    assert marks("Goethe (1749–1832) was a German poet.", asked("Who was Goethe?")) == []


def test_a_full_record_holds_its_days_and_country_but_not_its_relatives_numbers(shared):
    messages = call(
        "record", json.loads((shared / "wire/lobid-gnd/record_116473207.json").read_text("utf-8"))
    )
    right = (
        "Johann Justinus Gebauer (19 May 1710 – 26.1.1772), a "
        "German printer and publisher, was born in Waltershausen "
        "in 1710. His VIAF id is 32049320, his ISNI 0000 0000 8111 "
        "0519. His wife Marie Sophie Gebauer has GND 1045265640."
    )
    assert marks(right, messages) == []
    assert marks("Johann Justinus Gebauer, born 20 May 1710, has GND 116473169.", messages) == [
        "UNSUPPORTED 20 May 1710",
        "MISMATCH 116473169",
    ]


def test_whatever_a_passage_states_is_held():
    text = (
        "Ada Muster, geboren am 3.5.1901, war eine Schweizer "
        "Fotografin. 1939/40 reiste sie mit dem Maler Beat Beispiel."
    )
    passages = {
        "results": [{"passage": 1, "title": "Ada Muster", "text": text, "source": "a.txt", "licence": "CC0"}]
    }
    messages = asked("Where did Ada Muster travel?") + call("search_passages", passages)
    right = (
        "The Swiss photographer Ada Muster, born 3 May 1901, "
        "travelled until 1940 with Beat Beispiel, a painter [1]."
    )
    assert marks(right, messages) == []
    assert marks("She was a German nurse and travelled in 1952 [1].", messages) == [
        "UNSUPPORTED German",
        "UNSUPPORTED nurse",
        "UNSUPPORTED 1952",
    ]
