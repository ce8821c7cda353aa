"""Lesson 01 as one script: python first_tool_loop.py "What is 1234 plus 4321?"

Generated from 01_first_tool_loop.ipynb. It needs only Python and Ollama.
"""

import os
import signal
import sys

try:  # with the workshop package, it also runs on the recordings
    from workshop import MODEL
    from workshop.course.stand_in import ollama_address

    ADDRESS = ollama_address()
except ImportError:
    MODEL, ADDRESS = os.environ.get("WORKSHOP_MODEL", "thalhath/apertus:8b"), "http://127.0.0.1:11434"

import json
import urllib.request

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # not through the office proxy


def chat(messages, tools=(), address=ADDRESS):
    body = {"model": MODEL, "messages": messages, "tools": list(tools), "stream": False}
    body["options"] = {"temperature": 0, "num_predict": 200}
    with direct.open(f"{address}/api/chat", json.dumps(body).encode(), timeout=600) as response:
        return json.load(response)["message"]


REGISTRY = {}


def register(handler, description, returns, **types):
    properties = {name: {"type": kind} for name, kind in types.items()}
    parameters = {"type": "object", "required": list(types), "properties": properties}
    function = {"name": handler.__name__, "description": description, "parameters": parameters}
    schema = {"type": "function", "function": function}
    REGISTRY[handler.__name__] = {"handler": handler, "schema": schema, "types": types, "returns": returns}


def add(a, b):
    return a + b


def word_count(text):
    return len(text.split())


register(add, "Add two whole numbers.", returns="integer", a="integer", b="integer")
register(word_count, "Count the words in a text.", returns="integer", text="string")


TYPES = {"integer": int, "string": str}


def problems(arguments, types):
    if not isinstance(arguments, dict):
        return ["the arguments should be an object"]
    found = [f"{name} is missing" for name in types if name not in arguments]
    found += [f"{name} is unexpected" for name in arguments if name not in types]
    for name, value in arguments.items():
        if name in types and type(value) is not TYPES[types[name]]:
            found.append(f"{name} should be of type {types[name]}, not {value!r}")
    return found


from concurrent.futures import ThreadPoolExecutor


def run_with_timeout(handler, arguments, seconds):
    for _ in range(2):
        running = ThreadPoolExecutor().submit(handler, **arguments)
        try:
            return running.result(timeout=seconds)
        except TimeoutError:
            continue
    raise TimeoutError(f"no result in {seconds} seconds, twice")


def dispatch(name, arguments, seconds=5):
    try:
        if name not in REGISTRY:
            raise ValueError(f"there is no tool {name}; the tools are {list(REGISTRY)}")
        tool = REGISTRY[name]
        if found := problems(arguments, tool["types"]):
            raise ValueError("; ".join(found))
        value = run_with_timeout(tool["handler"], arguments, seconds)
        if found := problems({"the result": value}, {"the result": tool["returns"]}):
            raise ValueError(found[0])
        return {"ok": True, "value": value, "error": None}
    except Exception as error:
        return {"ok": False, "value": None, "error": str(error)}


def run(question, max_steps=4):
    messages = [{"role": "user", "content": question}]
    for _ in range(max_steps):
        reply = chat(messages, [tool["schema"] for tool in REGISTRY.values()])
        messages.append(reply)
        if not reply.get("tool_calls"):
            return reply["content"]
        for call in reply["tool_calls"]:
            name, arguments = call["function"]["name"], call["function"]["arguments"]
            envelope = json.dumps(dispatch(name, arguments))
            print(name, json.dumps(arguments), "->", envelope)
            result = f"{envelope}\nNow answer in words."
            messages.append({"role": "tool", "tool_name": name, "content": result})
    return f"Stopped after {max_steps} steps."


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl-C ends a wait at once, on Windows too
    try:
        print(run(" ".join(sys.argv[1:]) or "What is 1234 plus 4321?"))
    except urllib.error.HTTPError as error:
        sys.exit(f"Ollama said: {error.read().decode()}")
    except OSError as error:
        sys.exit(f"Ollama does not answer at {ADDRESS}. Start it and try again. ({error})")
