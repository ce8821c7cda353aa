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
        '[MISMATCH: 1906–1999 is not in the record of "Speerli, Annemarie", '
        'but of "Schwarzenbach, Suzanne" (1906–1999).]'
    ) in mark_answer(SUMMARY, SEARCHED)


def test_the_same_faults_are_found_in_lobids_own_reply(shared):
    reply = (shared / "wire/lobid-gnd/suggest_annemarie_schwarzenbach.json").read_text("utf-8")
    assert marks(SUMMARY, [{"role": "tool", "content": reply}]) == FAULTS


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Annemarie Schwarzenbach was born in 1906.", "MISMATCH 1906"),
        ("She was born in 1942.", "MISMATCH 1942"),
        ("Schwarzenbach (1908–1999) was a writer.", "MISMATCH 1999"),
        ("She died in Sils in 1944.", "UNSUPPORTED Sils,UNSUPPORTED 1944"),
        ("She was born on 23 May 1908.", "UNSUPPORTED 23 May 1908"),
        ("Sie wurde 1910 in Zürich geboren.", "UNSUPPORTED 1910,UNSUPPORTED Zürich"),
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
        ("Annemarie Schwarzenbach (1908–1912)", "UNSUPPORTED 1912"),
        ("Annemarie Speerli lived between 1906 and 1999.", "MISMATCH 1906,MISMATCH 1999"),
        ("Her record has no dates except 1906–1999.", "MISMATCH 1906–1999"),
        ("She was German.", "UNSUPPORTED German"),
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
        ("Without question Suzanne Schwarzenbach has the GND number 118997718.", "MISMATCH 118997718"),
        ("Annemarie Schwarzenbach came into the world in 1920.", "UNSUPPORTED 1920"),
        ("Annemarie Schwarzenbach è nata nel 1920.", "UNSUPPORTED 1920"),
        ("Annemarie Schwarzenbach urodziła się w 1920 roku.", "UNSUPPORTED 1920"),
        ("Ze werd geboren op 23 mei 1908.", "UNSUPPORTED 23 mei 1908"),
        ("彼女は1920年に生まれました。GNDは118997719です。", "UNSUPPORTED 1920,UNVERIFIED 118997719"),
        ("Ihr Geburtsort ist Winterthur.", "UNSUPPORTED Winterthur"),
        ("Goethe.", "UNSUPPORTED Goethe"),
        ("Murió en 1908.", "MISMATCH 1908"),
        ("As you know Annemarie Schwarzenbach was a chemist.", "UNSUPPORTED chemist"),
        ("Era una pittrice.", "UNSUPPORTED pittrice"),
        ("She travelled with Ella Maillart.", "UNSUPPORTED Ella Maillart"),
        ("Renée Schwarzenbach is her mother.", "UNSUPPORTED Renée Schwarzenbach"),
        ("Sie schrieb «Das glückliche Tal».", "UNSUPPORTED Das glückliche Tal"),
        ("She died aged 44.", "UNSUPPORTED 44"),
        ("The search found 7 people.", "UNSUPPORTED 7"),
        ("| | Suzanne Schwarzenbach |\n|--|--|\n| Born | 1999 |", "MISMATCH 1999"),
        ("Sperli, Annemarie is a painter.", "MISMATCH Sperli, Annemarie"),
    ],
)
def test_a_wrong_fact_is_marked(answer, expected):
    assert ",".join(marks(answer, SEARCHED)) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "Annemarie Schwarzenbach (1908–1942) died at 34. The search gave 5 hits.",
        "Das ist nicht ihre Tante Suzanne Schwarzenbach.",
        "She was an author and photographer.",
        "Dans la notice, Annemarie Schwarzenbach a le numéro 118997718.",
        "Annemarie Schwarzenbachs GND-Nummer ist 118997718. Sie war Bildjournalistin.",
        "Francois Schwarzenbach, né en 1939, est juriste.",
        "A. Schwarzenbach was a historian; SCHWARZENBACH, Suzanne was an agricultural scientist.",
        "The Swiss National Library keeps such records. If in doubt, ask a librarian.",
        "Das Geburtsjahr steht im Normdatensatz; weitere Angaben zur Herkunft fehlen.",
        "Unlike Suzanne Schwarzenbach (1906–1999), Annemarie Schwarzenbach was a journalist.",
        "Annemarie Schwarzenbach was a writer and Annemarie Speerli a painter.",
        "Annemarie Schwarzenbach and Annemarie Speerli were a writer and a painter.",
        "Suzanne Schwarzenbach, an agronomist, met the painter Annemarie Speerli.",
        "| Campo | Dato |\n|---|---|\n| GND | 118997718 |",
        "The writer Annemarie Schwarzenbach, the painter Annemarie "
        "Speerli and the jurist François Schwarzenbach came up.",
        "The jurist is François Schwarzenbach and the painter is Annemarie Speerli.",
        "118997718 – Schwarzenbach, Annemarie; 137527632 – Speerli, Annemarie",
        "- GND: 137527632\n- Name: Annemarie Speerli\n\n- GND: 125457529\n- Name: François Schwarzenbach",
        "118997718 (Annemarie Schwarzenbach), 137527632 (Annemarie Speerli)",
        "The numbers are 118997718 for Annemarie Schwarzenbach and 137527632 for Annemarie Speerli.",
        "\n".join(f"- {label}: GND {gnd}" for gnd, label in SCHWARZENBACHS.items()),
    ],
)
def test_a_right_answer_comes_back_unchanged(answer):
    assert mark_answer(answer, SEARCHED) == answer


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        ("She was not born in 1920.", '1920 is not in the record of "Schwarzenbach, Annemarie" (1908–1942).'),
        ("She was no pianist.", "pianist is not in the record of"),
        ("Her number is not 108127767X.", '108127767X belongs to "Schwarzenbach, Suzanne"'),
    ],
)
def test_a_denied_value_gets_a_marker_that_is_still_true(answer, line):
    assert line in mark_answer(answer, SEARCHED)


