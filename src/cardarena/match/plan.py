"""Deals and seating for a match."""

import secrets
from hashlib import blake2b
from typing import Any

from cardarena.kit.chance import SECRET_BYTES, Chance
from cardarena.kit.game import Game
from cardarena.v1.engine_pb2 import TablePlan

Leg = list[TablePlan]
"""Tables that are played at once."""


def fresh_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def derived_secret(match_secret: bytes, purpose: str) -> bytes:
    """Knowing one derived secret tells nothing of the others."""
    return blake2b(purpose.encode(), key=match_secret, digest_size=SECRET_BYTES).digest()


def bot_seed(match_secret: bytes, entrant: int) -> int:
    return int.from_bytes(derived_secret(match_secret, f"bot {entrant}")[:6])


def plan_match(
    game: Game[Any, Any], entrants: int, tables: int, match_secret: bytes, *, rotate: bool
) -> list[Leg]:
    """Seat `entrants` at `tables` tables, each entrant in each seat equally often.

    Neighbours are shuffled anew for each run of as many tables as there are seats,
    and the run takes that circle through every rotation. With `rotate` the run
    shares one deal and each rotation is a leg of its own, which only bots that
    remember nothing from leg to leg may play. No two tables of a leg share a deal.
    """
    rotations = game.seats
    legs: list[Leg] = [[] for _ in range(min(rotations, tables) if rotate else 1)]
    circle = list(range(entrants))
    for table in range(tables):
        run, turned = divmod(table, rotations)
        if turned == 0 and not game.solo:
            Chance(match_secret, "seating", run).shuffle(circle)
        deal = run if rotate else table
        secret = derived_secret(match_secret, f"deal {deal}")
        seating = circle[turned:] + circle[:turned]
        leg = legs[turned if rotate else 0]
        leg.append(TablePlan(table=table, deal=deal, secret=secret, seating=seating))
    return legs


def in_one_leg(legs: list[Leg]) -> list[Leg]:
    """Larger batches, for house bots alone: they carry nothing from one table to another."""
    return [sorted((table for leg in legs for table in leg), key=lambda table: table.table)]
