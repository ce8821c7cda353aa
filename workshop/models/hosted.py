"""Hosted models, each through its maker's SDK. One is used only when the person names it."""

import json
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple

from workshop.errors import ModelError
from workshop.models.interface import OnText, Reply, Request
from workshop.models.shapes import for_anthropic, for_gemini, for_openai, system_prompt
from workshop.transcript import parsed, proposal

TIMEOUT_SECONDS = 300
# Hosted models count their hidden reasoning as output, so a local model's limit would leave no answer.
REASONING_TOKENS = 4000


class Hosted:
    origin: Literal["live", "replayed", "scripted"] = "live"

    def __init__(self, name: str) -> None:
        self.name = name
        self.provider, _, self.model = name.partition(":")
        self.signatures: dict[str, bytes] = {}
        """Gemini signs a call with its reasoning, and wants the signature back on later turns."""

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        module, variable, ask = PROVIDERS[self.provider]
        if not self.model:
            raise ModelError(f"Name the model after the colon: {self.provider}:MODEL")
        if not (key := os.environ.get(variable, "").strip()):
            raise ModelError(f"{self.name} needs a key in the environment variable {variable}.")
        try:
            sdk = import_module(module)
        except ImportError:
            raise ModelError(
                f'{self.name} needs its SDK. In the project, run: pip install ".[{self.provider}]"'
            ) from None
        try:
            reply = ask(self, sdk, key, request)
        except Exception as error:
            # Services quote a wrong key, whole or in part, so no word that holds a piece of it is kept.
            words = ["[key]" if key[:7] in word or key[-4:] in word else word for word in str(error).split()]
            raise ModelError(f"{self.name} failed: {' '.join(words)[:400]}") from None
        if on_text and reply.content:
            on_text(reply.content)
        return reply


def _openai(hosted: Hosted, sdk: Any, key: str, request: Request) -> Reply:
    options: dict[str, Any] = {"tools": list(request.tools)} if request.tools else {}
    if request.format:
        options["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": request.format},
        }
    with sdk.OpenAI(api_key=key, timeout=TIMEOUT_SECONDS, max_retries=1) as client:
        response = client.chat.completions.create(
            model=hosted.model,
            messages=for_openai(request.messages),
            max_completion_tokens=request.max_tokens + REASONING_TOKENS,
            **options,
        )
    choice, usage = response.choices[0], response.usage
    proposed = [
        proposal(c.function.name, parsed(c.function.arguments)) for c in choice.message.tool_calls or []
    ]
    counts = (usage.prompt_tokens, usage.completion_tokens) if usage else (0, 0)
    return Reply(choice.message.content or "", proposed, choice.finish_reason == "length", *counts)


def _anthropic(hosted: Hosted, sdk: Any, key: str, request: Request) -> Reply:
    functions = [tool["function"] for tool in request.tools]
    tools = [
        {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}
        for f in functions
    ]
    system = system_prompt(request.messages)
    if request.format:
        system += f"\nReply with nothing but JSON that fits this schema: {json.dumps(request.format)}"
    options = {name: value for name, value in {"tools": tools, "system": system.strip()}.items() if value}
    with sdk.Anthropic(api_key=key, timeout=TIMEOUT_SECONDS, max_retries=1) as client:
        response = client.messages.create(
            model=hosted.model,
            messages=for_anthropic(request.messages),
            max_tokens=request.max_tokens + REASONING_TOKENS,
            **options,
        )
    text = "".join(block.text for block in response.content if block.type == "text")
    proposed = [proposal(block.name, block.input) for block in response.content if block.type == "tool_use"]
    usage = response.usage
    return Reply(
        text, proposed, response.stop_reason == "max_tokens", usage.input_tokens, usage.output_tokens
    )


def _gemini(hosted: Hosted, sdk: Any, key: str, request: Request) -> Reply:
    config: dict[str, Any] = {
        "automatic_function_calling": {"disable": True},  # or the SDK would run calls past the gate
        "system_instruction": system_prompt(request.messages) or None,
        "max_output_tokens": request.max_tokens + REASONING_TOKENS,
    }
    if functions := [tool["function"] for tool in request.tools]:
        declared = [
            {"name": f["name"], "description": f["description"], "parameters_json_schema": f["parameters"]}
            for f in functions
        ]
        config["tools"] = [{"function_declarations": declared}]
    if request.format:
        config |= {"response_mime_type": "application/json", "response_json_schema": request.format}
    contents = for_gemini(request.messages)
    for part in (part for content in contents for part in content["parts"] if "function_call" in part):
        part["thought_signature"] = hosted.signatures.get(json.dumps(part["function_call"], sort_keys=True))
    with sdk.Client(api_key=key, vertexai=False, http_options={"timeout": TIMEOUT_SECONDS * 1000}) as client:
        response = client.models.generate_content(model=hosted.model, contents=contents, config=config)
    reply = Reply(cut_off=bool(response.candidates) and response.candidates[0].finish_reason == "MAX_TOKENS")
    for part in response.parts or []:
        if call := part.function_call:
            reply.tool_calls.append(proposal(call.name, call.args or {}))
            hosted.signatures[json.dumps({"name": call.name, "args": call.args or {}}, sort_keys=True)] = (
                part.thought_signature
            )
        elif not part.thought:
            reply.content += part.text or ""
    if usage := response.usage_metadata:
        reply.tokens_read, reply.tokens_written = (
            usage.prompt_token_count or 0,
            usage.candidates_token_count or 0,
        )
    return reply


class Provider(NamedTuple):
    module: str
    key_variable: str
    ask: Callable[[Hosted, Any, str, Request], Reply]


PROVIDERS = {
    "openai": Provider("openai", "OPENAI_API_KEY", _openai),
    "anthropic": Provider("anthropic", "ANTHROPIC_API_KEY", _anthropic),
    "gemini": Provider("google.genai", "GEMINI_API_KEY", _gemini),
}
