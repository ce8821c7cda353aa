"""A plain function as a tool: the schema that the model reads, and validation of what it sends."""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from workshop.errors import ToolError, WorkshopError
from workshop.loop.declarations import Check, Finds, Narrows, Omits, Returns, Takes, WholeRecords, Writes
from workshop.models.interface import Schema
from workshop.models.prompted import WRAPPERS
from workshop.transcript import Arguments, parsed

Function = Callable[..., Any]
Tools = dict[str, "Tool"]


def toolbox(functions: Sequence[Function]) -> Tools:
    """A `Tool` for each function, by its name."""
    tools = {tool.name: tool for tool in map(_tool_for, functions)}
    if len(tools) < len(set(functions)):
        raise WorkshopError("Two of the tools have the same name. Rename one.")
    return tools


@lru_cache(maxsize=128)
def _tool_for(function: Function) -> "Tool":
    try:
        return Tool(function)
    except Exception as error:
        reason = str(error).partition("\n")[0]
        cure = "Give a function with plain types"
        raise WorkshopError(f"{function!r} cannot be a tool. {cure}: {reason}") from error


class Tool:
    """What a function's signature, docstring and declarations say about it."""

    def __init__(self, function: Function) -> None:
        from docstring_parser import parse

        self.function, self.name = function, function.__name__
        hints = get_type_hints(function, include_extras=True)
        docstring = parse(inspect.getdoc(function) or "")
        described = {argument.arg_name: argument.description for argument in docstring.params}
        self.description = " ".join((docstring.description or "").split())
        self.parameters = {
            name: Parameter(parameter, hints.get(name, Any), described.get(name))
            for name, parameter in inspect.signature(function).parameters.items()
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }
        self.required = [parameter for parameter in self.parameters.values() if parameter.required]
        # The names of the parameters that the desk fills in for a search, or "" where there is none.
        names = list(self.parameters)
        self.name_argument = next((parameter.name for parameter in self.required if not parameter.takes), "")
        self.type_argument = next((name for name in names if self.parameters[name].options), "")
        self.detail_argument = next((name for name in names if _declared(hints.get(name), Narrows)), "")
        self.whole_argument = next((name for name in names if _declared(hints.get(name), WholeRecords)), "")
        self.gives_whole_records = bool(_declared(list(hints.values()), WholeRecords))
        # `Writes()` belongs on the result. But wherever it was put, the tool must not run unasked.
        defaults = [parameter.default for parameter in self.parameters.values()]
        self.writes = bool(_declared([*hints.values(), *defaults], Writes))
        result = hints.get("return")
        self.omits = {field for omits in _declared(result, Omits) for field in omits.fields}
        self.finds: list[str] = [finds.type for finds in _declared(result, Finds)]
        self._says_what_it_returns = bool(_declared(result, Returns))
        self.returns: dict[str, str] = {}
        """The field of a record that holds each kind of value: {"wikidata": "id"}."""
        for returns in _declared(result, Returns):
            self.returns |= returns.fields

    @property
    def types(self) -> list[str]:
        """The types of record that a search can find. An empty list means that it does not say."""
        return self.finds or (self.parameters[self.type_argument].options if self.type_argument else [])

    @property
    def is_declared(self) -> bool:
        """Whether its declarations tell the desk when to call it. The desk never calls a tool that writes."""
        adds_nothing = self._says_what_it_returns and not self.returns and not self.writes
        return self.is_search or self.is_step or adds_nothing

    @property
    def is_search(self) -> bool:
        """Whether it finds records by a name alone, as `search_gnd` does."""
        takes_one_text = len(self.required) == 1 and self.required[0].schema_for_model["type"] == "string"
        return bool(self.returns and self.name_argument and takes_one_text and not self.writes)

    @property
    def is_step(self) -> bool:
        """Whether it finds records by identifiers alone, as `linked_ids` does."""
        return bool(self.returns and self.required and not self.name_argument and not self.writes)

    @property
    def schema(self) -> Schema:
        """What the model is told of this tool."""
        offered = [parameter for name, parameter in self.parameters.items() if name != self.whole_argument]
        parameters = {
            "type": "object",
            "required": [parameter.name for parameter in self.required],
            "properties": {parameter.name: parameter.schema_for_model for parameter in offered},
        }
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}

    def validated(self, proposed: Any) -> Arguments:
        """The arguments as the function would get them. Raises ToolError."""
        arguments = self.unwrapped(proposed)
        # A null means "not given", except where the argument is required and may be null.
        takes_null = [one.name for one in self.required if "null" in one.types]
        given = {name: value for name, value in arguments.items() if value is not None or name in takes_null}
        problems = [f"{one.name} is missing" for one in self.required if one.name not in given]
        problems += [f"{name} is unexpected" for name in given if name not in self.parameters]
        if problems:
            takes = ", ".join(name for name in self.parameters if name != self.whole_argument)
            raise ToolError(f"{'; '.join(problems)}. {self.name} takes: {takes or 'no arguments'}.")
        return {name: self.parameters[name].validated(value) for name, value in given.items()}

    def with_defaults(self, arguments: Arguments) -> Arguments:
        """The arguments, with the default of each one that is not given."""
        return {name: arguments.get(name, parameter.default) for name, parameter in self.parameters.items()}

    def unwrapped(self, proposed: Any) -> Arguments:
        """The arguments, also where the model has put a whole call in their place."""
        arguments = as_object(proposed)
        for key in WRAPPERS:  # {"name": "search_gnd", "arguments": {"name": "Spyri"}}
            beside = [value for name, value in arguments.items() if name != key]
            if key in arguments and key not in self.parameters and beside in ([], [self.name]):
                return as_object(arguments[key])
        return arguments


