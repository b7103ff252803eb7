"""A table of hold'em as other contests' dealers tell it, worked out from one seat's events.

Each mends an illegal answer as that dealer does, and leaves a note on the move.
"""

import re
from collections.abc import Callable
from typing import Any

from cardarena.kit.game import Game
from cardarena.kit.options import option_text
from cardarena.turn import Abandon, Turn
from cardarena.v1.event_pb2 import Event

Send = Callable[[str], None]
Receive = Callable[[], str]

_FREE_OPTIONS = ("hands", "stack", "small_blind", "big_blind")
_UNTIMED_SECONDS = 86_400.0


class Pokerbots:
    """MIT Pokerbots' engine sends a line of clauses, and gets an action or an acknowledgement."""

    def __init__(self, game: Game[Any, Any], seat: int, send: Send, receive: Receive) -> None:
        _check_rules(game, 2, "no_limit")
        self._seat, self._send, self._receive = seat, send, receive
        self._seconds = _UNTIMED_SECONDS

    def begin_hand(self, button: int, _: int) -> None:
        self._clauses, self._all_in, self._lead = [f"P{int(button != self._seat)}"], False, 0
        self._board: list[str] = []

    def hear(self, event: Event) -> None:
        is_own = event.seat == self._seat
        self._all_in |= event.detail == "all in"
        if event.kind == ("deal" if is_own else "show"):
            self._clauses.append(("H" if is_own else "O") + ",".join(_cards(event)))
        elif event.kind in ("fold", "check", "call"):
            self._clauses.append({"fold": "F", "check": "K", "call": "C"}[event.kind])
        elif event.kind in ("bet", "raise"):
            self._clauses.append(f"R{event.amount}")
        elif event.kind == "board":
            self._board += _cards(event)
            # There, seats that are all in go on checking to the river.
            self._clauses += ["B" + ",".join(self._board), *"KK" * self._all_in]
        elif event.kind == "win":
            self._lead += event.amount if is_own else -event.amount

    def end_hand(self) -> None:
        self._clauses.append(f"D{self._lead // 2}")  # Each seat put in half of the pot.
        self._exchange()

    def ask(self, turn: Turn[Any]) -> str:
        self._seconds = min(turn.time_left, _UNTIMED_SECONDS)
        answer = self._exchange()
        if (action := {"F": "fold", "K": "check", "C": "call"}.get(answer[:1], "")) in turn.legal:
            return action
        if re.fullmatch(r"R\d{1,9}", answer) and int(answer[1:]) in turn.amounts.get("raise", ()):
            return f"raise:{int(answer[1:])}"
        return _mended(turn, answer, "check" if "check" in turn.legal else "fold")

    def _exchange(self) -> str:
        self._send(f"T{self._seconds:.3f} {' '.join(self._clauses)}\n")
        self._clauses.clear()
        return self._receive()


class Acpc:
    """The Annual Computer Poker Competition's dealer sends the whole hand after every action."""

    def __init__(self, game: Game[Any, Any], seat: int, send: Send, receive: Receive) -> None:
        _check_rules(game, 9, "no_limit", "limit")
        self._seat, self._send, self._receive = seat, send, receive
        self._seats, self._is_limit = game.seats, game.options["betting"] == "limit"

    def begin_hand(self, button: int, number: int) -> None:
        self._first, self._holes = button + 1, [""] * self._seats
        self._betting = f"MATCHSTATE:{(self._seat - self._first) % self._seats}:{number - 1}:"
        # Its sizes count what was bet on earlier streets too.
        self._board, self._earlier, self._level = "", 0, 0

    def hear(self, event: Event) -> None:
        kind, is_own = event.kind, event.seat == self._seat
        if kind in ("big_blind", "bet", "raise"):
            self._level = event.amount
        if kind == ("deal" if is_own else "show"):
            self._holes[(event.seat - self._first) % self._seats] = "".join(_cards(event))
        elif kind in ("fold", "check", "call", "bet", "raise"):
            if not is_own:
                self._send_state()
            size = "" if self._is_limit else self._earlier + self._level
            self._betting += f"r{size}" if kind in ("bet", "raise") else kind[0]
        elif kind == "board":
            self._betting += "/"
            self._board += "/" + "".join(_cards(event))
            self._earlier, self._level = self._earlier + self._level, 0

    def end_hand(self) -> None:
        self._send_state()

    def ask(self, turn: Turn[Any]) -> str:
        state, echo, answer = self._send_state(), "", ""
        while echo != state:  # Its version and its comments are passed over.
            echo, _, answer = self._receive().rpartition(":")
        if answer == "f" and "fold" in turn.legal:
            return "fold"
        if re.fullmatch(r"[rb]\d{0,10}", answer) and (allowed := turn.amounts.get("raise")):
            size = allowed[0] if self._is_limit else int(answer[1:] or 0) - self._earlier
            action = f"raise:{min(max(size, allowed[0]), allowed[-1])}"
            return action if size in allowed else _mended(turn, answer, action)
        action = "check" if "check" in turn.legal else "call"
        return action if answer in ("c", "k") else _mended(turn, answer, action)

    def _send_state(self) -> str:
        state = f"{self._betting}:{'|'.join(self._holes)}{self._board}"
        self._send(f"{state}\r\n")
        return state


def _check_rules(game: Game[Any, Any], most_seats: int, *betting: str) -> None:
    """The program keeps the betting itself, so it would misread a table with other rules."""
    if game.name != "holdem" or game.seats > most_seats:
        raise Abandon(f"its protocol is for plain holdem, with up to {most_seats} seats")
    for option in game.declared_options:
        allowed = betting if option.name == "betting" else (option.default,)
        if option.name not in _FREE_OPTIONS and (value := game.options[option.name]) not in allowed:
            raise Abandon(f"its protocol cannot tell it of {option.name}={option_text(value)}")


def _mended(turn: Turn[Any], answer: str, action: str) -> str:
    turn.note = f"It answered {answer[:60]!r}, which is not legal here."
    return action


def _cards(event: Event) -> list[str]:
    return [code[:-1].replace("10", "T") + code[-1].lower() for code in event.cards]
