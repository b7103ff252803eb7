"""Kadi's static facts, the checks on its tables, and the wiring of its parts."""

from cardarena.games.kadi.cards import ACE, DECK_SIZE, MATCHING, NO_SUIT, QUESTIONS, RANK, Variant
from cardarena.games.kadi.rules import ANNOUNCE, DRAW, END, MAX_TURNS, NAME_SUIT, KadiState
from cardarena.games.kadi.scene import scene_of, what_fits
from cardarena.games.kadi.views import fill_from, view_of
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.parts import Parts, stored_facts, stored_options
from cardarena.kit.standard_deck import CARDS, CODES, SUITS, with_abilities
from cardarena.kit.state import NOBODY
from cardarena.v1.games.kadi_pb2 import KadiView


class Kadi(Game[KadiState, KadiView]):
    name = "kadi"
    title = "Kadi"
    summary = "Kenya's shedding game: follow suit or rank, answer questions, go out on plain cards."
    seat_range = range(2, 6)
    ladder_seats = 3
    low_score_wins = True
    unit = "cards"
    forfeit_score = 54
    score_range = (0, 54)
    # A turn is at most eight questions, four answers, the end of the move and an announcement.
    max_actions = MAX_TURNS * 14
    view_type = KadiView
    parts = Parts(__package__, art="cardarena.kit.standard_art", tutorial="tutorial.toml")
    scene = staticmethod(scene_of)
    packed_view = staticmethod(view_of)
    cards = with_abilities(stored_facts(__package__)["abilities"])
    actions = (*CODES, "draw", "end", *(f"suit:{suit}" for suit in SUITS), "announce", "silent")
    declared_options = stored_options(__package__)
    phrases = stored_facts(__package__)["phrases"]

    def configure(self) -> None:
        self.variant = Variant(self.options)

    def deal(self, secret: bytes) -> KadiState:
        state = KadiState(self, secret, self.variant)
        state.deal()
        return state

    def imagine(self, view: KadiView, secret: bytes) -> KadiState:
        state = KadiState(self, secret, self.variant)
        fill_from(state, view)
        return state

    def broken_rule(self, state: KadiState, action: int) -> str:
        if state.next_seat != NOBODY:
            if action == ANNOUNCE:
                return "you may announce only a hand that could win in one move"
            return "your move is made: announce or stay silent"
        if action >= ANNOUNCE:
            if self.variant.announce:
                return "announcing comes after your move"
            return "this table is played without announcing"
        if action < DRAW:
            return self._card_refusal(state, action)
        if not state.laying:
            return "lay a card first, or draw"
        if QUESTIONS >> state.laying[-1] & 1:
            other_way = ", or a card drawn" if self.variant.open_question else ""
            return f"a question needs an answer in the same move{other_way}"
        if action == DRAW:
            return "you cannot draw once you have laid a card"
        if action == END and NAME_SUIT in state.legal():
            return "a move of Aces ends by naming a suit"
        return "only an Ace that blocks no feed names a suit"

    def _card_refusal(self, state: KadiState, card: int) -> str:
        name = CARDS[card].name
        if not state.hands[state.seat] >> card & 1:
            return f"you do not hold the {name}"
        if not state.laying:
            fitting = state.openers()
        else:
            last = state.laying[-1]
            fitting = MATCHING[last] if QUESTIONS >> last & 1 else 0
        if (fitting & QUESTIONS) >> card & 1:
            return f"the {name} is a question, and your hand has no way to answer it"
        if state.feed and not state.laying:
            return f"the {name} is no reply to a feed: draw {state.feed}, or lay {what_fits(state)}"
        return f"the {name} does not fit: it takes {what_fits(state)}"

    def audit(self, state: KadiState) -> list[str]:
        held = [card for hand in state.hands for card in cards_in(hand)]
        everything = sorted(held + state.laying + state.pile + state.discards)
        top, named = state.discards[-1], state.named_suit != NO_SUIT
        invariants = {
            "a card is lost or doubled": everything == list(range(DECK_SIZE)),
            "a suit is named without an Ace on top": not named or RANK[top] == ACE,
            "a feed is pending without a feeder on top": not state.feed or state.variant.feeds[top],
            "the winner holds cards": state.winner == NOBODY or not state.hands[state.winner],
        }
        return [fault for fault, holds in invariants.items() if not holds]

    def disguise(self, state: KadiState, seat: int, chance: Chance) -> KadiState:
        twin = state.copy()
        if seat != twin.seat:
            twin.hands[twin.seat] |= mask_of(twin.laying)
            twin.laying = []
        others = [other for other in range(len(twin.hands)) if other != seat]
        hidden = twin.pile + [card for other in others for card in cards_in(twin.hands[other])]
        swapped = chance.swapping(hidden)
        twin.pile = swapped(twin.pile)
        for other in others:
            twin.hands[other] = mask_of(swapped(cards_in(twin.hands[other])))
        for index, line in enumerate(twin.log):
            if line.kind in ("deal", "draw") and line.seat != seat and line.cards:
                twin.log[index] = line.with_cards(swapped(line.cards))
        return twin
