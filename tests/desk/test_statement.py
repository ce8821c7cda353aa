"""What the desk states, on the whole records and the extract of the offline data."""

import pytest

from tests.desk.helpers import Talk, form
from tests.loop.helpers import Person
from workshop import display, settings
from workshop.display import show_answer
from workshop.records.fields import LINKS, ROLES, TEXTS
from workshop.records.languages import LANGUAGES, Wording, _catalogue, likely_languages
from workshop.records.record import ALL_TYPES, IDENTIFIERS
from workshop.transcript import note

FRISCH, DUERRENMATT = "Frisch, Max (1911–1991)", "Dürrenmatt, Friedrich (1921–1990)"
WRITER, POLITICIAN = "11856109X", "131837702"


@pytest.mark.parametrize(
    ("question", "filled", "stated"),
    [
        ("Where did Uhland die?", form("Uhland", "places"), ["- Place of death: Tübingen"]),
        ("Goethe's ids", form("Goethe", "all ids"), ["- HLS id: 011638", "- ISNI: 0000000120999104"]),
        ("Goethe's VIAF", form("Goethe", "id"), ["- VIAF id: 24602065"]),
        ("Wife of Wilhelm Grimm", form("Wilhelm Grimm", "family"), ["Grimm, Dorothea (spouse, GND "]),
        ("When was the BSB founded?", form("BSB", "dates", type="organisation"), ["- Founded: 1919"]),
        ("Before the BSB?", form("BSB", "history"), ["- Preceded by: Königliche Hof- und Staatsbibliothek"]),
        ("GND of Demokratie", form("Demokratie", "id", type="subject"), ["- GND number: 4011413-2"]),
        ("Whose is Q123368?", form([], "who"), ["Wikidata id Q123368 belongs to Schwarzenbach, Annemarie"]),
        ("HLS id for GND 118997718", form([], "id"), ["- HLS id: 012274"]),
        (
            "Whose is 4075037-1?",
            form([], "who"),
            ["Looking up 4075037-1 leads to Bayerische Staatsbibliothek"],
        ),
        (
            "Who wrote Wilhelm Tell?",
            form("Wilhelm Tell", "author", type="work"),
            ["- Author: Schiller, Friedrich"],
        ),
        (
            "VIAF of the author of Egmont",
            form("Egmont", "author", "id", type="work"),
            ["Goethe, Johann Wolfgang von (1749–1832", "- VIAF id: 24602065"],
        ),
        ("Schiller's works", form("Schiller", "works"), ["Maria Stuart (1801)"]),
        ("gnd fridrich dürenmatt", form("fridrich dürenmatt", "id"), ["118527908"]),
        (
            "GND of Jeremias Gotthelf",
            form("Jeremias Gotthelf", "id"),
            ["under a name that differs", "118540963"],
        ),
        (
            "GND of Ada Muster",
            form("Ada Muster", "id"),
            ["not found in the offline data. A record may still exist"],
        ),
        (
            "Where did Ulrich Hegner die?",
            form("Ulrich Hegner", "places"),
            ["has no entry for: Place of birth; Place"],
        ),
        (
            "Where did Max Frisch die?",
            form("Max Frisch", "places"),
            ["- Not in the part of the record that is at"],
        ),
        (
            "MARC for Leopold I.",
            form("Leopold I.", "marc"),
            ["100 0_ $a Leopold $b I. $c Baden, Großherzog $d 1790-1852 $0 (DE-588)118965123"],
        ),
        (
            "MARC for Migros",
            form("Migros", "marc", type="organisation"),
            ["110 2_ $a Migros $0 (DE-588)2034005-9"],
        ),
    ],
)
def test_what_was_asked_for_is_stated(question, filled, stated):
    said = Talk((question, filled)).answer
    assert [line for line in stated if line not in said] == [], said


def test_a_number_of_another_kind_is_not_confirmed():
    assert Talk(("Is 118536109 the VIAF id of Max Frisch?", form("Max Frisch", "id"))).lines[:2] == [
        f"118536109 is not the VIAF id in the record of {FRISCH}.",
        f"GND number 118536109 belongs to {FRISCH}.",
    ]


def test_swapped_numbers_are_denied_twice():
    question = "Max Frisch has GND 118527908 and Friedrich Dürrenmatt has GND 118536109. Is that right?"
    assert Talk((question, form(["Max Frisch", "Friedrich Dürrenmatt"], "id"))).lines[:4] == [
        f"118527908 is not the GND number in the record of {FRISCH}.",
        f"GND number 118527908 belongs to {DUERRENMATT}.",
        f"118536109 is not the GND number in the record of {DUERRENMATT}.",
        f"GND number 118536109 belongs to {FRISCH}.",
    ]


def test_the_statement_is_about_the_number_that_ran():
    question = "Is 118536109 the GND number of Friedrich Dürrenmatt?"
    talk = Talk((question, form("Friedrich Dürrenmatt", "id")), person=Person({"identifier": "118527908"}))
    assert (
        talk.lines[0] == f"GND number 118527908 belongs to {DUERRENMATT}." and "118536109" not in talk.answer
    )


