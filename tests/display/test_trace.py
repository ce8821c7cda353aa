import pytest

from tests.loop.helpers import Person, Run
from workshop.display import columns, show_answer, table, trace
from workshop.loop import gate
from workshop.models import call
from workshop.transcript import by_loop

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_trace_has_proposal_decision_result_recovery_and_time():
    replies = ['search_gnd(name="Max Frish")', "It is 1595223-8."]
    first, last = trace.steps(Run(replies, person=Person({"name": "Max Frisch"})).messages)
    assert first.proposal == 'search_gnd({"name": "Max Frish"})'
    assert first.decision == 'edited to {"name": "Max Frisch"}'
    assert first.result.startswith("1 result from a fixture: Frisch, Max")
    assert "written as text" in first.recovery
    assert first.time.endswith(" s")
    assert (last.proposal, last.by) == ("Answer", "the model (a script, scripted)")
    assert "[UNVERIFIED" in last.result


def test_a_long_answer_keeps_its_markers_in_the_trace():
    (step,) = trace.steps(
        Run(["It is 1595223-8. " + " ".join(f"word{chr(97 + n % 26)}" for n in range(99))]).messages
    )
    assert "[UNVERIFIED: 1595223-8" in step.result


def test_the_way_on_is_not_cut_off_the_end_of_a_run():
    calls = [f'search_gnd({{"name": "{name}"}}) gave {"a hit " * 30}' for name in "ABCD"]
    (step,) = trace.steps([by_loop("assistant", "\n".join([*calls, "Carry on."]), {"stop": "model_error"})])
    assert step.result.splitlines()[4:] == ["Carry on."]


@pytest.mark.parametrize(
    ("module", "showing"),
    [
        (trace, lambda: trace.show_trace(Run([call(MARKUP, name=MARKUP), MARKUP]).messages)),
        (
            gate,
            lambda: gate._show_proposal(MARKUP, {MARKUP: f"{MARKUP}\n"}, False, {"recovery": MARKUP}),
        ),
        (table, lambda: table.show_table([MARKUP], [MARKUP] * 3, [[MARKUP, MARKUP, MARKUP * 3]])),
        (columns, lambda: columns.show_side_by_side(**{MARKUP: MARKUP})),
    ],
)
def test_a_models_markup_stays_text(monkeypatch, module, showing):
    pages = []
    monkeypatch.setattr(module, "show", lambda page, plain: pages.append(page))
    showing()
    assert "<img" not in pages[0]
    assert "&lt;img" in pages[0]


def test_not_found_after_a_refusal_is_not_left_to_pass_for_a_fact(capsys):
    show_answer(Run([call("search_gnd", name="Max Frisch"), "Not found."], person=Person(None)).messages)
    assert '[NOTE: The call to search_gnd with "Max Frisch" was refused' in capsys.readouterr().out
