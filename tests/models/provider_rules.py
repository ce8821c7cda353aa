"""Stand-ins for the hosted providers. Each refuses a request that breaks a rule of the real service.

Each proposes the calculator until it has its own call's result, and reasons in secret before it does.
"""

import json

SUM = {"expression": "6 * 7"}
ANSWER = "42, says GND 1595223-8."
FORM = '{"about": ["Ida Senn"]}'
THINKING = [
    {"type": "thinking", "thinking": "A product.", "signature": "c2VhbGVk"},
    {"type": "redacted_thinking", "data": "aGlkZGVu"},
]
SIGNATURE = "c2lnbmVk"


class Refused(Exception):
    pass


def insist(condition, rule):
    if not condition:
        raise Refused(rule)


def openai(path, body):
    insist(path.endswith("/responses"), "Function tools are not supported with reasoning here.")
    insist(all("name" in tool for tool in body.get("tools", [])), "Missing parameter: tools[0].name")
    made = [item for item in body["input"] if item.get("type") == "function_call"]
    answered = [item["call_id"] for item in body["input"] if item.get("type") == "function_call_output"]
    insist([call["call_id"] for call in made] == answered, "No tool output found for function call.")
    insist(not any("id" in call for call in made), "A call was provided without its reasoning item.")
    schema = body.get("text", {}).get("format", {}).get("schema")
    insist(not schema or schema.get("type") == "object", "The schema must be of type object.")
    if body.get("tools") and SUM not in [json.loads(call["arguments"]) for call in made]:
        item = {"type": "function_call", "call_id": "x", "name": "calculator", "arguments": json.dumps(SUM)}
    else:
        text = ANSWER if not schema else '{"value": "yes"}' if "value" in schema["properties"] else FORM
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return {"status": "completed", "output": [{"type": "reasoning", "id": "rs", "summary": []}, item]}


def anthropic(path, body):
    waiting, is_done = [], False
    for place, message in enumerate(body["messages"]):
        blocks = message["content"]
        insist(message["role"] == ["user", "assistant"][place % 2], "Roles must alternate.")
        insist(all(block.get("text", "x").strip() for block in blocks), "Text blocks must hold text.")
        insist([block.get("tool_use_id") for block in blocks[: len(waiting)]] == waiting, "Results go first.")
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if SUM in [block.get("input") for block in blocks]:
            insist(blocks[:2] == THINKING, "Expected `thinking` or `redacted_thinking`, unchanged.")
            is_done = True
    if body.get("tools") and not is_done:
        content = [*THINKING, {"type": "tool_use", "id": "x", "name": "calculator", "input": SUM}]
    else:
        fenced = f"Here it is:\n```json\n{FORM}\n```"
        content = [{"type": "text", "text": fenced if "schema" in body.get("system", "") else ANSWER}]
    usage = {"input_tokens": 1, "output_tokens": 1}
    return {"type": "message", "role": "assistant", "content": content, "usage": usage}


def gemini(path, body):
    is_done = False
    for turn in body["contents"]:
        for first in [part for part in turn["parts"] if "functionCall" in part][:1]:
            is_own = first["functionCall"]["args"] == SUM
            wanted = SIGNATURE if is_own else "skip_thought_signature_validator"
            insist(first.get("thoughtSignature") == wanted, "Function call is missing a thought_signature.")
            is_done |= is_own
    parts = [part for turn in body["contents"] for part in turn["parts"]]
    made, answered = (
        [part[key] for part in parts if key in part] for key in ("functionCall", "functionResponse")
    )
    ids = ["call-7" if call["args"] == SUM else None for call in made]
    insist(
        [one.get("id") for one in made] == ids == [one.get("id") for one in answered], "Ids must come back."
    )
    if body.get("tools") and not is_done:
        part = {
            "functionCall": {"id": "call-7", "name": "calculator", "args": SUM},
            "thoughtSignature": SIGNATURE,
        }
    else:
        part = {"text": FORM if "responseJsonSchema" in body["generationConfig"] else ANSWER}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def strict(provider):
    """An answer for `tests.servers.serving`."""
    rules = {"openai": openai, "anthropic": anthropic, "gemini": gemini}[provider]

    def answer(exchange):
        try:
            exchange.reply(rules(exchange.path, json.loads(exchange.body)))
        except Refused as rule:
            exchange.reply({"error": {"message": str(rule)}}, 400)

    return answer
