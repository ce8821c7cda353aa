"""Requests of the kinds that the loop sends."""

from workshop.transcript import proposal

CALCULATOR = {
    "type": "function",
    "function": {
        "name": "calculator",
        "description": "Work out a sum.",
        "parameters": {
            "type": "object",
            "required": ["expression"],
            "properties": {"expression": {"type": "string", "description": "Such as 2 + 3."}},
        },
    },
}
FORM_SCHEMA = {
    "type": "object",
    "properties": {
        "want": {"type": "array", "items": {"enum": ["viaf", "gnd"]}, "maxItems": 2},
        "about": {
            "type": "array",
            "items": {"type": "string", "maxLength": 40, "pattern": "^[A-Za-z ]{1,40}$"},
            "maxItems": 2,
        },
    },
    "required": ["want", "about"],
}


def user(text):
    return {"role": "user", "content": text}


def calculated(*sums):
    """An assistant message that proposes these sums, and a result for each."""
    proposed = [proposal("calculator", {"expression": written}) for written in sums]
    results = [{"role": "tool", "tool_name": "calculator", "content": "42"} for _ in sums]
    return [{"role": "assistant", "content": "", "tool_calls": proposed}, *results]


# A filled form, calls that no model made, a blank reply, and user messages in a row.
LOOPS_OWN = [
    {"role": "system", "content": "Be brief."},
    user("What is 40 + 2, and 21 * 2?"),
    {"role": "assistant", "content": '{"want": [], "about": []}'},
    *calculated("40 + 2", "21 * 2"),
    user("Now answer."),
    {"role": "assistant", "content": "\n"},
    user("Your reply was empty."),
    user("And what is 6 * 7?"),
]
