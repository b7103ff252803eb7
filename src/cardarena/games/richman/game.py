"""Rich Man's static facts and wiring."""

from collections.abc import Sequence

from cardarena.games.climbing.game import ClimbingGame, audit_climb, plays_with
from cardarena.games.climbing.rules import PASS, SEATS, SWAP, SWAP_ACTIONS
from cardarena.games.richman.plays import ACTIONS, CODES, DECK, FIRST_GIFT, JOKER, PLAYS, strength
from cardarena.games.richman.rules import RichManState, Variant
from cardarena.games.richman.scene import SHAPES, describe, played_cards, scene_of
from cardarena.games.richman.views import fill_from, view_of
from cardarena.kit.game import Card
from cardarena.kit.parts import Parts, stored_facts, stored_options
from cardarena.v1.games.richman_pb2 import RichManView

_NAMES = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}


class RichMan(ClimbingGame[RichManState, RichManView]):
    name = "richman"
    title = "Rich Man"
    summary = "Shed your cards first by topping each play; losers owe winners their best cards."
    declared_options = ClimbingGame.declared_options + stored_options(__package__)
    actions = tuple(ACTIONS)
    cards = (
        *(Card(code, _NAMES.get(code, code), code) for code in CODES[:JOKER]),
        Card(CODES[JOKER], "Joker", "Jkr", "gold", "Stands for any card. Alone, it beats a 2."),
    )
    phrases = ClimbingGame.phrases | stored_facts(__package__)["phrases"]
    view_type = RichManView
    parts = Parts(__package__, tutorial="tutorial.toml")
    scene = staticmethod(scene_of)
    packed_view = staticmethod(view_of)

    def configure(self) -> None:
        super().configure()
        self.variant = Variant(self.options)

    @property
    def max_actions(self) -> int:
        # Each play sheds a card, and at most three passes follow it.
        return self.rounds * (SEATS * sum(DECK) + SWAP_ACTIONS)

    def deal(self, secret: bytes) -> RichManState:
        state = RichManState(self, secret, self.variant)
        state.start()
        return state

    def imagine(self, view: RichManView, secret: bytes) -> RichManState:
        state = RichManState(self, secret, self.variant)
        fill_from(state, view)
        return state

    def audit(self, state: RichManState) -> list[str]:
        return audit_climb(state, played_cards(state))

    def broken_rule(self, state: RichManState, action: int) -> str:
        return f"{ACTIONS[action]} is not legal: {_broken_rule(state, action)}"

    def pick_refusal(self, state: RichManState, codes: Sequence[str], target: str) -> str | None:
        """Judges the best play that the cards could be part of, as they may be only its start."""
        if state.phase == SWAP:
            return "cards are given one at a time" if codes[1:] else None
        picked = [CODES.index(code) for code in codes]
        held = plays_with(picked, state.hands[state.seat], [play.cards for play in PLAYS])
        if sizes := {len(PLAYS[action].cards) for action in state.legal() if action in held}:
            return None if len(picked) in sizes else "that is only part of a play: pick more cards"
        if not held:
            return "a play is cards of one rank, or four ranks in a row"

        def promise(action: int) -> tuple[bool, int]:
            play = PLAYS[action]
            return play.shape == PLAYS[state.to_beat].shape, strength(play.rank, state.revolution)

        return _broken_rule(state, max(held, key=promise))


def _broken_rule(state: RichManState, action: int) -> str:
    if action >= FIRST_GIFT:
        if state.phase == SWAP:
            return "you have no such card to give"
        return "cards are given only in the swap before a round"
    if state.phase == SWAP:
        return "you must give a card back first"
    if action == PASS:
        return "the leader must play"
    play, to_beat = PLAYS[action], PLAYS[state.to_beat]
    if any(play.cards.count(card) > state.hands[state.seat][card] for card in play.cards):
        return "you do not hold those cards"
    if to_beat.rank == JOKER:
        return "nothing beats the Joker"
    if play.shape != to_beat.shape:
        return f"only a {SHAPES[to_beat.shape]} can follow {describe(to_beat)}"
    direction = "in a revolution it must be lower" if state.revolution else "it must be higher"
    return f"{direction} than {describe(to_beat)}"
