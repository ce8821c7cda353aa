"""pydantic-ai, set up as its documentation advises for Ollama, on our tools and system prompt."""

import functools
import inspect
from typing import get_type_hints

from pydantic_ai import Agent, AgentRunError, ModelRequest, ModelRetry, UsageLimits
from pydantic_ai.models.ollama import OllamaModel
from pydantic_ai.providers.ollama import OllamaProvider

from workshop import settings
from workshop.models import Request
from workshop.tools import SYSTEM_PROMPT, TOOLS, ToolError

RETRIES = 3


def bare(tool):
    """The function as our plain loop offers it to a model: no declarations, and no `whole`."""

    @functools.wraps(tool)
    def function(*arguments, **named):
        try:
            return tool(*arguments, **named)
        except ToolError as error:
            raise ModelRetry(str(error)) from None

    hints, signature = get_type_hints(tool), inspect.signature(tool)
    hints.pop("whole", None)
    parameters = [
        one.replace(annotation=hints[name]) for name, one in signature.parameters.items() if name in hints
    ]
    function.__annotations__ = hints
    function.__signature__ = signature.replace(parameters=parameters, return_annotation=str)
    return function


def pydantic_ai(model, requests):
    agent = Agent(
        OllamaModel(model, provider=OllamaProvider(base_url=f"{settings.ollama_url()}/v1")),
        instructions=SYSTEM_PROMPT,
        tools=list(map(bare, TOOLS)),
        model_settings={"temperature": 0, "max_tokens": Request.max_tokens},
        retries=RETRIES,
    )

    def converse(questions):
        history, limits = [], UsageLimits(request_limit=requests)
        for question in questions:
            try:
                result = agent.run_sync(question, message_history=history, usage_limits=limits)
            except AgentRunError as error:
                history = [*history, ModelRequest.user_text_prompt(question)]
                yield {"answer": f"No answer: {error}", "by": "loop", "steps": []}
                continue
            history = result.all_messages()
            parts = [part for message in result.new_messages() for part in message.parts]
            steps = [[[part.tool_name, part.args]] for part in parts if part.part_kind == "tool-call"]
            yield {"answer": result.output, "by": "live", "steps": steps}

    return converse