def test_a_year_in_the_question_and_a_pen_name_raise_no_alarm():
    row = {"name": "Bitzius, Albert", "variants": ["Jeremias Gotthelf"], "birth": "1797", "gnd": "118540963"}
    messages = asked("Who wrote to Gotthelf in 1843?") + call("get_record", {"results": [row]})
    assert marks("The letter of 1843 went to Jeremias Gotthelf, GND 118540963.", messages) == []
    assert marks("Gotthelf was born in 1843.", messages) == ["UNSUPPORTED 1843"]


def test_a_description_supports_only_its_own_person():
    item = {"id": "Q123368", "label": "Annemarie Schwarzenbach", "description": "Swiss writer (1908–1942)"}
    messages = CHAIN + call("wikidata_lookup", {"results": [item]}, label="Annemarie Schwarzenbach")
    assert marks("Annemarie Schwarzenbach (Q123368, GND 118997718) was a Swiss historian.", messages) == []
    assert marks("Suzanne Schwarzenbach was Swiss.", messages) == ["UNSUPPORTED Swiss"]


def test_an_occupation_that_the_table_lacks_may_be_rightly_translated():
    assert marks("Ada Muster was a sailor.", search({"1-2": "Muster, Ada | Flößerin"})) == []


def test_a_bare_year_answers_the_question():
    messages = asked("When was Suzanne Schwarzenbach born?") + search(SCHWARZENBACHS)
    assert (marks("1906", messages), marks("1908.", messages)) == ([], ["MISMATCH 1908"])
    assert marks("1999", messages) == ["MISMATCH 1999"]


def test_a_surname_that_ends_like_an_everyday_noun_can_be_misspelt():
    messages = search({"11630684X": "Anderwert, Joseph | 1767–1841"})
    assert marks("Joseph Andterwert has GND 11630684X.", messages) == ["MISMATCH Joseph Andterwert"]


def test_without_a_look_up_a_note_says_what_is_from_memory():
    marked = mark_answer("Goethe (1749–1832) was born in Frankfurt.", asked("Who was Goethe?"))
    assert marked.endswith(
        "\n\n[NOTE: Nothing was looked up, so this is from the model's memory: Frankfurt, 1749, 1832.]"
    )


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


@pytest.mark.parametrize("note", ["Lehrerin, dann Malerin", "Peintre dans le Jura"])
def test_an_everyday_word_in_a_record_is_no_nationality(note):
    messages = call("catalogue", {"name": "Ada Muster", "description": note})
    assert marks("Ada Muster was a Danish painter.", messages) == ["UNSUPPORTED Danish"]
