"""An address for lesson 01, which speaks plain HTTP: Ollama's own, or the recordings served on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from workshop import settings
from workshop.errors import ModelError
from workshop.models import Model, Ollama, Request, open_model


def ollama_address() -> str:
    """Where to send `/api/chat`."""
    model = open_model()
    if isinstance(model, Ollama):
        return settings.ollama_url()
    server = stand_in(model)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def stand_in(model: Model) -> ThreadingHTTPServer:
    """A server that answers as Ollama does when it is told not to stream."""

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            try:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                reply = model.chat(Request(body["messages"], body.get("tools", ()), body.get("format")))
            except (ModelError, ValueError, KeyError, TypeError) as error:
                return self._send(400, {"error": str(error)})
            proposed = {"tool_calls": reply.tool_calls} if reply.tool_calls else {}
            message = {"role": "assistant", "content": reply.content, **proposed}
            return self._send(200, {"model": model.name, "message": message, "done": True})

        def _send(self, status: int, body: object) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_: object) -> None:
            """Stay out of the notebook's output."""

    return ThreadingHTTPServer(("127.0.0.1", 0), Chat)
