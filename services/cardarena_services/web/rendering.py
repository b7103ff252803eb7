"""Templates, and how they write figures and links."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from cardarena.kit.art import STYLES
from cardarena.match.absent import type_or_absent
from cardarena.ranking.scale import at_a_table, decimals, figures, unit_name, with_unit
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES
from cardarena.text import brief_time, counted
from cardarena.viewer.templating import templates_with
from cardarena_services.db.database import now
from cardarena_services.features.bots.shapes import Named
from cardarena_services.web import charts
from cardarena_services.web.documents import prose

REFUSAL_COOKIE = "cardarena_refusal"
_SHELL_ADVICE = re.compile(r" \([^()`]*`[^`]*`\)")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC")


def notice(text: str) -> Markup:
    """A message that `admin` prints too: without its shell advice, and in the reader's time."""
    words = str(escape(_SHELL_ADVICE.sub("", text)))
    return Markup(_TIME.sub(r'<time data-local datetime="\1T\2Z">\g<0></time>', words))


def ago(moment: datetime) -> str:
    seconds = (now() - moment).total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        if seconds >= max(length, 5):
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def percent(share: float) -> str:
    """A share that is nearly none or nearly all is never rounded to look like it."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.99 < share < 1:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def bot_url(ladder: str, named: Named) -> str:
    return f"/ladders/{ladder}/bots/{quote(named.owner, '')}/{quote(named.bot, ':')}"


def card_url(game: str, code: str) -> str:
    return f"/cards/{game}/{STYLES[0]}/{quote(code, '')}.svg"


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This page with some parameters changed. None drops one."""
        query = {k: v for k, v in {**request.query_params, **changes}.items() if v is not None}
        return f"{quote(request.scope['path'], '/:')}?{urlencode(query)}".rstrip("?")

    page = _templates.get_template(f"{template}.html")
    organiser = request.app.state.arena.organiser_of(request)
    shared = {"path": request.scope["path"], "here": here, "organiser": organiser, "code": status}
    refused = organiser and "refused" in request.query_params
    shared["refusal"] = unquote(request.cookies.get(REFUSAL_COOKIE, "")) if refused else ""
    return HTMLResponse(page.render(shared | values), status)


_templates = templates_with(Path(__file__).parent / "templates")
for _each in (ago, prose, notice, percent, at_a_table, unit_name, with_unit, brief_time):
    _templates.filters[_each.__name__] = _each
_templates.filters["in_utc"] = lambda moment: f"{moment.astimezone(UTC):%a %d %b %Y, %H:%M} UTC"
_templates.filters["is_past"] = lambda moment: moment is not None and moment <= now()
_templates.globals.update(figures=figures, decimals=decimals, sure_tables=PROVISIONAL_TABLES)
_templates.globals.update(bot_url=bot_url, card_url=card_url)
_templates.globals.update(game_type=type_or_absent, charts=charts)
