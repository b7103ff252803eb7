"""The operator's TOML file of ladders. Each game has a standard ladder without it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from cardarena.errors import BadInput, unknown
from cardarena.files import read_toml
from cardarena.games import broken_games, find_game, game_names, game_type, source_of, usual_ladder
from cardarena.house import PREFIX, house_bots
from cardarena.kit.game import Game, RankBy
from cardarena.kit.options import read_options
from cardarena.match import spec
from cardarena_services.runtime.games import register_games


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class ClockSettings(_Strict):
    bank: float = Field(default=spec.BANK_SECONDS, gt=0, le=86400)
    increment: float = Field(default=spec.INCREMENT_SECONDS, ge=0, le=3600)
    startup: float = Field(default=spec.STARTUP_SECONDS, gt=0, le=3600)
    table: float | None = Field(default=None, gt=0, le=86400)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.table and self.model_fields_set & {"bank", "increment"}:
            raise ValueError("table takes the place of bank and increment, so give only one kind")
        return self


class LadderSettings(_Strict):
    game: str | None = None
    seats: int | None = None
    options: dict[str, Any] = {}
    clock: ClockSettings = ClockSettings()
    hosted_only: bool = False
    withhold_house_code: bool = False
    public_notes: bool = False
    house_bots: list[str] | None = None
    rank_by: Annotated[RankBy | None, BeforeValidator(lambda word: str(word).lower())] = None
    enabled: bool = True


@dataclass(frozen=True)
class LadderPlan:
    name: str
    game: Game[Any, Any]
    settings: LadderSettings
    house_bots: list[str]
    rank_by: RankBy


def planned_ladders(path: Path | None) -> list[LadderPlan]:
    """The enabled ladders, the standard ones first. A mistake is reported by its key."""
    document = read_toml(path) if path else {}
    by_path = register_games(path) if path else []
    # A game that the file brings has only the ladders that the file gives it.
    standard: dict[str, Any] = {
        usual_ladder(game): {} for game in game_names() if source_of(game) not in by_path
    }
    try:
        tables = standard | _ladder_tables(document)
        folder = path.absolute().parent if path else Path()
        plans = [_plan(name, table, folder) for name, table in tables.items()]
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    for why in broken_games():
        raise BadInput(f"{why}; mend that game or remove it")
    return [plan for plan in plans if plan.settings.enabled]


def _ladder_tables(document: dict[str, Any]) -> dict[str, Any]:
    for key in document.keys() - {"ladders"}:
        raise unknown("key", key, ["ladders"])
    tables = document.get("ladders", {})
    if not isinstance(tables, dict):
        raise BadInput("ladders: write each one as a table, [ladders.NAME]")
    return tables


def _plan(name: str, table: object, folder: Path) -> LadderPlan:
    key = f"ladders.{name}"
    if not isinstance(table, dict):
        raise BadInput(f"{key}: write each ladder as a table, [ladders.NAME]")
    try:
        settings = LadderSettings.model_validate(table)
    except ValidationError as error:
        raise _mistake(key, error) from None
    at = f"{key}.game"
    try:
        usual = {usual_ladder(game): game for game in reversed(game_names())}
        if settings.game is None and name not in usual:
            raise BadInput(f"say which game this is: {', '.join(game_names())}, or a path")
        kind = find_game(settings.game, folder) if settings.game else game_type(usual.get(name, ""))
        if name in game_names() and kind.name != name:
            raise BadInput(f"a ladder named {name} must play {name}")
        at = f"{key}.options"
        read_options(kind.name, kind.declared_options, settings.options)
        at = f"{key}.seats"
        game = kind(settings.seats, settings.options)
        at = f"{key}.house_bots"
        seated = _house_bots(game.name, settings.house_bots)
        at = f"{key}.rank_by"
        return LadderPlan(name, game, settings, seated, game.ranked_by(settings.rank_by))
    except BadInput as error:
        raise BadInput(f"{at}: {error}") from None


def _house_bots(game: str, wanted: list[str] | None) -> list[str]:
    known = list(house_bots(game))
    if wanted is None:
        return known
    if not wanted:
        raise BadInput("name at least one, to play trials and fill empty seats")
    names = [name.strip().lower().removeprefix(PREFIX) for name in wanted]
    for name in names:
        if name not in known:
            raise unknown(f"{game} house bot", name[:40], known)
    return list(dict.fromkeys(names))


def _mistake(key: str, error: ValidationError) -> BadInput:
    first = error.errors()[0]
    where = ".".join([key, *map(str, first["loc"])])
    if first["type"] == "extra_forbidden":
        model = ClockSettings if len(first["loc"]) > 1 else LadderSettings
        return BadInput(f"{where}: {unknown('key', first['loc'][-1], model.model_fields)}")
    if first["type"] in ("model_type", "dict_type"):
        return BadInput(f"{where}: must be a table, such as {{ key = value }}")
    said = first["msg"].replace("Input should", "must").removeprefix("Value error, ")
    return BadInput(f"{where}: {said}")
