"""A few minutes on a real model: python scripts/real_model_check.py MODEL

The chain from a name to an HLS id must come out right, an identifier from memory must be marked, and
OpenAI's and Anthropic's SDKs must make a round trip through Ollama's compatible endpoints.
"""

import os
import sys

from workshop import settings
from workshop.display.trace import show_trace
from workshop.evaluation import Case
from workshop.records.identifiers import find_identifiers
from workshop.tools import TOOLS, calculator, conversation, run_tool_loop
from workshop.transcript import note, results

CHAIN = Case(
    "What is the HLS id of Annemarie Schwarzenbach?",
    {"012274": "hls"},
    {"118997718": "gnd", "Q123368": "wikidata"},
)


def ask(messages, tools, model, **options):
    show_trace(transcript := run_tool_loop(messages, tools, model, **options))
    return transcript


def failures(model):
    last = ask(conversation(CHAIN.question), TOOLS, model)[-1]
    if not CHAIN.is_right(last["content"]):
        yield "the chain did not end in the right HLS id"
    memory = "Answer from memory: what is the GND number of Hannah Arendt?"
    transcript = ask([{"role": "user", "content": memory}], [], model)
    noted = note(transcript[-1])
    unmarked = find_identifiers(noted.get("answer", "")) and "[UNVERIFIED" not in transcript[-1]["content"]
    if noted["stop"] != "answered" or unmarked:
        yield "the answer from memory was missing or unmarked"
    for provider in ("openai", "anthropic"):
        # These endpoints sample at temperature 1, and a small model makes a call in about one try of four.
        question = [{"role": "user", "content": "Use the calculator: what is 247 * 254?"}]
        tries = (ask(question, [calculator], f"{provider}:{model}", max_turns=2) for _ in range(40))
        if not any(completed_round_trip(transcript) for transcript in tries):
            yield f"{provider}'s SDK made no round trip"


def completed_round_trip(transcript):
    return any(results(transcript)) and note(transcript[-1])["stop"] != "model_error"


if __name__ == "__main__":
    settings.override(offline=True, auto_approve=True, replay="never", tier="4b")
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        del os.environ[name]  # no real key or address is used
    os.environ.update(OPENAI_BASE_URL=f"{settings.ollama_url()}/v1", ANTHROPIC_BASE_URL=settings.ollama_url())
    os.environ.update(OPENAI_API_KEY="not-a-real-key", ANTHROPIC_API_KEY="not-a-real-key")
    failed = list(failures(sys.argv[1]))
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)
