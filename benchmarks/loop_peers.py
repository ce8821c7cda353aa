"""Other tool loops, set up as their documentation advises for Ollama, on our tools and system prompt."""

import functools
import inspect
import os
from typing import get_type_hints

from workshop import settings
from workshop.evaluation import Attempt
from workshop.models import Request
from workshop.tools import SYSTEM_PROMPT, TOOLS, ToolError
from workshop.transcript import proposal

TURNS = 5


def bare(tool, on_error=None):
    """The same function, name and docstring, without our declarations in its type hints."""

    @functools.wraps(tool)
    def function(*arguments, **named):
        try:
            return tool(*arguments, **named)
        except ToolError as error:
            raise on_error(str(error)) if on_error else error from None

    hints, signature = get_type_hints(tool), inspect.signature(tool)
    parameters = [
        parameter.replace(annotation=hints[name]) for name, parameter in signature.parameters.items()
    ]
    function.__annotations__ = hints
    function.__signature__ = signature.replace(parameters=parameters, return_annotation=str)
    return function


class OutOfTime(BaseException):
    """Not an Exception, so that no loop takes it for a failed call and carries on."""


def as_proposals(calls):
    """A peer's calls in our shape, so that the raw results show where a run went."""
    return [{"role": "assistant", "content": "", "tool_calls": [proposal(*call)]} for call in calls]


def pydantic_ai(model):
    from pydantic_ai import Agent, AgentRunError, ModelRetry, RunUsage, UsageLimits, capture_run_messages
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    agent = Agent(
        OllamaModel(model, provider=OllamaProvider(base_url=f"{settings.ollama_url()}/v1")),
        instructions=SYSTEM_PROMPT,
        tools=[bare(tool, ModelRetry) for tool in TOOLS],
        model_settings={"temperature": 0, "max_tokens": Request.max_tokens},
        retries=2,
    )

    def attempt(question):
        usage, limits = RunUsage(), UsageLimits(request_limit=TURNS)
        with capture_run_messages() as messages:
            try:
                answer = Attempt(agent.run_sync(question, usage=usage, usage_limits=limits).output)
            except (AgentRunError, OutOfTime) as error:
                answer = Attempt(repr(error), answered=False)
        parts = [part for message in messages for part in message.parts if part.part_kind == "tool-call"]
        answer.messages = as_proposals((part.tool_name, part.args) for part in parts)
        answer.tokens_read, answer.tokens_written = usage.input_tokens, usage.output_tokens
        return answer

    return attempt


def smolagents(model):
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or it fetches a price list
    from smolagents import AgentError, LiteLLMModel, ToolCallingAgent, tool

    options = {"num_ctx": 8192, "temperature": 0, "max_tokens": Request.max_tokens}
    engine = LiteLLMModel(f"ollama_chat/{model}", api_base=settings.ollama_url(), **options)
    tools = [tool(bare(function)) for function in TOOLS]

    def attempt(question):
        agent = ToolCallingAgent(
            tools, engine, instructions=SYSTEM_PROMPT, max_steps=TURNS, verbosity_level=-1
        )
        try:
            answer = Attempt(str(agent.run(question)))
        except (AgentError, OutOfTime) as error:
            answer = Attempt(repr(error), answered=False)
        made = [call for step in agent.memory.steps for call in getattr(step, "tool_calls", None) or []]
        answer.messages = as_proposals((call.name, call.arguments) for call in made)
        usage = agent.monitor.get_total_token_counts()
        answer.tokens_read, answer.tokens_written = usage.input_tokens, usage.output_tokens
        return answer

    return attempt
