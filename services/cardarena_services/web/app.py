"""The web application."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.templating import Jinja2Templates

from cardarena_services.runtime.settings import Settings
from cardarena_services.store.database import Database
from cardarena_services.store.ladders import enabled_ladders, ladder_named, running_ranking
from cardarena_services.store.refusals import NotFound
from cardarena_services.store.standings import standings
from cardarena_services.web.health import check_parts


def create_app(settings: Settings, database: Database) -> FastAPI:
    app = FastAPI(title="cardarena", docs_url=None, redoc_url=None)
    templates = Jinja2Templates(Path(__file__).parent / "templates")

    @app.exception_handler(NotFound)
    def not_found(_: Request, error: NotFound) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404)

    @app.get("/healthz")
    def healthz() -> JSONResponse:
        parts = check_parts(settings, database)
        return JSONResponse(parts, 200 if all(parts.values()) else 503)

    @app.get("/api/v1/ladders/{name}")
    def ladder_rows(name: str) -> dict[str, Any]:
        with database.reading() as session:
            ranking = running_ranking(session, ladder_named(session, name).id)
            rows = standings(session, ranking)
        return {
            "rows": [
                {
                    "bot": row.bot.name,
                    "owner": row.owner.name,
                    "version": row.version.number,
                    "rating": row.rating.rating,
                    "low": row.rating.low,
                    "high": row.rating.high,
                    "tables": row.rating.tables,
                    "provisional": row.rating.provisional,
                }
                for row in rows
            ]
        }

    @app.get("/")
    def home() -> RedirectResponse:
        with database.reading() as session:
            return RedirectResponse(f"/ladders/{enabled_ladders(session)[0].name}")

    @app.get("/ladders/{name}")
    def ladder_page(request: Request, name: str) -> HTMLResponse:
        return templates.TemplateResponse(
            request, "ladder.html", ladder_rows(name) | {"name": name}
        )

    return app
