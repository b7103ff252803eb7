"""The web application."""

from importlib.metadata import version
from pathlib import Path
from threading import Semaphore
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from cardarena_services.db.database import Database
from cardarena_services.runtime.settings import Settings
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
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    @app.get("/healthz", tags=["Arena"])
    def healthz() -> JSONResponse:
        """200 when the arena can do its work, else 503. It names each part."""
        parts = check_parts(settings, database)
        return JSONResponse(parts, 200 if all(parts.values()) else 503)

    return app
