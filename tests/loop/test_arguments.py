import enum
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.loop.helpers import Run
from workshop.loop.tool import Tool
from workshop.models import Reply, call
from workshop.tools import TOOLS, ToolError
from workshop.transcript import proposal


def find(
    name: str, type: Literal["Person", "Work"] = "Person", limit: int = 5, years: list[int] | None = None
):
    """Find a record
    by its name.

    Args:
        name: What it is
            called.
    """
    return {"name": name, "limit": limit}


def test_the_schema_comes_from_types_and_docstring():
    schema = Tool(find).schema["function"]
    assert schema["description"] == "Find a record by its name."
    assert schema["parameters"]["required"] == ["name"]
    assert schema["parameters"]["properties"]["name"] == {
        "type": "string",
        "description": "What it is called.",
    }
    assert schema["parameters"]["properties"]["type"]["enum"] == ["Person", "Work"]


def test_a_bare_function_an_enum_and_a_coroutine_are_tools_too():
    Shelf = enum.StrEnum("Shelf", ["top", "bottom"])

    async def fetch(text, shelf: Shelf):
        return [text, shelf]

    assert Tool(fetch).schema["function"]["parameters"]["properties"]["shelf"]["enum"] == ["top", "bottom"]
    assert (
        Run([call("fetch", text="a", shelf="top"), "Done."], tools=[fetch]).results[0]["content"]
        == '["a", "top"]'
    )


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"name": "Walser", "limit": "3"}, {"name": "Walser", "limit": 3}),
        ({"name": "012274"}, {"name": "012274"}),
        ({"name": 118997718}, {"name": "118997718"}),
        ({"name": "[1]", "years": "[1906]"}, {"name": "[1]", "years": [1906]}),
        ({"name": "find", "arguments": {"name": "Spyri"}}, {"name": "Spyri"}),
        ({"parameters": '{"name": "Spyri"}'}, {"name": "Spyri"}),
        ('{"name": "Spyri"}', {"name": "Spyri"}),
        ({"name": {"type": "string", "value": "Spyri"}}, {"name": "Spyri"}),
        ({"name": "Spyri", "limit": {"value": "3"}}, {"name": "Spyri", "limit": 3}),
        ({"name": "Spyri", "type": None}, {"name": "Spyri"}),
        ({"name": "Spyri", "type": "work"}, {"name": "Spyri", "type": "Work"}),
    ],
)
def test_arguments_are_mended_by_declared_type_before_the_gate(sent, meant):
    run = Run([Reply(tool_calls=[proposal("find", sent)]), "Done."], tools=[find])
    assert run.person.shown == [("find", meant)]
    assert run.messages[1]["tool_calls"][0]["function"]["arguments"] == sent
    assert bool(run.recoveries) == (sent != meant)


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        (None, "name is missing"),
        ("", "name is missing"),
        ("null", "name is missing"),
        ([1], "JSON object"),
        ({"name": "Walser", "limit": "three"}, "limit is 'three'"),
        ({"name": "Walser", "limit": True}, "limit is True"),
        ({"name": "Walser", "limit": 2.5}, "limit is 2.5"),
        ({"name": "Walser", "born": 1878}, "born is unexpected"),
        ({"name": "Walser", "type": "Animal"}, "'Person' or 'Work'"),
    ],
)
def test_a_bad_argument_is_named_and_nobody_is_asked(sent, told):
    run = Run([Reply(tool_calls=[proposal("find", sent)]), "Sorry."], tools=[find])
    assert told in run.error()
    assert not run.person.shown
    assert isinstance(run.model.requests[1].messages[1]["tool_calls"][0]["function"]["arguments"], dict)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "type", "arguments", "gnd", "query", "years"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)


@given(JSON)
def test_validation_accepts_or_raises_tool_error_and_is_stable(sent):
    try:
        once = Tool(find).validated(sent)
    except ToolError:
        return
    assert Tool(find).validated(once) == once


@given(st.sampled_from([tool.__name__ for tool in TOOLS]), JSON)
def test_no_proposal_crashes_the_loop(name, sent):
    run = Run([Reply(tool_calls=[proposal(name, sent)]), "Done."], "What is the HLS id of Max Frisch?")
    assert run.messages[-1]["role"] == "assistant"
    assert run.results


def test_every_parameter_has_a_type_and_names_its_values():
    def shelve(book, copies: int | None = None, room: Literal["east", "west"] | None = None): ...

    book, copies, room = Tool(shelve).schema["function"]["parameters"]["properties"].values()
    assert (book["type"], copies["type"], room["type"]) == ("string", "integer", "string")
    assert room["description"] == "One of: east, west."
