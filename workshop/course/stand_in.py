"""An address for lessons that call Ollama directly: Ollama's own, or a local server that replays."""

import json
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from workshop import settings
from workshop.display import show_notice
from workshop.errors import NotRecorded, WorkshopError
from workshop.models import Model, Ollama, Reply, Request, open_model
from workshop.models.ollama_connection import connect, package

EXPLAINED = 424  # a status that Ollama never sends: the error already names its cure
MALFORMED = 'The request must be JSON such as {"messages": [{"role": "user", "content": "Hello"}]}.'


def ollama_address() -> str:
    """The address to which a lesson sends `/api/chat`."""
    model = open_model(tell=show_notice)
    if isinstance(model, Ollama):
        return settings.ollama_url()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(StandIn, model))
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def connect_ollama() -> None:
    """Make `ollama.chat` use `ollama_address()`, past any proxy. Call this before `import ollama`."""
    vars(package())["chat"] = connect(ollama_address()).chat


class StandIn(BaseHTTPRequestHandler):
    """Answers a request as Ollama does, with the model's whole reply at once."""

    def __init__(self, model: Model, *connection: Any) -> None:
        self.model = model
        super().__init__(*connection)

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            if (self.command, self.path) != ("POST", "/api/chat"):
                raise WorkshopError("This is a stand-in for Ollama. It answers only POST /api/chat.")
            body = _answer(self.model, _read_request(sent))
            self.send_response(200)
        except (WorkshopError, OSError) as error:
            body = {"error": str(error)}
            # The cause is also in the status line, which is all that `urllib` shows of an error.
            self.send_response(EXPLAINED, " ".join(str(error).split()).encode("ascii", "replace").decode())
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST

    def log_message(self, *_: object) -> None:
        """Log nothing, so that the notebook's output stays clean."""


def _read_request(sent: bytes) -> Request:
    try:
        body = json.loads(sent)
        # The `ollama` package leaves out an empty content.
        messages = [{"role": message["role"], "content": "", **message} for message in body["messages"]]
        tools = [tool for tool in body.get("tools") or [] if tool["function"]["name"]]
        most = (body.get("options") or {}).get("num_predict", 0)
        limit = most if most > 0 else Request.max_tokens
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WorkshopError(f"{MALFORMED} Each tool needs a function with a name.") from None
    try:
        return Request(messages, tools, body.get("format"), limit)
    except ValueError as error:
        raise WorkshopError(str(error)) from None


def _answer(model: Model, request: Request) -> dict[str, Any]:
    try:
        reply = model.chat(request)
    except NotRecorded as missing:  # an error would leave the lesson's next cells without a reply
        reply = Reply(f"[No model wrote this. {missing}]")
    proposed = {"tool_calls": reply.tool_calls} if reply.tool_calls else {}
    return {
        "model": model.name,
        "message": {"role": "assistant", "content": reply.content, **proposed},
        "done": True,
        "done_reason": "length" if reply.cut_off else "stop",
        "prompt_eval_count": reply.tokens_read,
        "eval_count": reply.tokens_written,
    }
