"""ASGI middleware that admits only the studio's own page, opened by its own user."""

import hmac
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from maptools.studio.access import sign

LOOPBACK = "127.0.0.1"
HTTP_PORT = 80
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
NO_SECRET = "This address lacks the studio's secret. Open the whole address that the studio printed."


class Guard:
    """Checks Host against DNS rebinding, Origin against other sites, and a bearer token against other accounts.

    A GET needs no token: it can only fetch the page's own files, which hold nothing of the user's. The token is the
    secret itself, for scripts, or the secret's HMAC of this run's challenge, which a 401 gives.
    """

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app = app
        self._hosts = {name if port == HTTP_PORT else f"{name}:{port}" for name in (LOOPBACK, "localhost")}
        self._challenge = secrets.token_hex(16)
        self._tokens = [f"Bearer {token}".encode() for token in (secret, sign(secret.encode(), self._challenge))]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        headers = Headers(scope=scope)
        only_reads = scope.get("method") in ("GET", "HEAD")
        host = headers.get("host", "").lower()
        origin = headers.get("origin")
        if host not in self._hosts or not (origin == f"http://{host}" or (only_reads and origin is None)):
            return PlainTextResponse("The studio answers only its own page.", 403)
        offered = headers.get("authorization", "").encode()
        if only_reads or any(hmac.compare_digest(offered, token) for token in self._tokens):
            return None
        return JSONResponse({"error": NO_SECRET, "challenge": self._challenge}, 401, {"WWW-Authenticate": "Bearer"})
