import pytest
from hypothesis import given
from hypothesis import strategies as st

from workshop.tools import ToolError, calculator


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("247 * 254", "62738"),
        (" -2 ** 2", "-4"),
        ("(1 + 2) / 4", "0.75"),
        ("6 / 3", "2"),
        ("0.1 + 0.2", "0.3"),
        ("2 ** 64", "18446744073709551616"),
        ("2 ** -1", "0.5"),
    ],
)
def test_arithmetic(expression, value):
    assert calculator(expression) == value


@pytest.mark.parametrize(
    "expression",
    [
        "9**9**9",
        "(10**200) * (10**200)",
        "0.1 ** -999",
        "1e999",
        "twelve times three",
        "",
        "1/0",
        "0 ** -1",
        "(-8) ** 0.5",
        "True + 1",
        "'a' * 9",
        "__import__('os')",
        "2 ^ 3",
        "1,5",
        "-" * 499 + "x",
        "1+" * 9999,
        "\0",
    ],
)
def test_anything_else_is_a_tool_error(expression):
    with pytest.raises(ToolError):
        calculator(expression)


@given(st.text("0123456789+-*/(). e", max_size=25))
def test_any_string_gives_a_number_or_a_tool_error(expression):
    try:
        result = calculator(expression)
    except ToolError:
        return
    assert abs(float(result)) < 1e301
