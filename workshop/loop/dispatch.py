"""Running one approved call. Whatever happens, the outcome is one envelope."""

import inspect
import json
import time
from contextvars import copy_context
from typing import NamedTuple

from workshop.errors import PassingFault, ToolError
from workshop.loop.tool import Tool
from workshop.transcript import Arguments
from workshop.waiting import waited

TIMEOUT_SECONDS = 90.0


class Envelope(NamedTuple):
    ok: bool
    value: str = ""
    error: str = ""


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"


def dispatch(tool: Tool, arguments: Arguments, timeout: float = TIMEOUT_SECONDS) -> Envelope:
    context = copy_context()
    try:
        return waited(lambda: context.run(_attempt, tool, arguments), time.monotonic() + timeout)
    except TimeoutError:
        return Envelope(False, error=f"{tool.name} timed out after {timeout:g} seconds. It may still finish.")


def _attempt(tool: Tool, arguments: Arguments, retry: bool = True) -> Envelope:
    try:
        value = tool.function(**arguments)
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        return Envelope(True, text)
    except BaseException as error:
        if retry and is_passing(error) and not tool.writes:  # a write may have happened all the same
            return _attempt(tool, arguments, retry=False)
        return Envelope(False, error=error_text(error) or "The tool gave no reason.")


def is_passing(error: BaseException | None) -> bool:
    """Whether trying again could help. HTTP libraries wrap the real cause, so look down the chain."""
    if isinstance(error, ToolError):
        return isinstance(error, PassingFault)
    causes: list[BaseException] = []
    while error and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    refused = any(isinstance(cause, ConnectionRefusedError) for cause in causes)
    return not refused and any(isinstance(cause, TimeoutError | ConnectionError) for cause in causes)
