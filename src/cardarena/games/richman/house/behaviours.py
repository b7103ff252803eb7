"""Tempo, Combo and Beginner at Rich Man."""

from cardarena.games.richman import RichManView
from cardarena.games.richman.plays import ACTION_IDS, CODES, JOKER, PLAYS, strength
from cardarena.games.richman.views import SPELLING
from cardarena.house.behaviours import Choice
from cardarena.house.climbing import (
    Candidate,
    climbing_behaviours,
    combo_play,
    no_preference,
    tempo_play,
)
from cardarena.turn import Turn


def _tempo(turn: Turn[RichManView]) -> Choice:
    return no_preference(turn) if turn.view.phase == "swap" else tempo_play(turn, _plays(turn))


def _combo(turn: Turn[RichManView]) -> Choice:
    if turn.view.phase != "swap":
        return combo_play(turn, _plays(turn))
    hand = SPELLING.read_counts(turn.view.hand)
    spares = (f"give:{CODES[card]}" for card in range(JOKER) if hand[card] == 1)
    return next(((gift, 2) for gift in spares if gift in turn.legal), no_preference(turn))


def _plays(turn: Turn[RichManView]) -> list[Candidate]:
    hand = SPELLING.read_counts(turn.view.hand)
    return [
        Candidate(
            play.name,
            strength(play.rank, turn.view.revolution),
            len(play.cards),
            wild=JOKER in play.cards,
            whole=all(hand[card] == play.cards.count(card) for card in play.cards),
        )
        for play in (PLAYS[ACTION_IDS[action]] for action in turn.legal if action != "pass")
    ]


BEHAVIOURS = climbing_behaviours(_tempo, _combo)
