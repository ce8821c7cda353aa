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
    MODEL = os.environ.get("WORKSHOP_MODEL", "thalhath/apertus:8b")
    ADDRESS = "http://127.0.0.1:11434"

import json
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor


def wait_for(work, seconds):
    running, deadline = ThreadPoolExecutor().submit(work), time.monotonic() + seconds
    while not running.done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"no result in {seconds} seconds")
        time.sleep(0.02)  # Windows can stop a short nap, but not a wait for the network
    return running.result()


def send(request, address=ADDRESS):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # no proxy
    url, text = f"{address}/api/chat", json.dumps(request).encode()
    return wait_for(lambda: json.load(direct.open(url, text, timeout=600)), 600)


def chat(messages, tools=()):
    request = {"model": MODEL, "messages": messages, "tools": tools, "stream": False}
    request["options"] = {"temperature": 0, "num_predict": 200}
    return send(request)["message"]


CATALOGUE = {"Heidi": "SPY 12", "Homo faber": "FRI 7", "Der Gehülfe": "WAL 3"}


def shelf_mark(title):
    return CATALOGUE.get(title, "not in the catalogue")


import inspect

REGISTRY = globals().get("REGISTRY", {})  # a second run of this cell keeps the tools
TYPES = {"integer": int, "string": str}


def register(function, description="", returns=None, **types):
    if not inspect.isfunction(function):
        raise ValueError("Begin with the function's bare name: register(shelf_mark, ...")
    if not description:
        raise ValueError("After the function, say in quotation marks what it is for.")
    for name, kind in {"returns": returns, **types}.items():
        if kind not in TYPES:
            raise ValueError(f'Write {name}="integer" or {name}="string".')
    arguments = list(inspect.signature(function).parameters)
    if set(types) != set(arguments):
        wanted = ", ".join(f'{name}="..."' for name in arguments)
        raise ValueError(f"Give a type for just the function's arguments: {wanted}")
    properties = {name: {"type": kind} for name, kind in types.items()}
    parameters = {"type": "object", "required": list(types), "properties": properties}
    name = function.__name__
    about = {"name": name, "description": description, "parameters": parameters}
    tool = {"function": function, "types": types, "returns": returns}
    REGISTRY[name] = tool | {"schema": {"type": "function", "function": about}}


def schemas(names):
    if isinstance(names, str) or not all(name in REGISTRY for name in names):
        raise ValueError(f"Give a list of registered tools, out of {list(REGISTRY)}.")
    return [REGISTRY[name]["schema"] for name in names]


register(shelf_mark, "Give the shelf mark of a book.", returns="string", title="string")


def add(a, b):
    return a + b


register(add, "Add two whole numbers.", returns="integer", a="integer", b="integer")


def problems(arguments, types):
    found = []
    for name in types:
        if name not in arguments:
            found.append(f"{name} is missing")
    for name in arguments:
        if name not in types:
            found.append(f"{name} is unexpected")
        elif type(arguments[name]) is not TYPES[types[name]]:
            found.append(f"{name} should be of type {types[name]}")
    return found


def dispatch(name, arguments, seconds=5):
    try:
        return {"ok": True, "value": run_checked(name, arguments, seconds), "error": None}
    except Exception as error:
        return {"ok": False, "value": None, "error": str(error)}


def run_checked(name, arguments, seconds):
    if name not in REGISTRY:
        raise ValueError(f"there is no tool {name}; the tools are {list(REGISTRY)}")
    tool = REGISTRY[name]
    if not isinstance(arguments, dict):
        raise ValueError("the arguments should be a dictionary")
    if found := problems(arguments, tool["types"]):
        raise ValueError("; ".join(found))
    try:
        value = wait_for(lambda: tool["function"](**arguments), seconds)
    except TimeoutError:
        value = wait_for(lambda: tool["function"](**arguments), seconds)
    if found := problems({"the result": value}, {"the result": tool["returns"]}):
        raise ValueError(found[0])
    return value


def run(question, tools, max_steps=4):
    messages = [{"role": "user", "content": question}]
    for _step in range(max_steps):
        reply = chat(messages, schemas(tools))
        messages.append(reply)
        if not reply.get("tool_calls"):
            return reply["content"]
        for call in reply["tool_calls"]:
            name = call["function"]["name"]
            arguments = call["function"]["arguments"]
            envelope = json.dumps(dispatch(name, arguments))
            print(name, arguments, "->", envelope)
            result = f"{envelope}\nNow answer in words."
            messages.append({"role": "tool", "tool_name": name, "content": result})
    return f"Stopped after {max_steps} steps."


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once
    try:
        print(run(" ".join(sys.argv[1:]) or "What is 1234 plus 4321?", list(REGISTRY)))
    except urllib.error.HTTPError as error:
        sys.exit(f"Ollama said: {error.read().decode()}")
    except OSError as error:
        sys.exit(f"Ollama does not answer at {ADDRESS}. Start it. ({error})")