def test_several_people_are_put_in_order():
    talk = Talk(("Who was born first, Dürrenmatt or Frisch?", form(["Dürrenmatt", "Frisch"], "dates")))
    assert talk.lines[-2:] == [
        f"- In order of birth: {FRISCH}; then {DUERRENMATT}",
        f"- In order of death: {DUERRENMATT}; then {FRISCH}",
    ]


def test_no_order_is_given_where_a_bare_year_leaves_it_open():
    names = ["Gustav Abel", "Wolfgang Menzel"]  # 1798, and 21 June 1798
    said = Talk((" or ".join(names), form(names, "dates"))).answer
    assert "order of birth" not in said and "order of death" in said


@pytest.mark.parametrize(
    ("question", "which", "meant"),
    [
        ("Gottfried Keller, not the politician", "not politician", [WRITER]),
        ("Der Politiker Gottfried Keller", "politician", [POLITICIAN]),
        ("Gottfried Keller, gestorben 1890", "", [WRITER]),
        ("Gottfried Keller, not the one born in 1819", "not born 1819", [POLITICIAN]),
        ("Which Gottfried Keller published in 1854?", "", [WRITER]),
        ("Gottfried Keller, for a book of 1952", "1952", [WRITER, POLITICIAN]),
        ("Gottfried Keller", "born 1819", [WRITER, POLITICIAN]),
    ],
)
def test_namesakes_are_told_apart_only_by_what_the_person_said(question, which, meant):
    said = Talk((question, form("Gottfried Keller", "gnd", which=which))).answer
    assert [number for number in (WRITER, POLITICIAN) if number in said] == meant


@pytest.mark.parametrize(
    "choice",
    [
        form("Gottfried Keller", "dates", which="writer"),
        form("Schriftsteller", "dates"),
        form([], "dates", which="writer"),
    ],
)
def test_a_follow_up_chooses_among_the_records_found_and_the_next_keeps_to_that(choice):
    turns = [
        ("Wer ist Gottfried Keller?", form("Gottfried Keller", "who")),
        ("Ich meine den Schriftsteller.", choice),
    ]
    assert "1890" in Talk(*turns).answer and "1945" not in Talk(*turns).answer
    talk = Talk(*turns, ("Gib mir das MARC-Feld 100 für ihn.", form([], "marc")))
    assert talk.lines[1].endswith(f"100 1_ $a Keller, Gottfried $d 1819-1890 $0 (DE-588){WRITER}")
    assert talk.called == ["search_gnd"] and POLITICIAN not in talk.answer


@pytest.mark.parametrize(
    "filled",
    [
        form("Bern", "id", type="place", which="Kanton"),
        form("Kanton Bern", "id", type="place"),
        form("Kanton", "id", type="place"),
    ],
)
def test_the_canton_after_the_city(filled):
    talk = Talk(
        ("Welche GND-Nummer hat Bern?", form("Bern", "id", type="place")), ("Und der Kanton?", filled)
    )
    assert "4005765-3" in talk.answer and "4005762-8" not in talk.answer and "Zürich" not in talk.answer


@pytest.mark.parametrize("names", [[], ["Egmont"]])
def test_a_follow_up_goes_on_with_a_works_author(names):
    first = ("Who wrote Egmont?", form("Egmont", "author", type="work"))
    assert "28 August 1749" in Talk(first, ("When was he born?", form(names, "dates", type="work"))).answer


def test_a_follow_up_goes_on_with_the_owner_of_a_number():
    talk = Talk(("Whose is 118625063?", form([], "who")), ("Where did he die?", form([], "places")))
    assert "- Place of death: Tübingen" in talk.answer and talk.called == ["get_record"]


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("When did Uhland die?", "- Died: 13 November 1862"),
        ("Wann starb Uhland?", "- Gestorben: 13. November 1862"),
        ("Quand est mort Uhland ?", "- Décès : 13 novembre 1862"),
        ("Quando è morto Uhland?", "- Morte: 13 novembre 1862"),
        ("¿Cuándo murió Uhland?", "- Fallecimiento: 13 de noviembre de 1862"),
    ],
)
def test_the_answer_is_in_the_questions_language_unless_a_setting_fixes_one(question, line):
    assert len(likely_languages(question)) == 1 and line in Talk((question, form("Uhland", "dates"))).lines
    settings.override(language="it")
    assert "- Morte: 13 novembre 1862" in Talk((question, form("Uhland", "dates"))).lines


def test_the_catalogue_has_every_field_in_every_language_with_the_same_gaps():
    catalogue = _catalogue()
    assert {*TEXTS, *LINKS, *IDENTIFIERS} <= catalogue["field"].keys()
    assert {*ROLES.values(), *ALL_TYPES} <= catalogue["value"].keys()
    for entry in (entry for table in catalogue.values() for entry in table.values()):
        gaps = {frozenset(part.partition("}")[0] for part in text.split("{")[1:]) for text in entry}
        assert (len(entry), len(gaps)) == (len(LANGUAGES), 1)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("-0044-03-15", "15 March 44 BC"),
        ("1700-02-29", "29 February 1700"),
        ("19XX", "19XX"),
        ("1900-13-01", "1900-13-01"),
    ],
)
def test_a_date_is_shown_no_more_exactly_than_it_is_known(written, shown):
    assert Wording().date(written) == shown


