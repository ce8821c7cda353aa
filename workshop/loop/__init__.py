"""The tool loop. Start reading in turns.py."""

from workshop.loop.declarations import Check, Finds, Narrows, Omits, Returns, Takes, Writes
from workshop.loop.gate import approve
from workshop.loop.start import model_view, run_tool_loop

__all__ = [
    "Check",
    "Finds",
    "Narrows",
    "Omits",
    "Returns",
    "Takes",
    "Writes",
    "approve",
    "model_view",
    "run_tool_loop",
]
