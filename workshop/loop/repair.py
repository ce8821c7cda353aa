"""Mending a reply where there is only one thing that it can have meant."""

import re
from dataclasses import replace

from workshop.loop.tool import Tools
from workshop.models import Reply
from workshop.models.ollama import without_repetition
from workshop.models.prompted import PACKAGING, is_only_calls, written_calls
from workshop.transcript import Message, Note

REASONING = re.compile(
    r"<(think|thinking)>.*?(?:</\1>|\Z)"
    r"|\A(?:(?!<think).)*?</think(?:ing)?>"  # some templates write the opening tag themselves
    r"|<\|inner_prefix\|>.*?(?:<\|inner_suffix\|>|\Z)",
    re.DOTALL,
)
TEMPLATE_TAG = re.compile(r"</?tool_response>")
HALF_A_CALL = re.compile(r'\s*(?:```\w*\s*)?(?:<tool_call>|<function[= ]|\[?\s*\{\s*"name")')


def is_empty(text: str) -> bool:
    """Whether a reply holds nothing but white space, a code fence or a template's tags."""
    return not PACKAGING.sub("", re.sub(r"\A\s*```\w*\n", "", text)).strip("` \t\r\n")


def repair(reply: Reply, tools: Tools) -> tuple[Reply, Note]:
    """The mended reply, and a note on what was mended."""
    mends, written = [], []
    if (text := REASONING.sub("", reply.content)) != reply.content:
        reply = replace(reply, content=text.strip())
        mends.append("removed leaked reasoning")
    if not reply.tool_calls and (written := _calls_in(reply.content, tools)):
        reply = replace(reply, content="", tool_calls=written, cut_off=False)
        mends.append("repaired a call that was written as text")
    if (text := TEMPLATE_TAG.sub("", reply.content)) != reply.content:
        reply = replace(reply, content=text.strip())
        mends.append("removed a leaked template tag")
    if (text := without_repetition(reply.content)) != reply.content:
        reply = replace(reply, content=text.strip(), cut_off=True)
        mends.append("cut a reply that was stuck repeating")
    if reply.cut_off and HALF_A_CALL.match(reply.content):
        reply = replace(reply, content="")
        mends.append("dropped a call that was cut off")
    noted: Note = {"recovery": "; ".join(mends)} if mends else {}
    if written:
        noted["repaired"] = True
    return reply, noted


def _calls_in(text: str, tools: Tools) -> list[Message]:
    """The calls that a text spells out. A write counts only with no words around it: it may be an example."""
    offered = [tool.schema for tool in tools.values() if not tool.writes or is_only_calls(text)]
    return written_calls(text, offered)