def test_the_rest_of_the_record_is_one_glance_away(capsys, monkeypatch):
    messages = Talk(("GND of Uhland?", form("Uhland", "id"))).messages
    assert "Tübingen" not in messages[-1]["content"] and "Tübingen" in str(note(messages[-1])["rest"])
    show_answer(messages)
    assert "  Place of death: Tübingen" in capsys.readouterr().out
    pages = []
    monkeypatch.setattr(display, "show", lambda page, plain: pages.append(page))
    show_answer(messages)
    assert pages[0].index("118625063") < pages[0].index("<details>") < pages[0].index("Tübingen")


def test_a_wish_that_the_model_wrote_under_which_is_met():
    talk = Talk(("Where was Goethe born?", form("Goethe", "dates", which="birthplace")))
    assert "Place of birth: Frankfurt am Main" in talk.answer


def test_a_record_that_two_names_lead_to_is_stated_once():
    talk = Talk(("When was Max Frisch, or Frisch, born?", form(["Max Frisch", "Frisch"], "dates")))
    assert talk.answer.count("15 May 1911") == 1


def test_the_same_for_another_name_keeps_the_authority():
    first = ("What is the VIAF id of Hannah Arendt?", form("Hannah Arendt", "who"))
    assert "VIAF id: 7390328" in Talk(first, ("The same for Max Frisch.", form("Max Frisch", "who"))).answer


def test_an_author_whom_two_tools_name_is_named_once():
    talk = Talk(("Who wrote Madame Bovary?", form("Madame Bovary", "author", type="work")))
    (authors,) = [line for line in talk.lines if line.startswith("- Author")]
    assert authors.count("Flaubert") == 1


@pytest.mark.parametrize(
    "which", ["not the politician, but the writer", "writer, not politician", "man of letters"]
)
def test_a_namesake_is_chosen_however_the_form_words_it(which):
    asked = (
        "GND of Gottfried Keller, the writer?"
        if "letters" in which
        else "Gottfried Keller: the writer, no politician"
    )
    answer = Talk((asked, form("Gottfried Keller", "id", which=which))).answer
    assert WRITER in answer and POLITICIAN not in answer


def test_a_question_that_was_copied_as_a_name_is_not_looked_up():
    asked = "Als was war sie tätig?"
    talk = Talk(
        ("Wer war Hannah Arendt?", form("Hannah Arendt", "who")),
        (asked, form(asked, "occupation"), form([], "occupation")),
    )
    assert "Politologin" in talk.lines[1] and talk.called == ["search_gnd"]


def test_a_genitive_under_the_wrong_type_is_found():
    talk = Talk(("Wie hießen Justinus Kerners Kinder?", form("Justinus Kerners", "family", type="subject")))
    assert "Kerner, Theobald" in talk.answer


@pytest.mark.parametrize(
    ("asked", "stated"), [("Max Frisch in MARC", True), ("Marc asks for Max Frisch", False)]
)
def test_marc_is_a_format_and_marc_a_forename(asked, stated):
    assert ("100 1_ $a Frisch, Max" in Talk((asked, form("Max Frisch", "id"))).answer) == stated


def test_the_author_is_a_choice_among_namesakes_and_no_wish():
    answer = Talk(
        ("GND of Gottfried Keller, the author?", form("Gottfried Keller", "id", which="author"))
    ).answer
    assert WRITER in answer and POLITICIAN not in answer


def test_a_follow_up_searches_no_other_type_than_before():
    first = ("Wer war Hannah Arendt?", form("Hannah Arendt", "who"))
    assert Talk(first, ("Und ihr Beruf?", form([], "occupation", type="work"))).called == ["search_gnd"]


@pytest.mark.parametrize("name", ["Max Frosch", "Gottfried Koller", "Wilhelm Grumm"])
def test_a_name_that_is_only_similar_is_not_passed_off_as_the_one_asked_for(name):
    talk = Talk((f"When was {name} born?", form(name, "dates")))
    assert talk.lines[0] == f"“{name}” itself was not found. These names are only similar:"


@pytest.mark.parametrize("word", ["MARCO", "MARCEL", "MARCHE", "Marc 1911"])
def test_a_word_that_only_begins_like_marc_asks_for_no_marc_field(word):
    assert "100 1_" not in Talk((f"{word}: identifiers of Max Frisch?", form("Max Frisch", "id"))).answer


def test_marc_inside_a_name_asks_for_no_marc_field():
    talk = Talk(("GND of MARC CHAGALL and Max Frisch?", form(["MARC CHAGALL", "Max Frisch"], "id")))
    assert "118536109" in talk.answer and "100 1_" not in talk.answer
