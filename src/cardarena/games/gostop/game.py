"""Go-Stop's static facts, the checks on its tables, and the wiring of its parts."""

from collections import Counter
from collections.abc import Iterable

from cardarena.errors import BadInput
from cardarena.games.gostop.deck import CARD_IDS, CODES
from cardarena.games.gostop.hand import BOMB, DECIDING, GO, PASS, PLAYING, SHAKE, TAKE, TAKING, Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.scene import CARDS, scene_of
from cardarena.games.gostop.scoring import card_score
from cardarena.games.gostop.views import deal_unseen, known_hand, view_of
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.masks import cards_in, count
from cardarena.kit.parts import Parts, stored_facts, stored_options
from cardarena.v1.games.gostop_pb2 import GostopView

_RULES = next(option for option in stored_options(__package__) if option.name == "rules")


def score(cards: Iterable[str], rules: str = "godori") -> int:
    """The card score of these captured cards, before any Go bonus or doubling."""
    standard = _RULES.read(rules) == "standard"
    if isinstance(cards, str):
        raise BadInput(f"give a list of card codes, such as ['01B', '03B'], not the text {cards!r}")
    pile = 0
    for given in cards:
        card = CARD_IDS.get(str(given).strip().upper())
        if card is None:
            raise BadInput(f"unknown card {given!r}: a code is a month and a letter, such as 08B")
        if pile & 1 << card:
            raise BadInput(f"card {CODES[card]} is repeated")
        pile |= 1 << card
    return card_score(pile, standard)


class Gostop(Game[GostopState, GostopView]):
    name = "gostop"
    title = "Go-Stop"
    summary = "Capture Korean flower cards by month, then stop and collect or go on for more."
    seat_range = range(2, 4)
    ladder_seats = 3
    unit = "chips"
    forfeit_score = 0
    declared_options = stored_options(__package__)
    actions = (
        *CODES,
        *(f"take:{code}" for code in CODES),
        *(f"shake:{code}" for code in CODES),
        *(f"bomb:{month:02}" for month in range(1, 13)),
        *("pass", "go", "stop"),
    )
    cards = CARDS
    phrases = stored_facts(__package__)["phrases"]
    view_type = GostopView
    parts = Parts(__package__, tutorial="tutorial.toml")
    scene = staticmethod(scene_of)
    packed_view = staticmethod(view_of)

    def configure(self) -> None:
        self.standard = self.options["rules"] == "standard"
        if self.seats == 2 and not self.standard:
            raise BadInput(
                "gostop with rules=godori seats exactly 3, not 2: two can play with rules=standard"
            )
        usual_chips = 200 if self.seats == 2 else 100 if self.standard else 30
        self.chips = int(self.options.setdefault("chips", usual_chips))
        self.hands = int(self.options["hands"])
        self.score_range = 0, self.seats * self.chips

    @property
    def max_actions(self) -> int:
        # A hand has at most 21 turns, each of a play, two choices and a Go.
        return self.hands * 21 * 4

    def deal(self, secret: bytes) -> GostopState:
        dealer = Chance(secret, "dealer").below(self.seats)
        undealt = Hand(self.seats, self.standard, dealer, [])
        state = GostopState(self, secret, undealt, [self.chips] * self.seats, self.hands)
        state.start_hand(dealer)
        return state

    def imagine(self, view: GostopView, secret: bytes) -> GostopState:
        hand = known_hand(view, self.standard)
        deal_unseen(hand, [player.hand_size for player in view.players], Chance(secret, "unseen"))
        chips = [player.chips for player in view.players]
        state = GostopState(self, secret, hand, chips, self.hands)
        state.round = view.round
        state.draws = view.draws
        state.over = view.phase == "over"
        return state

    def broken_rule(self, state: GostopState, action: int) -> str:
        return f"{self.actions[action]} is not legal now: {self._rule_against(state.hand, action)}"

    def _rule_against(self, hand: Hand, action: int) -> str:
        if hand.phase == TAKING:
            return f"take one of the two table cards that match the {CARDS[hand.pending[0]].name}"
        if hand.phase == DECIDING:
            return "say Go or Stop first"
        if action < TAKE:
            return "that card is not in your hand"
        if action < SHAKE:
            return "you choose what to take only when two table cards match, after the flip"
        if action >= GO:
            return "go or stop is said only after a turn that brings you enough points"
        if not self.standard:
            return "shakes, bombs and passes belong to rules=standard"
        if action < BOMB:
            return (
                "a shake needs that card and two more of its month in hand, and none on the table"
            )
        if action < PASS:
            return "a bomb needs three of the month in hand and the fourth on the table"
        return "you have no passes, which only a bomb earns"

    def audit(self, state: GostopState) -> list[str]:
        hand, starting_chips = state.hand, int(state.game.options["chips"])
        cards = hand.stock + hand.pending
        for pile in (hand.table, *hand.held, *hand.captured):
            cards += cards_in(pile)
        places = Counter(cards)
        astray = (card for card in range(len(CODES)) if places[card] != 1)
        faults = [f"{CODES[card]} is in {places[card]} places" for card in astray]
        if sum(state.chips) != starting_chips * hand.seats or min(state.chips) < 0:
            faults.append(f"chips {state.chips} did not come from {starting_chips} each")
        turns = [hand.turns_left(seat) for seat in range(hand.seats)]
        if sum(turns) != len(hand.stock) or max(turns) - min(turns) > 1:
            faults.append(f"turns left {turns} do not share out a stock of {len(hand.stock)}")
        if hand.phase == PLAYING and hand.pending:
            faults.append("a card of the last turn was never matched")
        if not hand.stock and not hand.pending and hand.table:
            faults.append("the last flip left cards on the table")
        return faults

    def disguise(self, state: GostopState, seat: int, chance: Chance) -> GostopState:
        twin = state.copy()
        hand = twin.hand
        sizes = [count(held) for held in hand.held]
        hand.held = [held if s == seat else held & hand.shown for s, held in enumerate(hand.held)]
        deal_unseen(hand, sizes, chance)
        return twin
