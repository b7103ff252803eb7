"""The text of PHH, the Poker Hand History format: a hand's fields, and its actions."""

import json
import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from cardarena.errors import BadInput
from cardarena.games.holdem.betting import LIMIT, POT_LIMIT
from cardarena.games.holdem.hand import BOARD_SIZES, FOLD, RAISE, Hand
from cardarena.games.holdem.odds import read_cards
from cardarena.kit.standard_deck import CODES
from cardarena.text import one_line

UNKNOWN = -1
"""In place of a card."""
_BY_SEAT = ("starting_stacks", "antes", "blinds_or_straddles")
_SCALES = (1, 100, 10_000, 1_000_000)
_ACTION = re.compile(
    r"d (?P<deal>dh) p(?P<to>\d{1,2}) (?P<hole>\S+)|d (?P<board>db) (?P<shared>\S+)"
    r"|p(?P<by>\d{1,2}) (?:(?P<plain>f|cc)|(?P<bet>cbr) (?P<chips>\S+)"
    r"|(?P<show>sm)(?: (?P<up>\S+))?)"
)


class Line(NamedTuple):
    """One of a hand's actions."""

    number: int
    text: str
    verb: str
    seat: int
    cards: list[int] | None
    """None for a muck, and empty for a show of what was dealt."""
    amount: Decimal

    def refusal(self, reason: object) -> BadInput:
        return _refusal(self.number, self.text, reason)


class Written(NamedTuple):
    """A hand as a file has it. Lists go by seat, and chips are `scale` to the file's unit."""

    options: dict[str, object]
    scale: int
    stacks: list[int]
    """0 where it is unknown."""
    antes: list[int]
    dead_antes: bool
    blinds: list[int]
    """With straddles. Below 0 is a newcomer's post, which does not change who acts first."""
    players: list[str]
    lines: list[Line]
    finishing_stacks: list[Decimal]
    """In the file's unit. Empty if it has none."""


def hands_in(text: str) -> list[dict[str, Any]]:
    """The fields of the one hand of a .phh file, or of each in a .phhs file."""
    try:
        document = tomllib.loads(text.removeprefix("\ufeff").replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"this is not PHH, as it is not valid TOML: {error}") from None
    if document and all(isinstance(each, dict) for each in document.values()):
        return list(document.values())
    return [document]


def read_hand(given: dict[str, Any]) -> Written:
    fields = {name.lower(): value for name, value in given.items()}
    variant = str(_field(fields, "variant")).upper()
    if variant not in ("NT", "FT"):
        raise BadInput(f"variant {variant[:20]!r} is not played here: only hold'em, NT or FT")
    seats = len(_list(fields, "starting_stacks"))
    if not 2 <= seats <= 9:
        raise BadInput(f"hold'em seats 2 to 9, and starting_stacks has {seats}")
    amounts = [_amounts(fields, name, seats) for name in _BY_SEAT]
    sizes = ("min_bet",) if variant == "NT" else ("small_bet", "big_bet")
    amounts.append([_amount(_field(fields, name), name) for name in sizes])
    lines = list(_lines(_list(fields, "actions"), seats))
    every = [line.amount for line in lines] + [each for some in amounts for each in some]
    scale = next(n for n in _SCALES if not any(each * n % 1 for each in every))
    stacks, antes, blinds, (bet, *later) = ([int(n * scale) for n in some] for some in amounts)
    if later not in ([], [2 * bet]):
        raise BadInput("big_bet must be twice small_bet here")
    uneven = len(set(antes)) > 1
    unlimited = "pot_limit" if fields.get("_betting") == "pot_limit" else "no_limit"
    options: dict[str, object] = {
        "hands": 1,
        "small_blind": min(max(blinds[0], 1), bet),
        "big_blind": bet,
        "ante": antes[1],
        "big_blind_ante": uneven,
        "betting": "limit" if variant == "FT" else unlimited,
    }
    if seats == 2:  # The button comes second, and yet its blind is listed first.
        antes, blinds = antes[::-1], blinds[::-1]
    names = fields.get("players")
    names = names if isinstance(names, list) and len(names) == seats else [""] * seats
    players = [one_line(str(name), 80) or f"p{at}" for at, name in enumerate(names, 1)]
    dead = uneven or not fields.get("ante_trimming_status")
    ending = _amounts(fields, "finishing_stacks", seats) if "finishing_stacks" in fields else []
    return Written(options, scale, stacks, antes, dead, blinds, players, lines, ending)


def _field(fields: dict[str, Any], name: str) -> Any:
    if name not in fields:
        raise BadInput(f"a PHH hand needs the field {name!r}")
    return fields[name]


