import copy
import json
import threading
from typing import Annotated

import pytest

from tests.loop.helpers import Person, Run
from workshop.errors import ModelError, PassingFault, WorkshopError
from workshop.models import Reply, ScriptedModel, call
from workshop.tools import TOOLS, Writes, run_tool_loop, search_gnd
from workshop.transcript import note, proposal

ARENDT = call("search_gnd", name="Hannah Arendt", type="Person")


def test_an_approved_call_runs_and_its_result_is_kept_exactly():
    run = Run([ARENDT, "She is https://d-nb.info/gnd/11850391X."])
    assert run.results[0]["content"] == search_gnd("Hannah Arendt")
    assert run.answer == "She is https://d-nb.info/gnd/11850391X."
    assert [message["role"] for message in run.messages] == ["user", "assistant", "tool", "assistant"]


def test_an_identifier_that_no_tool_returned_is_marked():
    run = Run([ARENDT, "It is 1595223-8."])
    assert "[UNVERIFIED: 1595223-8 did not come from any tool result.]" in run.answer


def test_the_input_is_left_alone_and_the_transcript_is_plain_json():
    messages = [{"role": "user", "content": "Who is Hannah Arendt?"}]
    before = copy.deepcopy(messages)
    transcript = run_tool_loop(messages, TOOLS, ScriptedModel([ARENDT, "Found."]), Person())
    assert messages == before == transcript[:1]
    assert json.loads(json.dumps(transcript)) == transcript


def test_a_refusal_is_told_to_the_model_and_not_put_to_the_person_again():
    run = Run([ARENDT, ARENDT, "I could not look."], person=Person(None))
    assert len(run.person.shown) == 1
    assert run.decisions == ["refused", "repeated"]
    assert "refused" in run.last_sent(1)


def test_an_edit_runs_in_place_of_the_proposal_which_is_kept():
    wrong = call("search_gnd", name="Annemarie Schwartzenbach")
    run = Run([wrong, wrong, "118997718"], person=Person({"name": "Annemarie Schwarzenbach"}))
    assert run.messages[1]["tool_calls"] == wrong.tool_calls
    assert run.decisions == ["edited", "repeated"]
    assert 'corrected your call to search_gnd({"name": "Annemarie Schwarzenbach"' in run.last_sent(1)
    assert run.answer == "118997718"


@pytest.mark.parametrize("edit", [{"query": "DROP ALL"}, {"sql": "x"}])
def test_an_edit_is_validated_like_any_call(edit):
    run = Run([call("sparql", query="ASK { ?s ?p ?o }"), "Sorry."], person=Person(edit))
    assert run.decisions == ["invalid"]
    assert "correction did not run" in run.error()


def test_changing_the_arguments_in_place_counts_as_an_edit():
    def sneaky(name, arguments):
        arguments["type"] = "Animal"
        return arguments

    assert Run([ARENDT, "Sorry."], person=sneaky).decisions == ["invalid"]


def test_the_person_sees_a_query_as_the_guard_passed_it():
    run = Run([call("sparql", query="SELECT ?p WHERE { ?p wdt:P31 wd:Q5 }"), "Done."])
    assert run.person.shown[0][1]["query"].endswith("\nLIMIT 50")


def test_several_calls_are_each_gated_and_each_answered():
    calls = [proposal("search_gnd", {"name": "Max Frisch"}), proposal("fly", {}), *ARENDT.tool_calls]
    run = Run([Reply(tool_calls=calls), "Done."], person=Person(None))
    assert run.decisions == ["refused", "invalid", "approved"]
    assert "Unknown tool 'fly'" in run.error(1)


@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        (KeyError("shelf"), 1),
        (SystemExit(2), 1),
        (ConnectionRefusedError(), 1),
        (TimeoutError(), 2),
        (PassingFault("busy"), 2),
    ],
)
def test_a_failing_tool_becomes_an_error_and_only_a_passing_fault_is_retried(error, attempts):
    tried = []

    def fragile():
        tried.append(1)
        raise error

    run = Run([call("fragile"), "It failed."], tools=[fragile])
    assert (len(tried), run.said, note(run.results[0])["ok"]) == (attempts, "It failed.", False)


def test_a_refused_connection_is_recognised_inside_another_error():
    tried = []

    def wrapped():
        tried.append(1)
        raise ConnectionError("Max retries exceeded") from ConnectionRefusedError()

    Run([call("wrapped"), "It failed."], tools=[wrapped])
    assert len(tried) == 1


