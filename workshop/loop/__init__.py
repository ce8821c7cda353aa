"""The tool loop. Start reading in turns.py."""

from workshop.loop.declarations import Check, Omits, Returns, Takes, Writes
from workshop.loop.gate import approve
from workshop.loop.turns import run_tool_loop
from workshop.loop.view import model_view

__all__ = ["Check", "Omits", "Returns", "Takes", "Writes", "approve", "model_view", "run_tool_loop"]
