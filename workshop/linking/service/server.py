"""The protocol's addresses, for programs and web pages on this computer only."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from workshop.errors import LookupFailed, ToolError, WorkshopError
from workshop.linking.service import looking_up, vocabulary
from workshop.linking.service.reconciling import ReconcileQuery, reconcile
from workshop.records.record import GND_URI, Row

THIS_COMPUTER = r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?"
LARGEST_REQUEST = 2_000_000
BATCH = TypeAdapter(dict[str, ReconcileQuery])
PAGE = 20


def manifest(url: str) -> Row:
    kinds = ("entity", "property", "type")
    return {
        "versions": ["0.2"],
        "name": "GND (workshop)",
        "identifierSpace": GND_URI,
        "schemaSpace": "https://d-nb.info/standards/elementset/gnd#AuthorityResource",
        "defaultTypes": [vocabulary.type_named(id) for id in vocabulary.TYPES],
        "view": {"url": GND_URI + "{{id}}"},
        "preview": {"url": url + "/preview?id={{id}}", "width": 430, "height": 150},
        "suggest": {kind: {"service_url": url, "service_path": f"/suggest/{kind}"} for kind in kinds},
        "extend": {"propose_properties": {"service_url": url, "service_path": "/properties"}},
    }


class Handler(RequestHandler):
    def initialize(self, report: Callable[[str], None]) -> None:
        self.report = report

    def prepare(self) -> None:
        """Any page that she has open can send requests to this port, so each must show where it is from.

        There is no JSONP, with which any page could read the reply.
        """
        headers = self.request.headers
        page = headers.get("Origin") or headers.get("Referer")
        if page:
            from_here = bool(re.fullmatch(rf"https?://{THIS_COMPUTER}(?:/.*)?", page))
        else:  # no browser, or one that hides the page's address
            from_here = headers.get("Sec-Fetch-Site") != "cross-site"
        if not (from_here and re.fullmatch(THIS_COMPUTER, self.request.host.lower())):
            self._fail(403, "This service answers only programs and pages on this computer.")
            return
        self.set_header("Access-Control-Allow-Origin", headers.get("Origin", "*"))
        self.set_header("Access-Control-Allow-Headers", "Content-Type")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")

    def options(self, path: str) -> None:
        self.set_status(204)

    async def get(self, path: str) -> None:
        """In a thread, so that a preview need not wait while lobid answers a batch."""
        try:
            reply = await asyncio.to_thread(self._reply, path.strip("/"))
        except ValidationError as error:
            first = error.errors()[0]
            self._fail(400, f"The request is not valid: {'.'.join(map(str, first['loc']))} {first['msg']}")
        except LookupFailed as error:
            self._fail(502, str(error))
        except ToolError as error:
            self._fail(400, str(error))
        else:
            if reply is None:
                self._fail(404, "There is no such address or record.")
            else:
                self.finish(reply)

    post = get

    def _fail(self, status: int, message: str) -> None:
        """OpenRefine does not show the message, so it goes to the terminal too."""
        self.report(message)
        self.set_status(status)
        self.finish({"status": "error", "message": message})

    def _reply(self, path: str) -> Any:
        if path == "" and (batch := self.get_argument("queries", None)) is not None:
            return reconcile(BATCH.validate_json(batch))
        if path == "" and (extension := self.get_argument("extend", None)) is not None:
            return looking_up.extend(looking_up.Extension.model_validate_json(extension))
        if path == "":
            return manifest(f"http://{self.request.host}/reconcile")
        if path == "preview":
            record = looking_up.record_with(self.get_argument("id"))
            return looking_up.preview(record) if record else None
        if path == "properties":
            properties = vocabulary.main_properties()[: self._number("limit") or None]
            return {"type": self.get_argument("type", vocabulary.ANY_TYPE), "properties": properties}
        if path in ("suggest/entity", "suggest/property", "suggest/type"):
            found = self._suggestions(path.removeprefix("suggest/"), self.get_argument("prefix", ""))
            return {"result": found[self._number("cursor") :][:PAGE]}
        return None

    def _suggestions(self, kind: str, prefix: str) -> list[Row]:
        if kind == "entity":
            return looking_up.suggest_records(prefix, self.get_argument("type", ""))
        if kind == "type":
            choices = [vocabulary.type_named(id) for id in vocabulary.TYPES]
        else:
            choices = vocabulary.all_properties()
        return [one for one in choices if prefix.lower() in f"{one['id']} {one['name']}".lower()]

    def _number(self, name: str) -> int:
        return max(0, TypeAdapter(int).validate_python(self.get_argument(name, "") or 0))


async def serve(port: int, ready: Callable[[str], None], report: Callable[[str], None]) -> None:
    """Answers until it is cancelled. `ready` is given the service's address, and `report` each error."""
    try:
        sockets = bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise WorkshopError(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from None
    routes: Any = [("/reconcile((?:/.*)?)", Handler, {"report": report})]
    server = HTTPServer(Application(routes, log_function=lambda handler: None), max_body_size=LARGEST_REQUEST)
    server.add_sockets(sockets)
    ready(f"http://127.0.0.1:{sockets[0].getsockname()[1]}/reconcile")
    try:
        await asyncio.Event().wait()
    finally:
        server.stop()
