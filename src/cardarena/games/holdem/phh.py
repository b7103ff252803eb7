"""The text of PHH, the Poker Hand History format: a hand's fields, and its actions."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cardarena.errors import BadInput
from cardarena.games.holdem.betting import LIMIT, POT_LIMIT
from cardarena.games.holdem.hand import BOARD_SIZES, FOLD, RAISE, Hand
from cardarena.games.holdem.odds import read_cards
from cardarena.kit.standard_deck import CODES
from cardarena.text import one_line

UNKNOWN = -1
"""In place of a card."""
_OTHER_VARIANTS = {
    "NS": "short-deck hold'em",
    "PO": "pot-limit Omaha",
    "FO/8": "Omaha high-low",
    "F7S": "seven-card stud",
    "F7S/8": "stud high-low",
    "FR": "razz",
    "N2L1D": "deuce-to-seven single draw",
    "F2L3D": "deuce-to-seven triple draw",
    "FB": "badugi",
}
_ACTION = re.compile(
    r"d (?P<deal>dh) p(?P<to>\d{1,2}) (?P<hole>\S+)|d (?P<board>db) (?P<shared>\S+)"
    r"|p(?P<by>\d{1,2}) (?:(?P<plain>f|cc)|(?P<bet>cbr) (?P<chips>\S+)"
    r"|(?P<show>sm)(?: (?P<up>\S+))?)"
)


@dataclass(frozen=True)
class Line:
    """One of a hand's actions."""

    number: int
    text: str
    verb: str
    seat: int
    cards: list[int] | None
    """None for a muck, and empty for a show of what was dealt."""
    amount: int

    def refusal(self, reason: object) -> BadInput:
        return _refusal(self.number, self.text, reason)


@dataclass(frozen=True)
class Written:
    """A hand as a file has it, in terms of our options."""

    options: dict[str, object]
    stacks: list[int]
    players: list[str]
    lines: list[Line]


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
        known = f" ({_OTHER_VARIANTS[variant]})" if variant in _OTHER_VARIANTS else ""
        raise BadInput(
            f"variant {variant[:20]!r}{known} is not played here: only Texas hold'em, "
            "no-limit (NT) or fixed-limit (FT)"
        )
    stacks = _amounts(fields, "starting_stacks")
    if not 2 <= len(stacks) <= 9:
        raise BadInput(f"hold'em seats 2 to 9, and starting_stacks has {len(stacks)}")
    small, big, *straddles = _amounts(fields, "blinds_or_straddles", len(stacks))
    ante, *antes = _amounts(fields, "antes", len(stacks))
    if any(straddles):
        raise BadInput("blinds_or_straddles: straddles and extra blinds are not played here")
    if set(antes) != {ante}:
        raise BadInput("antes: every seat antes the same here, with no big-blind or button ante")
    if min(stacks) < ante and not fields.get("ante_trimming_status"):
        raise BadInput("antes: a seat that pays part of one wins only that part of the others here")
    sizes = {"min_bet": big} if variant == "NT" else {"small_bet": big, "big_bet": 2 * big}
    for name, size in sizes.items():
        if _chips(_field(fields, name), name) != size:
            raise BadInput(f"{name} must be {size} here, as the big blind is {big}")
    unlimited = "pot_limit" if fields.get("_betting") == "pot_limit" else "no_limit"
    options: dict[str, object] = {"hands": 1, "small_blind": small, "big_blind": big, "ante": ante}
    options["betting"] = "limit" if variant == "FT" else unlimited
    names = fields.get("players")
    names = names if isinstance(names, list) and len(names) == len(stacks) else [""] * len(stacks)
    players = [one_line(str(name), 80) or f"p{at}" for at, name in enumerate(names, 1)]
    return Written(options, stacks, players, list(_lines(_list(fields, "actions"), len(stacks))))


def _field(fields: dict[str, Any], name: str) -> Any:
    if name not in fields:
        raise BadInput(f"a PHH hand needs the field {name!r}")
    return fields[name]


def _list(fields: dict[str, Any], name: str) -> list[Any]:
    if not isinstance(values := _field(fields, name), list):
        raise BadInput(f"{name} must be a list")
    return values


def _amounts(fields: dict[str, Any], name: str, seats: int | None = None) -> list[int]:
    values = _list(fields, name)
    if seats not in (None, len(values)):
        raise BadInput(f"{name} needs a number for each of the {seats} players")
    return [_chips(value, name) for value in values]


def _chips(value: object, name: str) -> int:
    if not (whole := re.fullmatch(r"([0-9]{1,9})(\.0*)?", str(value))):
        raise BadInput(f"{name} must be whole chips, below a billion, not {str(value)[:20]}")
    return int(whole[1])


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
            amount = _chips(found["chips"] or 0, "a bet")
            yield Line(number, text, verb, seat, _cards(cards) if cards else None, amount)
        except BadInput as error:
            raise _refusal(number, text, error) from None


def _cards(text: str) -> list[int]:
    if text == "-":
        return []
    return read_cards(text.replace("??", " ")) + [UNKNOWN] * text.count("??")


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
        "ante_trimming_status": True,
        "antes": [stakes.ante] * len(seats),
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
    lines = (
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items()
    )
    return "".join(lines)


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
