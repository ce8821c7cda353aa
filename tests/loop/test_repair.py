import pytest

from tests.loop.helpers import Run
from workshop.models import Reply

CALL = '{"name": "search_gnd", "parameters": {"name": "Robert Walser"}}'


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"```json\n{CALL}\n```",
        f"<tool_call>[{CALL}]</tool_call>",
        f"I will search.\n{CALL}",
        f"<think>Hm.</think>{CALL}",
        f'{{"type": "function", "function": {CALL}}}',
        '<|tools_prefix|>[{"search_gnd": {"name": "Robert Walser"}}]<|tools_suffix|>',
        "<function=search_gnd><parameter=name>Robert Walser</parameter></function>",
        "<tool_call>\n<function=search_gnd>\n<parameter=name>\nRobert Walser\n</parameter>\n</function>",
        '<invoke name="search_gnd"><parameter name="name">Robert Walser</parameter></invoke>',
        'search_gnd(name="Robert Walser")',
        '`search_gnd("Robert Walser")`',
        'search_gnd({"name": "Robert Walser"})',
    ],
)
def test_a_call_written_as_text_becomes_a_labelled_proposal(text):
    run = Run([text, "Done."])
    assert run.person.shown == [("search_gnd", {"name": "Robert Walser"})]
    assert "written as text" in run.recoveries[0]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Robert Walser", "born": "Biel"}',
        'search_gnd(open("x").read())',
        "Try search_gnd(name) some day.",
    ],
)
def test_anything_else_stays_text(text):
    run = Run([text])
    assert (run.said, run.person.shown) == (text, [])


def test_the_plain_loop_mends_nothing():
    assert Run([CALL], recover=False).said == CALL


@pytest.mark.parametrize(
    "text", ["<think>Is it 1595223-8?</think>\nHello.", "Is it 1595223-8?</think>Hello.", "Hello.<think>Or"]
)
def test_leaked_reasoning_is_removed(text):
    assert Run([text]).said == "Hello."


def test_a_call_that_was_only_thought_about_is_not_proposed():
    assert Run([f"<think>{CALL}</think>Hello."]).person.shown == []


def test_a_reply_stuck_repeating_is_cut_and_says_so():
    run = Run([Reply("She wrote. " + "And so on. " * 40 + "And", cut_off=True)])
    assert run.answer.count("so on") == 1
    assert "cut off" in run.answer


def test_a_table_rule_is_not_a_repetition():
    table = "| Name |\n|" + "-" * 90
    assert Run([table]).said == table


def test_half_a_call_counts_as_an_empty_reply():
    run = Run([Reply(CALL[:40], cut_off=True), "Hello."])
    assert (run.said, run.person.shown) == ("Hello.", [])
