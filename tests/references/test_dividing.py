import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.references import OTHER_FIELDS
from workshop.models import ScriptedModel
from workshop.references import cut, left_over
from workshop.references.dividing import EXAMPLES, FIELDS, divide

ARENDT = 'Arendt, Hannah. "We Refugees." Menorah Journal 31 (1943): 69-77.'


@pytest.mark.parametrize(("reference", "others"), list(zip(EXAMPLES, OTHER_FIELDS, strict=True)))
def test_title_and_source_lead_to_the_other_fields(reference, others):
    values = cut(reference, *EXAMPLES[reference])
    assert [values["title"], values["source"]] == [text.rstrip(".") for text in EXAMPLES[reference]]
    assert (values["author"], values["year"], values["volume"], values["pages"]) == others


def test_a_slip_in_copying_gives_the_spelling_of_the_reference():
    assert cut(ARENDT, "we refugees", "Menora Journal")["source"] == "Menorah Journal"


def test_what_the_reference_lacks_stays_empty():
    values = cut("Robert Walser, Der Gehülfe", "Der Gehülfe", "Bruno Cassirer")
    assert values == dict.fromkeys(FIELDS, "") | {"author": "Robert Walser", "title": "Der Gehülfe"}


def test_a_number_in_the_title_or_in_an_address_is_no_year():
    assert cut("Orwell, G.: 1984. https://example.org/2020/x", "1984")["year"] == ""


@given(st.text(max_size=80), st.text(max_size=20), st.text(max_size=20), st.data())
def test_every_value_stands_in_the_reference(noise, title, source, data):
    reference = ARENDT + noise
    title = data.draw(st.sampled_from([title, reference[data.draw(st.slices(len(reference)))]]))
    assert all(value in reference for value in cut(reference, title, source).values())


@pytest.mark.parametrize("reply", ["", "[1]", '{"title": 3}', '{"title": "We Ref'])
def test_an_unusable_reply_gives_no_title(reply):
    values = divide(ARENDT, ScriptedModel([reply, reply]))
    assert (values["title"], values["author"], values["year"]) == ("", "", "1943")


def test_the_model_is_asked_for_the_author_only_if_none_stands_in_front():
    model = ScriptedModel([json.dumps({"title": "Stiller", "source": ""}), '{"author": "Max Frisch"}'])
    assert divide("Stiller, by Max Frisch", model)["author"] == "Max Frisch"
    assert divide("Max Frisch: Stiller", ScriptedModel(['{"title": "Stiller"}']))["author"] == "Max Frisch"


def test_what_no_field_holds_is_left_over():
    reference = "Frisch, Max: Stiller. Berlin: Suhrkamp, 1954. Urgent!"
    assert left_over(reference, cut(reference, "Stiller", "Suhrkamp")) == "Berlin … Urgent!"
