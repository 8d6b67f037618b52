"""The web server: the page's files, and its actions as JSON."""

import mimetypes
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import font_roboto
import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from maptools.errors import InputError, error_context
from maptools.studio.access import Keyring, write_redirect
from maptools.studio.actions import ACTIONS
from maptools.studio.guard import LOOPBACK, Guard
from maptools.studio.names import NewNameNeeded, printable
from maptools.studio.replies import Refusal
from maptools.studio.workbench import UnknownRevision, Workbench

PAGE = Path(__file__).with_name("page")
# In base64: a file of the 64 MB that the page uploads, or the largest canvas with all its pixels brought back by undo.
MAX_REQUEST_BYTES = 90_000_000


def application(bench: Workbench) -> Starlette:
    async def act(request: Request) -> Response:
        name = request.path_params["action"]
        if name not in ACTIONS:
            raise HTTPException(404)
        action = ACTIONS[name]
        try:
            message = msgspec.json.decode(await request.body(), type=action.__annotations__["message"])
        except (msgspec.DecodeError, UnicodeDecodeError, ClientDisconnect) as error:
            return _json(Refusal(f"the request is not understood: {error}"), 400)
        try:
            return _json(await run_in_threadpool(action, bench, message))
        except NewNameNeeded as error:
            return _json(Refusal(printable(error), remedy="rename", suggested_name=printable(error.suggestion)), 422)
        except UnknownRevision as error:
            return _json(Refusal(printable(error), remedy="restore"), 422)
        except InputError as error:
            return _json(Refusal(printable(error)), 422)

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, as which no browser runs a module
    routes = [
        Route("/api/{action}", act, methods=["POST"], max_body_size=MAX_REQUEST_BYTES),
        Mount("/fonts", StaticFiles(directory=Path(font_roboto.font_files["Roboto"]).parent)),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    return Starlette(routes=routes)


def _json(values: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(values), status, media_type="application/json")


class Studio(uvicorn.Server):
    """Listens from the moment that it is made, and answers during `serve_page`.

    `port` 0 is any free port. None is the folder's usual port or, if that is taken, any free one.
    """

    def __init__(self, bench: Workbench, port: int | None = None) -> None:
        self.bench = bench
        self.keyring = Keyring()
        self._socket = _listen(port, self.keyring.usual_port(bench.folder))
        self.port: int = self._socket.getsockname()[1]
        secret = self.keyring.secret(self.port)
        self.url = f"http://{LOOPBACK}:{self.port}/#token={secret}"
        guarded = Guard(application(bench), self.port, secret)
        super().__init__(uvicorn.Config(guarded, lifespan="off", ws="none", log_level="warning"))

    def open_browser(self) -> None:
        page = write_redirect(self.url, self.port)
        # In a thread, since opening a browser may block until it is closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

    def serve_page(self) -> None:
        """Until Ctrl-C, or until `should_exit` is set."""
        with self._socket:
            self.run([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.bench.closing.set()
        await super().shutdown(sockets)


def _listen(port: int | None, usual_port: int) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return _listen(usual_port, usual_port)
    with error_context(f"--port {port or 0}"):
        listener = socket.create_server((LOOPBACK, port or 0))
    # Or the body of a small answer waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
