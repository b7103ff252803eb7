"""The fields of a replay's file. Apart from `replay`, so that writing one needs no pydantic."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from cardarena.errors import BadInput
from cardarena.match.remarks import short_note
from cardarena.text import one_line

Int32 = Annotated[int, Field(gt=-(2**31), lt=2**31)]
Line = Annotated[str, AfterValidator(lambda text: one_line(text))]


class ForfeitFields(BaseModel):
    position: Int32
    kind: Line
    reason: Line
    at_action: Int32


class NoteFields(BaseModel):
    position: Int32
    at_action: Int32
    text: Annotated[str, AfterValidator(short_note)]


class ReplayFields(BaseModel):
    version: Int32
    game: str
    rules_version: Int32
    seats: Int32
    options: dict[str, Any]
    secret: Annotated[str, AfterValidator(lambda text: bytes.fromhex(text).hex())]
    players: list[str]
    places: list[Int32]
    scores: list[Int32]
    forfeits: list[ForfeitFields]
    boards: Annotated[list[list[Int32]], Field(min_length=1)]
    notes: list[NoteFields] = []


def checked_fields(data: object) -> ReplayFields:
    try:
        return ReplayFields.model_validate(data, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{'.'.join(map(str, first['loc']))!r}: {first['msg']}") from None
