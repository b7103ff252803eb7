"""What holds for every request: safe headers, no forged writes and no oversized bodies."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardarena_services.runtime.settings import MB, Settings
from cardarena_services.web import cookies
from cardarena_services.web.errors import refusal

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_READS = ("GET", "HEAD", "OPTIONS")
_FORM_KB, _ORGANISER_MB = 64, 2


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        limit_bytes, too_large = self._body_limit(request)
        received_bytes = 0

        async def receive_within_limit() -> Message:
            nonlocal received_bytes
            message = await receive()
            received_bytes += len(message.get("body", b""))
            if received_bytes > limit_bytes:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if _is_private(request):
                    headers.setdefault("Cache-Control", "no-store")
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._app
        if request.method not in _READS and self._is_forged(request):
            answer = refusal(request, 403, "this request did not come from the arena's own pages")
        elif int(request.headers.get("content-length", 0)) > limit_bytes:
            answer = refusal(request, 413, too_large)
        await answer(scope, receive_within_limit, send_with_headers)

    def _body_limit(self, request: Request) -> tuple[int, str]:
        if request.method == "PUT" and request.scope["path"].startswith("/api/v1/me/bots/"):
            most = self._settings.upload_mb
            return most * MB, f"the upload is over the limit of {most} MB"
        if request.scope["path"].startswith("/organiser/"):
            return _ORGANISER_MB * MB, f"the request is over the limit of {_ORGANISER_MB} MB"
        return _FORM_KB * 1024, f"the request is over the limit of {_FORM_KB} KB"

    def _is_forged(self, request: Request) -> bool:
        """Browsers say where each write comes from, in headers that no page can set."""
        if site := request.headers.get("sec-fetch-site"):
            return site != "same-origin"
        if origin := request.headers.get("origin"):
            own = request.headers.get("host"), urlsplit(self._settings.public_url).netloc
            return origin.partition("://")[2] not in own
        return cookies.TOKEN in request.cookies or cookies.ORGANISER in request.cookies


def _is_private(request: Request) -> bool:
    private = ("/me/", "/organiser/", "/api/v1/me/", "/api/v1/owners/", "/api/v1/play/tables/")
    return f"{request.scope['path']}/".startswith(private)
