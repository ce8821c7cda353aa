"""Hosted models, each through its maker's SDK. One is used only when the person names it."""

import json
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from workshop.errors import ModelError
from workshop.models.interface import OnText, Origin, Reply, Request, Schema
from workshop.models.shapes import Thoughts, for_anthropic, for_gemini, for_openai, moment, system_prompt
from workshop.transcript import parsed, proposal
from workshop.waiting import wait_for

TIMEOUT_SECONDS = 300
# Hosted models count their hidden reasoning as output, so a local model's limit would leave no answer.
REASONING_TOKENS = 4000


class Hosted:
    """A model at OpenAI, Anthropic or Google, named like `openai:MODEL`."""

    origin: Origin = "live"

    def __init__(self, name: str) -> None:
        self.name = name
        self.provider, _, self.model = name.partition(":")
        self.thoughts: Thoughts = {}

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        module, variable, ask = PROVIDERS[self.provider]
        if not self.model:
            raise ModelError(f"Name the model after the colon: {self.provider}:MODEL")
        if not (key := os.environ.get(variable, "").strip()):
            raise ModelError(f"{self.name} needs a key in the environment variable {variable}.")
        try:
            sdk = import_module(module)
        except ImportError:
            cure = f'In the project, run: pip install ".[{self.provider}]"'
            raise ModelError(f"{self.name} needs its SDK. {cure}") from None
        try:
            reply = wait_for(lambda: ask(self, sdk, key, request))
        except Exception as error:
            # Services quote a wrong key, whole or in part, so no word that holds a piece of it is kept.
            words = ["[key]" if key[:7] in word or key[-4:] in word else word for word in str(error).split()]
            raise ModelError(f"{self.name} failed: {' '.join(words)[:400]}") from None
        if on_text and reply.content:
            on_text(reply.content)
        return reply


def _functions(request: Request, schema_name: str) -> list[dict[str, Any]]:
    """The tools, with their parameters under the name that a provider gives them."""
    return [
        {
            "name": function["name"],
            "description": function.get("description", ""),
            schema_name: function.get("parameters", {"type": "object", "properties": {}}),
        }
        for function in (tool["function"] for tool in request.tools)
    ]


def _ask_openai(hosted: Hosted, sdk: Any, key: str, request: Request) -> Reply:
    """Ask through OpenAI's Responses API. Its Chat Completions refuses tools to a model that reasons."""
    options: dict[str, Any] = {}
    if functions := _functions(request, "parameters"):  # strict would make every parameter a required one
        options["tools"] = [{"type": "function", **function, "strict": False} for function in functions]
    if request.format:
        schema = request.format if _wants_object(request) else _in_object(request.format)
        options["text"] = {
            "format": {"type": "json_schema", "name": "reply", "schema": schema, "strict": False}
        }
    with sdk.OpenAI(api_key=key, timeout=TIMEOUT_SECONDS, max_retries=1) as client:
        response = client.responses.create(
            model=hosted.model,
            input=for_openai(request.messages),
            max_output_tokens=request.max_tokens + REASONING_TOKENS,
            store=False,  # or OpenAI keeps the conversation for later requests
            **options,
        )
    reply = _read_openai(response)
    if request.format and not _wants_object(request) and isinstance(filled := parsed(reply.content), dict):
        reply.content = json.dumps(filled.get("value"), ensure_ascii=False)
    return reply


def _wants_object(request: Request) -> bool:
    return isinstance(request.format, dict) and request.format.get("type") == "object"


def _in_object(schema: Schema) -> Schema:
    """The schema wrapped in an object, because OpenAI takes no other kind."""
    return {"type": "object", "properties": {"value": schema}, "required": ["value"]}


def _read_openai(response: Any) -> Reply:
    if response.error:
        raise RuntimeError(response.error.message)
    reply = Reply(cut_off=response.status == "incomplete")
    for item in response.output or []:
        if item.type == "function_call":
            reply.tool_calls.append(proposal(item.name, parsed(item.arguments)))
        elif item.type == "message":
            reply.content += "".join(
                part.refusal if part.type == "refusal" else part.text for part in item.content
            )
    if usage := response.usage:
        reply.tokens_read, reply.tokens_written = usage.input_tokens, usage.output_tokens
    return reply


