"""Telling whether a function is still the one that was measured, across a restart."""

import dis
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType


def fingerprint(subject: object) -> str:
    """A digest of its code, and of the texts, functions and models that the code names."""
    parts = _parts(subject, {"__main__", getattr(subject, "__module__", "")}, [])
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]


def _parts(value: object, own_modules: set[str], within: list[object]) -> Iterator[str]:
    """Only the author's own functions are opened. A library's count by their name."""
    yield type(value).__name__
    if isinstance(value, str | bytes | int | float):
        yield repr(value)
    elif isinstance(value, FunctionType) and value.__module__ not in own_modules:
        yield value.__qualname__
    elif not any(value is outer for outer in within):
        for member in _members(value):
            yield from _parts(member, own_modules, [*within, value])


def _members(value: object) -> list[object]:
    match value:
        case FunctionType():
            return [value.__code__, value.__defaults__, value.__kwdefaults__, *_named_by(value)]
        case CodeType():
            return [value.co_code, value.co_names, value.co_consts]
        case MethodType():
            return [value.__func__, value.__self__]
        case partial():
            return [value.func, value.args, value.keywords]
        case dict():
            return list(value.items())
        case list() | tuple():
            return list(value)
        case set() | frozenset():
            return [*sorted(map(repr, value))]
    return [getattr(value, name, None) for name in ("name", "origin")]  # of a model


def _named_by(function: FunctionType) -> Iterator[object]:
    """A list or dictionary in a closure is where a function keeps count, so it is left out."""
    yield from (function.__globals__.get(name) for name in _names(function.__code__))
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not assigned yet
            if not isinstance(cell.cell_contents, list | dict | set):
                yield cell.cell_contents


def _names(code: CodeType) -> Iterator[str]:
    """The global names that it reads."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