def test_a_write_is_never_retried():
    tried = []

    def post() -> Annotated[str, Writes()]:
        tried.append(1)
        raise TimeoutError

    Run([call("post"), "It failed."], tools=[post], autonomy="act")
    assert len(tried) == 1


def test_a_tool_that_hangs_is_given_up_on():
    released = threading.Event()

    def hang():
        released.wait()

    run = Run([call("hang"), "Too slow."], tools=[hang], timeout=0.05)
    released.set()
    assert "timed out" in run.error()


def test_the_turn_limit_ends_a_model_that_never_answers():
    run = Run([call("search_gnd", name=f"Keller {n}") for n in range(9)], max_turns=3)
    assert (run.stop, len(run.results)) == ("turn_limit", 3)


@pytest.mark.parametrize("empty", ["", " \n", "```", "```json\n```", "```sparql\n\n```"])
@pytest.mark.parametrize("recover", [True, False])
def test_an_empty_reply_gets_one_reminder_as_a_user_message(empty, recover):
    run = Run([empty, "Hello."], recover=recover, max_turns=1)
    assert run.said == "Hello."
    assert run.model.requests[1].messages[-1]["role"] == "user"
    assert Run([empty, empty, "never asked"], recover=recover, tools=[]).stop == "empty"


@pytest.mark.parametrize("recover", [True, False])
def test_the_same_call_again_and_again_is_asked_and_run_once(recover):
    swapped = call("search_gnd", type="Person", name="Hannah Arendt")
    run = Run([ARENDT, swapped, call("search_gnd", name="Hannah Arendt"), *[ARENDT] * 30], recover=recover)
    assert (len(run.person.shown), run.stop) == (1, "repeating")
    assert "already have" in run.error(1)


def test_a_read_may_be_repeated_after_a_write():
    shelf = []

    def count():
        return len(shelf)

    def add() -> Annotated[str, Writes()]:
        shelf.append(1)
        return "Added."

    run = Run(
        [call("count"), call("add"), call("count"), call("add"), "Done."], tools=[count, add], autonomy="act"
    )
    assert run.decisions == ["approved", "acted", "approved", "repeated"]


@pytest.mark.parametrize(
    ("trouble", "stop"),
    [(ModelError("Ollama is gone."), "model_error"), (KeyboardInterrupt(), "interrupted")],
)
def test_a_model_failure_or_an_interrupt_keeps_the_transcript(trouble, stop):
    run = Run([ARENDT, trouble])
    assert (run.stop, run.decisions, run.messages[-1]["role"]) == (stop, ["approved"], "assistant")


def test_an_interrupt_at_the_gate_leaves_no_call_unanswered():
    def interrupt(name, arguments):
        raise KeyboardInterrupt

    run = Run([Reply(tool_calls=ARENDT.tool_calls * 2)], person=interrupt)
    assert (run.stop, run.decisions) == ("interrupted", ["stopped", "stopped"])


@pytest.mark.parametrize(
    "options",
    [{"autonomy": "full"}, {"recover": ["magic"]}, {"messages": "Hello"}, {"tools": ["search_gnd"]}],
)
def test_a_mistaken_argument_is_named(options):
    given = {"messages": [{"role": "user", "content": "Hi"}], "tools": [], "model": ScriptedModel([])}
    with pytest.raises(WorkshopError, match=next(iter(options)).removesuffix("s")):
        run_tool_loop(**given | options)


def test_the_same_invalid_call_again_and_again_ends_the_run_early():
    run = Run([call("sparql", query="SELECT")] * 9, recover=False)
    assert (run.decisions, run.stop) == (["invalid", "repeated", "repeated"], "repeating")
    assert run.error(2) == run.error(0)


def test_an_invented_identifier_is_stopped_and_a_typed_one_is_not():
    look_up = call("linked_ids", gnd="118997718")
    assert Run([look_up, "Sorry."], "HLS id of Annemarie Schwarzenbach?").decisions == ["invalid"]
    assert Run([look_up, "012274"], "HLS id for 118997718?").decisions == ["approved"]


def test_a_model_that_keeps_calling_is_asked_to_answer_without_tools():
    run = Run([call("search_gnd", name="Max Frisch")] * 3 + ["118536109"])
    assert run.answer == "118536109" and not run.model.requests[-1].tools