def _ask_anthropic(hosted: Hosted, sdk: Any, key: str, request: Request) -> Reply:
    system = system_prompt(request.messages)
    if request.format:
        system += f"\nReply with nothing but JSON that fits this schema: {json.dumps(request.format)}"
    options = {"tools": _functions(request, "input_schema"), "system": system.strip()}
    with sdk.Anthropic(api_key=key, timeout=TIMEOUT_SECONDS, max_retries=1) as client:
        response = client.messages.create(
            model=hosted.model,
            messages=for_anthropic(request.messages, hosted.thoughts),
            max_tokens=request.max_tokens + REASONING_TOKENS,
            **{name: value for name, value in options.items() if value},
        )
    reply = _read_anthropic(response)
    if reply.tool_calls:
        thinking = [block for block in response.content if block.type in ("thinking", "redacted_thinking")]
        hosted.thoughts[moment(request.messages)] = [block.to_dict() for block in thinking]
    if _wants_object(request) and "{" in reply.content:  # it was only asked, and may add a code fence
        reply.content = reply.content[reply.content.index("{") : reply.content.rfind("}") + 1 or None]
    return reply


def _read_anthropic(response: Any) -> Reply:
    blocks = response.content or []  # Ollama sends null for an empty reply
    return Reply(
        "".join(block.text for block in blocks if block.type == "text"),
        [proposal(block.name, block.input) for block in blocks if block.type == "tool_use"],
        response.stop_reason in ("max_tokens", "model_context_window_exceeded"),
        response.usage.input_tokens,
        response.usage.output_tokens,
    )


def _ask_gemini(hosted: Hosted, sdk: Any, key: str, request: Request) -> Reply:
    config: dict[str, Any] = {
        "automatic_function_calling": {"disable": True},  # or the SDK would run calls past the gate
        "system_instruction": system_prompt(request.messages) or None,
        "max_output_tokens": request.max_tokens + REASONING_TOKENS,
    }
    if functions := _functions(request, "parameters_json_schema"):
        config["tools"] = [{"function_declarations": functions}]
    if request.format:
        config |= {"response_mime_type": "application/json", "response_json_schema": request.format}
    contents, limit = for_gemini(request.messages, hosted.thoughts), {"timeout": TIMEOUT_SECONDS * 1000}
    with sdk.Client(api_key=key, vertexai=False, http_options=limit) as client:
        response = client.models.generate_content(model=hosted.model, contents=contents, config=config)
    if made := [_gemini_call(part) for part in response.parts or [] if part.function_call]:
        hosted.thoughts[moment(request.messages)] = made
    return _read_gemini(response)


def _gemini_call(part: Any) -> dict[str, Any]:
    """A call as Gemini wants it back: with its id and its signature."""
    call = {"name": part.function_call.name, "args": part.function_call.args or {}}
    if part.function_call.id:
        call["id"] = part.function_call.id
    signature = {"thought_signature": part.thought_signature} if part.thought_signature else {}
    return {"function_call": call, **signature}


def _read_gemini(response: Any) -> Reply:
    reply = Reply(cut_off=bool(response.candidates) and response.candidates[0].finish_reason == "MAX_TOKENS")
    for part in response.parts or []:
        if part.function_call:
            reply.tool_calls.append(proposal(part.function_call.name, part.function_call.args or {}))
        elif not part.thought:
            reply.content += part.text or ""
    if usage := response.usage_metadata:
        reply.tokens_read = usage.prompt_token_count or 0
        reply.tokens_written = usage.candidates_token_count or 0
    return reply


class Provider(NamedTuple):
    module: str
    key_variable: str
    ask: Callable[[Hosted, Any, str, Request], Reply]


PROVIDERS = {
    "openai": Provider("openai", "OPENAI_API_KEY", _ask_openai),
    "anthropic": Provider("anthropic", "ANTHROPIC_API_KEY", _ask_anthropic),
    "gemini": Provider("google.genai", "GEMINI_API_KEY", _ask_gemini),
}
