"""A roster's preview, which carries the file back, `packed`, to be read again or invited."""

import base64
import hashlib
import zlib
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Response

from cardarena.errors import BadInput
from cardarena_services.features.accounts.roster import MAX_BYTES, Roster, by_team, read_roster
from cardarena_services.features.organising import rosters
from cardarena_services.features.refusals import NotNow
from cardarena_services.web.organiser.acting import Switch, Visiting
from cardarena_services.web.site import Field

router = APIRouter()


@router.post("/roster")
def roster(
    visit: Visiting,
    answer: Annotated[list[str], Form(default_factory=list)],
    file: Annotated[bytes, File()] = b"",
    packed: Field = "",
    encoding: Field = "",
    reading: Field = "",
    heading_line: Field = "",
    seen: Field = "",
    invite: Switch = False,
) -> Response:
    data, encoding = file or _unpacked(packed), reading or encoding.strip()
    # Columns are chosen by their headings, which another encoding or line would change.
    reading_of_headings, _, seen = seen.rpartition(" ")
    if reading_of_headings != f"{encoding} {heading_line}":
        answer = []
    answer += [f"heading-line {heading_line}"] * bool(heading_line)
    found, changes, problem = None, rosters.Changes(), ""
    try:
        found = read_roster(data, encoding, answer)
        changes = rosters.preview(visit.organiser, found)
    except (BadInput, NotNow) as error:
        problem = str(error)
    digest = hashlib.sha256(repr((found and found.people, changes)).encode()).hexdigest()
    if invite and found and not problem:
        if seen == digest and not found.answers.open:
            return visit.act("/organiser/people", lambda: rosters.invite(visit.organiser, found)[1])
        next_step = "answer the questions" if found.answers.open else "look over what has changed"
        problem = f"nobody has been invited yet: {next_step}, and press Invite again"
    return visit.page(
        "organiser/roster",
        packed=base64.b64encode(zlib.compress(data[: MAX_BYTES + 1])).decode(),
        encoding=encoding,
        heading_line=heading_line,
        seen=f"{encoding} {heading_line} {digest}",
        mixed="section-column none" in answer,
        changes=changes,
        new_lines={each.line for each in changes.new},
        problem=problem,
        **_shown(found),
    )


def _shown(found: Roster | None) -> dict[str, Any]:
    if found is None:
        return dict.fromkeys(("sheet", "questions", "teams", "alone", "remarks", "readings"), ())
    return vars(found) | {
        "questions": sorted(found.answers.questions.values(), key=lambda each: bool(each.usual)),
        "teams": by_team(found.people).values(),
        "alone": [each for each in found.people if not each.team],
    }


def _unpacked(packed: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.b64decode(packed), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        raise BadInput("the roster did not come back whole: choose the file again") from None