def _list(fields: dict[str, Any], name: str) -> list[Any]:
    if not isinstance(values := _field(fields, name), list):
        raise BadInput(f"{name} must be a list")
    return values


def _amounts(fields: dict[str, Any], name: str, seats: int) -> list[Decimal]:
    if len(values := _list(fields, name)) != seats:
        raise BadInput(f"{name} needs a number for each of the {seats} players")
    if name == "starting_stacks" and 0 in values:
        raise BadInput("starting_stacks must be above 0, or inf if unknown")
    return [_amount(0 if n == math.inf and "stacks" in name else n, name) for n in values]


def _amount(value: object, name: str) -> Decimal:
    """To the nearest millionth, as some files hold what floats add up to."""
    sign = "-?" if name == "blinds_or_straddles" else ""
    if not re.fullmatch(sign + r"[0-9]{1,9}(\.[0-9]*)?", str(value)):
        raise BadInput(f"{name} must be an amount below a billion, not {str(value)[:20]}")
    return round(Decimal(str(value)), 6)


def _lines(actions: list[Any], seats: int) -> Iterator[Line]:
    for number, action in enumerate(actions, 1):
        if not (text := " ".join(str(action).partition("#")[0].split())):
            continue
        try:
            if not (found := _ACTION.fullmatch(text.lower())):
                raise BadInput("hold'em has only d dh, d db, f, cc, cbr AMOUNT and sm")
            seat = int(found["to"] or found["by"] or 1) - 1
            if seat not in range(seats):
                raise BadInput(f"the players are p1 to p{seats}")
            verb = next(filter(None, found.group("deal", "board", "plain", "bet", "show")))
            cards = found["hole"] or found["shared"] or found["up"]
            amount = _amount(found["chips"] or 0, "a bet")
            yield Line(number, text, verb, seat, _cards(cards) if cards else None, amount)
        except BadInput as error:
            raise _refusal(number, text, error) from None


def _cards(text: str) -> list[int]:
    return [] if text == "-" else read_cards(text.replace("??", " ")) + [UNKNOWN] * text.count("??")


def _refusal(number: int, text: str, reason: object) -> BadInput:
    return BadInput(f"action {number}, {text[:60]!r}: {reason}")


def hand_text(hand: Hand, number: int, players: Sequence[str]) -> str:
    """A finished hand's fields. `players` goes by seat."""
    betting, stakes, stacks = hand.betting, hand.betting.stakes, hand.starting_stacks()
    around = ((betting.button + step + 1) % betting.seats for step in range(betting.seats))
    seats = [seat for seat in around if stacks[seat]]
    big = stakes.big_blind
    limit = stakes.structure == LIMIT
    fields = {
        "variant": "FT" if limit else "NT",
        "ante_trimming_status": not stakes.lone_ante,
        "antes": [stakes.ante * (at == 1 or not stakes.lone_ante) for at in range(len(seats))],
        "blinds_or_straddles": [stakes.small_blind, big] + [0] * (len(seats) - 2),
        **({"small_bet": big, "big_bet": 2 * big} if limit else {"min_bet": big}),
        "starting_stacks": [stacks[seat] for seat in seats],
        "actions": list(_actions(hand, {seat: f"p{at}" for at, seat in enumerate(seats, 1)})),
        "hand": number,
        "seats": [seat + 1 for seat in seats],
        "seat_count": betting.seats,
        "players": [players[seat] for seat in seats],
        "finishing_stacks": [stacks[seat] + hand.won(seat) for seat in seats],
        # PHH has no code for pot-limit hold'em, each of whose hands is also legal in no-limit.
        **({"_betting": "pot_limit"} if stakes.structure == POT_LIMIT else {}),
    }
    return "".join(f"{key} = {json.dumps(fields[key], ensure_ascii=False)}\n" for key in fields)


def _actions(hand: Hand, names: dict[int, str]) -> Iterator[str]:
    for seat, name in names.items():
        yield f"d dh {name} {spelled(hand.dealt[seat])}"
    last_street = hand.plays[-1].street if hand.plays else 0
    for street in range(hand.betting.street + 1):
        if street:
            yield f"d db {spelled(hand.runout[BOARD_SIZES[street - 1] : BOARD_SIZES[street]])}"
        for play in (play for play in hand.plays if play.street == street):
            verb = {FOLD: "f", RAISE: f"cbr {play.bet}"}.get(play.kind, "cc")
            yield f"{names[play.seat]} {verb}"
        # Hands that are all in are shown before the rest of the board.
        for seat, name in names.items() if street == last_street else ():
            if hand.shown >> seat & 1:
                yield f"{name} sm {spelled(hand.holes[seat])}"


def spelled(cards: list[int]) -> str:
    return "".join(CODES[card][:-1].replace("10", "T") + CODES[card][-1].lower() for card in cards)
