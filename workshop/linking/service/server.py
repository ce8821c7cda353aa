"""The protocol's addresses, for programs and web pages on this computer only."""

import asyncio
import re
from collections.abc import Callable

from pydantic import BaseModel, TypeAdapter, ValidationError
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from workshop.errors import LookupFailed, ToolError, WorkshopError
from workshop.linking.matching.search import Search
from workshop.linking.service import describing
from workshop.linking.service.reconciling import Entity, Query, reconcile
from workshop.records.record import GND_URI, JsonDict

THIS_COMPUTER = r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?"
LARGEST_REQUEST, MOST_COMPLETIONS = 2_000_000, 20
BATCH = TypeAdapter(dict[str, Query])
SUGGEST_PATHS = {f"/suggest/{kind}": kind for kind in ("entity", "property", "type")}


class ColumnRequest(BaseModel):
    ids: list[str]
    properties: list[Entity]


def manifest(url: str) -> JsonDict:
    """What the service can do, and at which addresses."""
    return {
        "versions": ["0.2"],
        "name": "GND (workshop)",
        "identifierSpace": GND_URI,
        "schemaSpace": "https://d-nb.info/standards/elementset/gnd#AuthorityResource",
        "defaultTypes": [describing.describe_type(id) for id in describing.TYPES],
        "view": {"url": GND_URI + "{{id}}"},
        "preview": {"url": url + "/preview?id={{id}}", "width": 430, "height": 150},
        "suggest": {kind: {"service_url": url, "service_path": path} for path, kind in SUGGEST_PATHS.items()},
        "extend": {"propose_properties": {"service_url": url, "service_path": "/properties"}},
    }


class Handler(RequestHandler):
    def prepare(self) -> None:
        """Refuse other websites: any page that is open in a browser can send requests to this port."""
        headers = self.request.headers
        if page := headers.get("Origin") or headers.get("Referer"):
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
        """Reply from a thread, so that a preview need not wait while lobid answers a batch."""
        try:
            reply = await asyncio.to_thread(self._reply, path.rstrip("/"))
        except ValidationError as error:
            first = error.errors()[0]
            self._fail(400, f"The request is not valid: {'.'.join(map(str, first['loc']))} {first['msg']}")
        except ToolError as error:
            self._fail(502 if isinstance(error, LookupFailed) else 400, str(error))
        else:
            if reply is None:
                self._fail(404, "There is no such address or record.")
            else:
                self.finish(reply)

    post = get

    def _fail(self, status: int, message: str) -> None:
        """OpenRefine does not show the message, so it goes to the terminal too."""
        self.settings["report"](message)
        self.set_status(status)
        self.finish({"status": "error", "message": message})

    def _reply(self, path: str) -> JsonDict | str | None:
        argument = self.get_argument
        if path == "" and "queries" in self.request.arguments:
            batch, search = BATCH.validate_json(argument("queries")), Search()
            return {name: reconcile(query, search) for name, query in batch.items()}
        if path == "" and "extend" in self.request.arguments:
            wanted = ColumnRequest.model_validate_json(argument("extend"))
            return describing.new_columns(wanted.ids, [one.id for one in wanted.properties])
        if path == "":
            return manifest(f"http://{self.request.host}/reconcile")
        if path == "/preview" and (record := describing.find_record(argument("id"))):
            return describing.preview(record)
        if path == "/properties":
            properties = describing.main_properties()[: self._number("limit") or None]
            return {"type": argument("type", "AuthorityResource"), "properties": properties}
        if path in SUGGEST_PATHS:
            found = describing.completions(SUGGEST_PATHS[path], argument("prefix", ""), argument("type", ""))
            return {"result": found[self._number("cursor") :][:MOST_COMPLETIONS]}
        return None

    def _number(self, name: str) -> int:
        return max(0, TypeAdapter(int).validate_python(self.get_argument(name, "") or 0))


async def serve(port: int, ready: Callable[[str], None], report: Callable[[str], None]) -> None:
    """Answer until it is cancelled. `ready` is given the service's address, and `report` each error."""
    try:
        sockets = bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise WorkshopError(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from None
    application = Application([("/reconcile(/.*|)", Handler)], report=report, log_function=lambda _: None)
    server = HTTPServer(application, max_body_size=LARGEST_REQUEST)
    server.add_sockets(sockets)
    ready(f"http://127.0.0.1:{sockets[0].getsockname()[1]}/reconcile")
    try:
        await asyncio.Event().wait()
    finally:
        server.stop()
