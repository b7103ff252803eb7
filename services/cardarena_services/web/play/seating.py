"""Turns an order into a table, ready to store."""

import secrets
from typing import Any

from sqlmodel import Session

from cardarena.errors import BadInput
from cardarena.games import game_type, tutorial_of
from cardarena.house import PREFIX, house_bot
from cardarena.kit.chance import secret_from
from cardarena.kit.game import Game
from cardarena.kit.tutorial import LEARNER
from cardarena.match.plan import fresh_secret
from cardarena.match.spec import game_of, spec_of
from cardarena.text import one_line
from cardarena.viewer.frames import distinct_names
from cardarena_services.features.accounts.members import token_hash
from cardarena_services.features.people.models import PersonsTableRow
from cardarena_services.features.people.tables import willing_bots
from cardarena_services.features.refusals import NotFound
from cardarena_services.web.play.shapes import AVATARS, LONGEST_NAME, Opponent, Order, Someone


def lay_table(session: Session, order: Order, key: str, address: str) -> PersonsTableRow:
    kind = game_type(order.game)
    if not order.tutorial:
        game, seat = kind(1 + len(order.opponents), order.options), order.seat
        secret = fresh_secret()
        others = [_opponent(session, game, each) for each in order.opponents]
    elif tutorial := tutorial_of(kind.name):
        game, seat = kind(tutorial.seats, tutorial.options), LEARNER
        secret = secret_from(tutorial.seed)
        spare = [avatar for avatar in AVATARS if avatar != order.you.avatar][: game.seats - 1]
        others = [{"name": avatar.title(), "avatar": avatar, "bot": ""} for avatar in spare]
    else:
        raise NotFound(f"{kind.name} has no tutorial")
    if seat >= game.seats:
        raise BadInput(f"there is no seat {seat}: choose from 0 to {game.seats - 1}")
    circle = [_named(order.you), *others]
    players = [circle[(at - seat) % game.seats] for at in range(game.seats)]
    names = distinct_names([player["name"] for player in players])
    return PersonsTableRow(
        id=secrets.token_hex(12),
        key_hash=token_hash(key),
        address=address,
        game=game.name,
        seats=game.seats,
        options=dict(spec_of(game).options),
        rules_version=game.rules_version,
        secret=secret,
        tutorial=order.tutorial,
        seat=seat,
        players=[player | {"name": name} for player, name in zip(players, names, strict=True)],
    )


def order_of(row: PersonsTableRow) -> Order:
    """What would set the same table up again."""
    # Telling like names apart may have lengthened them.
    players = [each | {"name": each["name"][:LONGEST_NAME]} for each in row.players]
    you, *others = players[row.seat :] + players[: row.seat]
    return Order(
        game=row.game,
        options=row.options,
        you=Someone.model_construct(**you),
        opponents=[Opponent.model_construct(**each) for each in others],
        seat=row.seat,
        tutorial=row.tutorial,
    )


def _named(someone: Someone, otherwise: str = "") -> dict[str, Any]:
    name = one_line(someone.name) or one_line(otherwise, LONGEST_NAME) or someone.avatar.title()
    return {"name": name, "avatar": someone.avatar}


def _opponent(session: Session, game: Game[Any, Any], wanted: Opponent) -> dict[str, Any]:
    name = wanted.bot.lower()
    if name.startswith(PREFIX):
        house_bot(game.name, name.removeprefix(PREFIX))
        return _named(wanted) | {"bot": name}
    for ladder, owner, bot, version in willing_bots(session, game.name):
        if name == f"{ladder.name}/{owner.name_key}/{bot.name_key}":
            own = game_of(ladder.spec())
            if spec_of(own) != spec_of(game):
                raise BadInput(f"{bot.name} plays only its ladder's game: {own}")
            return _named(wanted, bot.name) | {"bot": name, "version_id": version.id}
    if name.count("/") != 2:
        raise NotFound(f"no bot {wanted.bot[:70]!r}: give house:NAME or LADDER/OWNER/BOT")
    bot_name = wanted.bot.partition("/")[2][:70]
    raise NotFound(f"{bot_name} is not here to play now, so choose another opponent")
