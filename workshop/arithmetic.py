"""Arithmetic on text that a model wrote. The text is parsed and walked, never run."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from workshop.errors import ToolError

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
LONGEST = 500
MOST_DIGITS = 300
ONLY_ARITHMETIC = "Give only numbers, + - * / ** and brackets, for example (3 + 4) * 2."
TOO_LARGE = f"The result would have more than {MOST_DIGITS} digits."


def evaluate(expression: str) -> float:
    """The value of an expression such as `(3 + 4) * 2`. Anything but arithmetic raises ToolError."""
    if len(expression) > LONGEST:
        raise ToolError(f"The expression is longer than {LONGEST} characters.")
    try:
        value = _value_of(ast.parse(expression.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError):
        raise ToolError(f"That is not arithmetic. {ONLY_ARITHMETIC}") from None
    except ZeroDivisionError:
        raise ToolError("That divides by zero.") from None
    except OverflowError:
        raise ToolError(TOO_LARGE) from None
    if isinstance(value, int):
        return value
    value = float(f"{value:.15g}")  # 0.1 + 0.2 is 0.3
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _value_of(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return _checked(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value_of(operand)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            first, second = _value_of(left), _value_of(right)
            if isinstance(sign, ast.Pow) and first and second * math.log10(abs(first)) > MOST_DIGITS:
                raise ToolError(TOO_LARGE)  # before it is worked out: 9**9**9 would take hours
            return _checked(OPERATORS[type(sign)](first, second))
    raise ToolError(f"{ast.unparse(node)[:40]} is not allowed. {ONLY_ARITHMETIC}")


def _checked(number: float | complex) -> float:
    """The number, if it is real and not too large. Otherwise raises ToolError."""
    if isinstance(number, complex):
        raise ToolError("The result is not a real number.")
    if abs(number) >= 10**MOST_DIGITS:
        raise ToolError(TOO_LARGE)
    return number