def as_object(proposed: Any) -> Arguments:
    """Arguments as a dict, whether they came as one, as JSON text or as null."""
    arguments = parsed(proposed.strip()) if isinstance(proposed, str) else proposed
    if arguments is None or arguments == "":
        return {}
    if not isinstance(arguments, dict):
        raise ToolError(f"The arguments should be a JSON object, not {repr(proposed)[:80]}.")
    return arguments


class Parameter:
    """One parameter of a tool: its schema, its declarations, and validation of a value for it."""

    def __init__(self, parameter: inspect.Parameter, hint: Any, description: str | None) -> None:
        from pydantic import ConfigDict, TypeAdapter

        self.name, self.default = parameter.name, parameter.default
        self.required = parameter.default is parameter.empty
        self.takes: list[str] = [kind for takes in _declared_directly(hint, Takes) for kind in takes.kinds]
        self.checks: list[Check] = _declared_directly(hint, Check)
        # Inside a list, because pydantic takes no configuration for a bare model or dataclass.
        config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
        self.adapter: TypeAdapter[list[Any]] = TypeAdapter(list[hint], config=config)
        list_schema = self.adapter.json_schema()
        self.schema: Schema = _without_references(list_schema["items"], list_schema.get("$defs", {}))
        alternatives = self.schema.get("anyOf", [self.schema])  # `int | None` has two
        self.types = [one.get("type") for one in alternatives]
        self.options = [value for one in alternatives for value in one.get("enum", [])]
        self.description = " ".join((description or "").split())

    @property
    def schema_for_model(self) -> Schema:
        """The schema with one plain `type` and a `description`: some chat templates read only those."""
        type = next((kind for kind in self.types if kind not in (None, "null")), "string")
        allowed = f"One of: {', '.join(map(str, self.options))}." if self.options else ""
        description = f"{self.description} {allowed}".strip()
        return self.schema | {"type": type} | ({"description": description} if description else {})

    def validated(self, value: Any) -> Any:
        """The value as the function would get it. Raises ToolError."""
        from pydantic import ValidationError

        try:
            (value,) = self.adapter.validate_python([self._mend(value)])
        except ValidationError as error:
            reason = error.errors()[0]["msg"].replace("Input should", "it should")
            raise ToolError(f"{self.name} is {repr(value)[:80]}, but {reason}.") from None
        for check in self.checks:
            value = check.function(value)
        return value

    def _mend(self, value: Any) -> Any:
        """The value without a small model's slips. The declared type decides, so "012274" stays text."""
        types = set(self.types)
        if _is_filled_in_schema(value) and not types & {"object", None}:
            value = value["value"]
        if isinstance(value, bool) and not types & {"boolean", None}:
            raise ToolError(f"{self.name} is {value}, but it should not be true or false.")
        if not isinstance(value, str):
            return value
        if types & {"array", "object"} and "string" not in types:
            return parsed(value)
        alike = [option for option in self.options if str(option).lower() == value.lower()]
        return alike[0] if len(alike) == 1 else value


def _is_filled_in_schema(value: Any) -> bool:
    """Whether the model has copied the schema and filled it in: {"type": "string", "value": "Bern"}."""
    return isinstance(value, dict) and value.keys() - {"type", "description", "enum"} == {"value"}


def _without_references(schema: Any, definitions: Schema) -> Any:
    """The schema with each `$ref` written out, because Ollama does not follow them."""
    if isinstance(schema, list):
        return [_without_references(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if name := schema.get("$ref", "").rpartition("/")[2]:
        others = {key: value for key, value in definitions.items() if key != name}
        return _without_references(definitions.get(name, {"type": "object"}), others)
    return {key: _without_references(value, definitions) for key, value in schema.items()}


def _declared(hint: Any, kind: type) -> list[Any]:
    """The declarations of one kind, wherever they stand in a type hint."""
    if isinstance(hint, kind) or hint is kind:
        return [hint]
    parts = hint if isinstance(hint, tuple | list) else get_args(hint)
    return [item for part in parts for item in _declared(part, kind)]


def _declared_directly(hint: Any, kind: type) -> list[Any]:
    """The declarations on the value itself, also inside `… | None`, but not on the items of a list."""
    if get_origin(hint) is Annotated:
        return [item for item in hint.__metadata__ if isinstance(item, kind)]
    optional = type(None) in get_args(hint)
    return [item for inner in get_args(hint) for item in _declared_directly(inner, kind)] if optional else []
