"""Files: card faces, the contracts and the wheel."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from cardarena.errors import unknown
from cardarena.kit.art import STYLES, card_svg
from cardarena.kit.game import HIDDEN
from cardarena_services.features.refusals import NotFound
from cardarena_services.web.api.games import known_game
from cardarena_services.web.documents import offered_wheel, proto_files
from cardarena_services.web.site import Site

router = APIRouter(include_in_schema=False)


@router.get("/cards/{game}/{style}/{code}.svg")
async def card(game: str, style: str, code: str) -> Response:
    kind = known_game(game)
    if style not in STYLES:
        raise NotFound(str(unknown("card style", style[:40], STYLES)))
    if code != HIDDEN and all(card.code != code for card in kind.cards):
        raise NotFound(f"{kind.name} has no card {code[:40]!r}")
    cached = {"Cache-Control": "public, max-age=86400"}
    return Response(card_svg(kind, code, style), headers=cached, media_type="image/svg+xml")


@router.get("/proto/{name:path}")
def proto(name: str) -> FileResponse:
    if name not in proto_files():
        raise NotFound(str(unknown("contract", name[:80], proto_files())))
    return FileResponse(proto_files()[name], media_type="text/plain; charset=utf-8")


@router.get("/proto.zip")
def all_protos() -> Response:
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in proto_files().items():
            archive.write(path, f"proto/{name}")
    return Response(packed.getvalue(), media_type="application/zip")


@router.get("/wheels/{name}")
def wheel(site: Site, name: str) -> FileResponse:
    offered = offered_wheel(site.settings)
    if offered is None or offered.name != name:
        raise NotFound(str(unknown("wheel", name[:80], [offered.name] if offered else [])))
    return FileResponse(offered, filename=name)
