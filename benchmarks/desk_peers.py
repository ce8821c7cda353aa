"""pydantic-ai, set up as its documentation advises for Ollama, on our tools and system prompt."""

import asyncio
import functools
import inspect
import json
from typing import get_type_hints

from workshop import settings
from workshop.evaluation import Attempt
from workshop.models import Request
from workshop.tools import SYSTEM_PROMPT, TOOLS, ToolError
from workshop.transcript import parsed, proposal

# The most that our loop can make: two forms, an answer, five turns, two stalls, a reminder and a last word.
REQUESTS = 12
RETRIES = 3
SECONDS = 240  # for a question. Once it overflows the context, each further request takes minutes.


def bare(tool, on_error):
    """The same function, name and docstring, without our declarations in its type hints."""

    @functools.wraps(tool)
    def function(*arguments, **named):
        try:
            return tool(*arguments, **named)
        except ToolError as error:
            raise on_error(str(error)) from None

    hints, signature = get_type_hints(tool), inspect.signature(tool)
    parameters = [
        parameter.replace(annotation=hints[name]) for name, parameter in signature.parameters.items()
    ]
    function.__annotations__ = hints
    function.__signature__ = signature.replace(parameters=parameters, return_annotation=str)
    return function


def in_our_shape(parts):
    """A peer's exchange as a transcript, so that the raw results show where a run went."""
    for part in parts:
        if part.part_kind == "user-prompt":
            yield {"role": "user", "content": part.content}
        elif part.part_kind == "tool-call":
            yield {
                "role": "assistant",
                "content": "",
                "tool_calls": [proposal(part.tool_name, parsed(part.args_as_json_str()))],
            }
        elif part.part_kind == "tool-return":
            yield {"role": "tool", "tool_name": part.tool_name, "content": part.content}
        elif part.part_kind == "retry-prompt" and part.tool_name:
            yield {
                "role": "tool",
                "tool_name": part.tool_name,
                "content": json.dumps({"error": str(part.content)}),
            }


def pydantic_ai(model):
    from pydantic_ai import Agent, AgentRunError, ModelRequest, ModelRetry, UsageLimits, capture_run_messages
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    agent = Agent(
        OllamaModel(model, provider=OllamaProvider(base_url=f"{settings.ollama_url()}/v1")),
        instructions=SYSTEM_PROMPT,
        tools=[bare(tool, ModelRetry) for tool in TOOLS],
        model_settings={"temperature": 0, "max_tokens": Request.max_tokens},
        retries=RETRIES,
    )
    event_loop = asyncio.new_event_loop()

    def attempt(*questions):
        history, limits = [], UsageLimits(request_limit=REQUESTS)
        for question in questions:
            with capture_run_messages() as messages:
                try:
                    run = agent.run(question, message_history=history, usage_limits=limits)
                    result = event_loop.run_until_complete(asyncio.wait_for(run, SECONDS))
                    answer, history = Attempt(result.output), result.all_messages()
                except (AgentRunError, TimeoutError) as error:
                    answer = Attempt(repr(error), answered=False)
                    history = [*history, ModelRequest.user_text_prompt(question)]
        answer.messages = list(in_our_shape(part for message in messages for part in message.parts))
        answer.messages.append({"role": "assistant", "content": answer.answer})
        return answer

    return attempt
