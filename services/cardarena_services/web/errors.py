"""Turns each refusal into a status and one line: JSON under /api, and a page elsewhere."""

import logging
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException

from cardarena.errors import BadInput, CardarenaError, GameFault
from cardarena.text import one_line
from cardarena_services.features import refusals
from cardarena_services.runtime.logs import brief
from cardarena_services.web.rendering import render

logger = logging.getLogger(__name__)

_STATUSES = (
    (refusals.NotFound, 404),
    (refusals.Taken, 409),
    (refusals.Unauthenticated, 401),
    (refusals.Forbidden, 403),
    (refusals.OverLimit, 429),
    (refusals.NotNow, 409),
    (BadInput, 422),
    (CardarenaError, 503),
)
_HEADINGS = {
    401: "Sign in first",
    403: "That is not allowed",
    409: "That cannot be done now",
    422: "That does not look right",
    503: "The arena cannot do that just now",
}


def status_of(error: CardarenaError) -> int:
    return next(status for kind, status in _STATUSES if isinstance(error, kind))


def refusal(request: Request, status: int, reason: str) -> Response:
    reason = one_line(reason, 600)
    if request.scope["path"].startswith("/api/"):
        challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        return JSONResponse({"detail": reason}, status, challenge)
    heading = _HEADINGS.get(status, HTTPStatus(status).phrase)
    return render(request, "error", status, heading=heading.capitalize(), reason=reason)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(CardarenaError)
    def refused(request: Request, error: CardarenaError) -> Response:
        return refusal(request, status_of(error), str(error))

    @app.exception_handler(GameFault)
    def game_failed(request: Request, error: GameFault) -> Response:
        # Its text can name hidden cards.
        logger.error("the game failed at a person's table: %s", error, exc_info=error)
        return refusal(request, 410, "the game's own code failed here, so this table is void")

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        name = next(part for part in reversed(first["loc"]) if isinstance(part, str))
        return refusal(request, 422, f"{name}: {first['msg'].replace('Input should', 'must')}")

    @app.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        missing = f"there is nothing at {request.scope['path'][:100]}"
        reason = missing if error.status_code == 404 else error.detail
        response = refusal(request, error.status_code, reason)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(DBAPIError)
    @app.exception_handler(PoolTimeout)
    def database_down(request: Request, error: Exception) -> Response:
        logger.warning("the database failed a request: %s", brief(error))
        return refusal(request, 503, "the arena's database is not answering: try again shortly")
