"""The web application, and its server."""

import math
import signal
import socket
from importlib.metadata import version
from threading import Semaphore
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from cardarena.errors import CardarenaError
from cardarena_services.db.database import Database
from cardarena_services.db.schema import open_database
from cardarena_services.runtime.settings import Settings, split_address
from cardarena_services.web import downloads, organiser
from cardarena_services.web.api import account, contest, games, ladders, matches
from cardarena_services.web.errors import handle_errors
from cardarena_services.web.guard import Guard
from cardarena_services.web.health import check_parts
from cardarena_services.web.pages import account as account_pages
from cardarena_services.web.pages import public
from cardarena_services.web.play import api as play_api
from cardarena_services.web.play import pages as play_pages
from cardarena_services.web.shapes import Refusal
from cardarena_services.web.site import Arena, admit_visitor


def create_app(settings: Settings, database: Database) -> FastAPI:
    app = FastAPI(title="cardarena", version=version("cardarena"), docs_url=None, redoc_url=None)
    app.state.arena = Arena(settings, database)
    app.state.thinkers = Semaphore(settings.table_thinkers)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard, settings=settings)
    handle_errors(app)
    visitors = [Depends(admit_visitor)]
    as_api: dict[str, Any] = {"prefix": "/api/v1", "responses": {"4XX": {"model": Refusal}}}
    for api in (games, contest, ladders, matches, play_api):
        app.include_router(api.router, dependencies=visitors, **as_api)
    for part in (public, play_pages):
        app.include_router(part.router, dependencies=visitors)
    # These ask for a token or a password themselves, or hold only what the wheel does.
    app.include_router(account.router, **as_api)
    for part in (account_pages, organiser, downloads):
        app.include_router(part.router)
    folders = ("cardarena_services.web", "static"), ("cardarena.viewer", "static")
    app.mount("/static", StaticFiles(packages=list(folders)))

    @app.get("/healthz", tags=["Arena"])
    def healthz() -> JSONResponse:
        """200 when the arena can do its work, else 503. It names each part."""
        parts = check_parts(settings, database)
        return JSONResponse(parts, 200 if all(parts.values()) else 503)

    return app


def serve(settings: Settings) -> None:
    settings.strong_secret()
    if settings.organiser_password:
        settings.strong_secret("organiser_password")
    app = create_app(settings, open_database(settings))
    host, port = split_address(settings.listen)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError:
        raise CardarenaError(f"cannot listen on {settings.listen}: is the port in use?") from None
    # Accepted sockets inherit this. Without it a response in two writes waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bare: dict[str, Any] = {"access_log": False, "server_header": False, "proxy_headers": False}
    drain_seconds = math.ceil(settings.drain_seconds)
    config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=drain_seconds, **bare)
    server = uvicorn.Server(config)
    # Once it has drained, uvicorn raises the signal again, which would be our exit status.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    with app.state.arena.quotas.renewing():
        server.run([listener])
