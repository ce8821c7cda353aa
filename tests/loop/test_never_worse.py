"""With a model that calls well and answers rightly, the default loop does no worse than the plain one."""

import json

import pytest

from tests.loop.helpers import Person
from workshop.checks import without_markers
from workshop.models import Reply, ScriptedModel, call
from workshop.sources import offline
from workshop.tools import TOOLS, calculator, conversation, run_tool_loop
from workshop.transcript import note


def books_by(author: str):
    """The books by an author that we hold."""
    return [{"title": "Stiller"}, {"title": "Homo faber"}]


def numbers_of(*names, kind="gnd"):
    """A right run for these people: its form, its calls and its answer."""
    people = [next(one for one in offline.records("Person") if name in one.label) for name in names]
    calls = [call("search_gnd", name=person.name) for person in people]
    calls += [call("linked_ids", gnd=person.gnd) for person in people if kind != "gnd"]
    answer = " ".join(f"{one.name} ({one.life}) has {kind.upper()} {getattr(one, kind)}." for one in people)
    return {"names": [person.name for person in people], "want": [kind]}, calls, answer


def run_of(answer, *calls, **form):
    return {"names": [], "want": ["something else"]} | form, list(calls), answer


FRISCH, KELLER = numbers_of("Frisch, Max"), numbers_of("Keller, Gottfried | 1819")
SEARCH, TELL = call("search_gnd", name="Max Frisch"), call("find_work", title="Wilhelm Tell")
RECORD = call("get_record", identifier="118536109")
ABOUT_FRISCH = {"names": ["Max Frisch"], "want": ["dates"]}
QUESTIONS = {
    "Gottfried Keller, not the politician": KELLER,
    "Gottfried Keller, who wrote Der grüne Heinrich": KELLER,
    "The elder of the two Gottfried Kellers": KELLER,
    "Gottfried Keller and Max Frisch": numbers_of("Keller, Gottfried | 1819", "Frisch, Max"),
    "Thomas Mann's brother": numbers_of("Mann, Heinrich"),
    "Thomas and Heinrich Mann": numbers_of("Mann, Thomas", "Mann, Heinrich"),
    "Letters from 1947-1962, all to Max Frisch": FRISCH,
    "Max Frisch, for my reading list": FRISCH,
    "Don't guess! Max Frisch.": FRISCH,
    "No tools are broken, are they? Max Frisch then.": FRISCH,
    "frisch max": FRISCH,
    "FRISCH, MAX": FRISCH,
    "Max Frish": FRISCH,
    "Frischs Nummer bitte": FRISCH,
    "M. Frisch": FRISCH,
    "Mikä on Max Frischin tunniste?": FRISCH,
    "Макс Фриш": FRISCH,
    "马克斯·弗里施的编号是什么？": FRISCH,
    "The man who wrote Stiller": FRISCH,
    "Call 044 268 31 00 about Max Frisch": FRISCH,
    "Our shelfmark 1234567 is by Max Frisch": FRISCH,
    "Never mind the GND, the HLS for Max Frisch": numbers_of("Frisch, Max", kind="hls"),
    "Le DHS de Johanna Spyri": numbers_of("Spyri, Johanna", kind="hls"),
    "Il VIAF di Paul Klee": numbers_of("Klee, Paul", kind="viaf"),
    "Alfred Abegg, the younger": numbers_of("Abegg, Alfred | 1914"),
    "Both Alfred Abeggs": numbers_of("Abegg, Alfred | 1905", "Abegg, Alfred | 1914"),
    "Jeremias Gotthelf": numbers_of("Bitzius, Albert | 1797"),
    "Thanks": run_of("You are welcome.", want=["nothing"]),
    "What is an authority file?": run_of("A list of agreed names.", want=["nothing"]),
    "What is 247 * 254?": run_of("62738", call("calculator", expression="247 * 254")),
    "Which books by Max Frisch do we hold?": run_of(
        "Stiller and Homo faber.", call("books_by", author="Max Frisch"), names=["Max Frisch"], want=["works"]
    ),
    "Is there any item with an HLS id?": run_of("Yes.", call("sparql", query="ASK { ?s wdt:P902 ?o }")),
    "Whose is 118536109?": run_of("Max Frisch's.", RECORD, want=["whose"]),
    "Is 118536109 Max Frisch?": run_of("Yes.", RECORD, names=["Max Frisch"], want=["gnd"]),
    "How old did Max Frisch get?": run_of("He was 79.", SEARCH, RECORD, **ABOUT_FRISCH),
    "Was Max Frisch alive in 1950?": run_of("Yes, he was alive in 1950.", SEARCH, **ABOUT_FRISCH),
    "Was Max Frisch born in 1920?": run_of("No, not in 1920 but in 1911.", SEARCH, **ABOUT_FRISCH),
    "Who wrote Wilhelm Tell?": run_of(
        "Schiller.", TELL, names=["Wilhelm Tell"], type="Work", want=["author"]
    ),
    "Ada Muster?": run_of(
        "She is not in the data.", call("search_gnd", name="Ada Muster"), names=["Ada Muster"], want=["gnd"]
    ),
    "Summarise the hits for Annemarie Schwarzenbach": run_of(
        "Besides her, there is Annemarie Speerli.", call("search_gnd", name="Annemarie Schwarzenbach")
    ),
}  # fmt: skip


class Able:
    """Fills in the form when it is given one, makes its calls when it is offered tools, and then answers."""

    name, origin = "an able script", "scripted"

    def __init__(self, form, calls, answer):
        self.form = {"language": "English", "type": "Person", "which": ""} | form
        self.calls, self.answer = list(calls), answer

    def chat(self, request, on_text=None):
        if request.format:
            return Reply(json.dumps(self.form))
        if request.tools and self.calls:
            made, self.calls = [one for reply in self.calls for one in reply.tool_calls], []
            return Reply(tool_calls=made)
        return Reply(self.answer)


def alarms(last):
    return [line for line in note(last)["findings"] if not line.startswith("[NOTE")]


@pytest.mark.parametrize("knows_forms", [True, False])
@pytest.mark.parametrize("question", QUESTIONS)
def test_the_default_loop_does_no_worse_than_the_plain_one(question, knows_forms):
    form, calls, answer = QUESTIONS[question]
    own = [tool for tool in (calculator, books_by) if tool.__name__ in str(calls)]

    def last_message(recover):
        model = Able(form, calls, answer) if knows_forms else ScriptedModel([*calls, answer])
        return run_tool_loop(conversation(question), [*TOOLS, *own], model, Person(), recover=recover)[-1]

    ours, plain = last_message(True), last_message(False)
    assert without_markers(ours["content"]) == without_markers(plain["content"]) == answer
    assert len(alarms(ours)) <= len(alarms(plain))
