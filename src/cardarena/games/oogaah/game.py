"""Oogaah's static facts and wiring."""

from collections.abc import Sequence

from cardarena.games.climbing.game import ClimbingGame, audit_climb, plays_with
from cardarena.games.climbing.rules import PASS, PLAY, SWAP_ACTIONS, spread
from cardarena.games.oogaah import squads
from cardarena.games.oogaah.rules import TURN_CAP, OogaahState
from cardarena.games.oogaah.scene import CARDS, scene_of, squad_words
from cardarena.games.oogaah.views import fill_from, view_of
from cardarena.kit.parts import Parts, stored_facts
from cardarena.v1.games.oogaah_pb2 import OogaahView

# A squad, and up to two answers for its ability.
_ACTIONS_A_TURN = 3
_WANTED: dict[str, str] = stored_facts(__package__)["wanted"]


class Oogaah(ClimbingGame[OogaahState, OogaahView]):
    name = "oogaah"
    title = "Oogaah"
    summary = "A climbing game of Orcs, Goblins and Humans in which every card has an ability."
    actions = tuple(squads.ACTIONS)
    cards = CARDS
    phrases = ClimbingGame.phrases | stored_facts(__package__)["phrases"]
    view_type = OogaahView
    parts = Parts(__package__, tutorial="tutorial.toml")
    scene = staticmethod(scene_of)
    packed_view = staticmethod(view_of)

    @property
    def max_actions(self) -> int:
        return self.rounds * (TURN_CAP * _ACTIONS_A_TURN + SWAP_ACTIONS)

    def deal(self, secret: bytes) -> OogaahState:
        state = OogaahState(self, secret, self.rounds)
        state.start()
        return state

    def imagine(self, view: OogaahView, secret: bytes) -> OogaahState:
        state = OogaahState(self, secret, self.rounds)
        fill_from(state, view)
        return state

    def audit(self, state: OogaahState) -> list[str]:
        if min(state.graveyard) < 0:
            return ["the graveyard gave up a card that it lacked"]
        return audit_climb(state, state.table + spread(state.graveyard))

    def action_playing(self, codes: Sequence[str]) -> int | None:
        cards = sorted(map(squads.CODES.index, codes))
        return next((at for at, squad in enumerate(squads.SQUADS) if squad.cards == cards), None)

    def broken_rule(self, state: OogaahState, action: int) -> str:
        rule = _WANTED.get(squads.PHASES[state.phase]) or _broken_rule(state, action)
        return f"{self.actions[action]} is not legal: {rule}"

    def pick_refusal(self, state: OogaahState, codes: Sequence[str], target: str) -> str | None:
        """Judges the best squad that the cards could be part of, as they may be only its start."""
        if state.phase != PLAY:
            return _WANTED[squads.PHASES[state.phase]]
        picked = [squads.CODES.index(code) for code in codes]
        held = plays_with(picked, state.hands[state.seat], [s.cards for s in squads.SQUADS])
        if not held:
            return "a squad is cards of one kind, which the Being may join"
        if set(held) & set(state.legal()):
            return super().pick_refusal(state, codes, target)

        def promise(action: int) -> tuple[bool, int]:
            squad = squads.SQUADS[action]
            value = state.value_of(squad.card, squad.size)
            return _fits_size(state, squad), -value if state.reversed else value

        return _broken_rule(state, max(held, key=promise))


def _fits_size(state: OogaahState, squad: squads.Squad) -> bool:
    return squad.size == state.size or (squad.card == squads.HORDE and squad.size > 1)


def _broken_rule(state: OogaahState, action: int) -> str:
    if action == PASS:
        return "the leader must play"
    if action > squads.LONE_BEING:
        return "no ability is waiting for an answer"
    squad = squads.SQUADS[action]
    if any(squad.cards.count(card) > state.hands[state.seat][card] for card in squad.cards):
        return "you do not hold those cards"
    if state.lock:
        return "only a single Peasant can follow a Knight"
    if not _fits_size(state, squad):
        hordes = ", or two or more Hordes" * (squad.card == squads.HORDE)
        return f"the squad must be of size {state.size}{hordes}"
    value = state.value_of(squad.card, squad.size)
    direction = "less" if state.reversed else "more"
    return (
        f"{squad_words(squad)} would be worth {value}, and must be worth {direction} than "
        f"{state.value}{', as the skirmish is reversed' * state.reversed}"
    )
