"""Hold'em's static facts, and the wiring of its parts."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from cardarena.errors import BadInput
from cardarena.games.holdem import habits
from cardarena.games.holdem.audit import audit, disguised
from cardarena.games.holdem.betting import MOST_LIMIT_RAISES, STRUCTURES, Stakes
from cardarena.games.holdem.hand import CALL, CHECK, FOLD, RAISE, Hand
from cardarena.games.holdem.luck import LuckMeter, liveliness
from cardarena.games.holdem.rules import ALL_IN, HoldemState, Terms, new_hand
from cardarena.games.holdem.scene import closing_scene_of, scene_of
from cardarena.games.holdem.strength import DECK_SIZE
from cardarena.games.holdem.views import hand_like, view_of
from cardarena.kit.amounts import LARGEST_AMOUNT
from cardarena.kit.chance import Chance, secret_from
from cardarena.kit.game import Game
from cardarena.kit.options import Option
from cardarena.kit.parts import Parts, stored_facts, stored_options
from cardarena.kit.reckoning import Reckoning
from cardarena.kit.standard_deck import ART, CARDS
from cardarena.v1.event_pb2 import Event
from cardarena.v1.games.holdem_pb2 import HoldemView

MOST_CHIPS: int = stored_facts(__package__)["options"]["big_blind"]["most"]
_PLAIN_SECTIONS = ("# Texas", "## The cards", "## Options", "## House bots")
"""Of the rules page. The others hold for variants too."""


class Holdem(Game[HoldemState, HoldemView]):
    name = "holdem"
    title = "Texas hold'em"
    summary = (
        "No-limit poker: bet on two cards of your own and five shared, and win the most chips."
    )
    seat_range = range(2, 10)
    ladder_seats = 2
    newest_rules = 2
    rank_by = "score"
    unit = "chips"
    round_name = "hand"
    forfeits_lapse = True
    view_type = HoldemView
    parts = Parts(__package__, art=ART, notation=".recorded", tutorial="tutorial.toml")
    packed_view = staticmethod(view_of)
    scene = staticmethod(scene_of)
    closing_scene = staticmethod(closing_scene_of)
    statistics = staticmethod(habits.statistics)
    audit = staticmethod(audit)
    disguise = staticmethod(disguised)
    cards = CARDS[:DECK_SIZE]
    actions: ClassVar[tuple[str, ...]] = ("fold", "check", "call", "raise:AMOUNT")
    declared_options: ClassVar[tuple[Option, ...]] = stored_options(__package__)
    phrases: ClassVar[dict[str, str]] = stored_facts(__package__)["phrases"]
    hole_cards: ClassVar[int] = 2
    state_type: ClassVar[type[HoldemState]] = HoldemState
    """These two are for a variant to change."""

    def configure(self) -> None:
        numbers = "hands", "stack", "small_blind", "big_blind", "ante"
        hands, stack, small, big, ante = (int(self.options[name]) for name in numbers)
        carried = bool(self.options["carry_stacks"])
        if small > big:
            raise BadInput(f"small_blind={small} is more than big_blind={big}: set both")
        if not carried and (self.seats - 1) * stack * hands >= 2**31:
            table = f"{self.seats} seats, stack={stack} and hands={hands}"
            raise BadInput(f"with {table}, a score could pass {2**31 - 1:,}: lower one of them")
        structure = STRUCTURES.index(str(self.options["betting"]))
        stakes = Stakes(small, big, ante, structure, bool(self.options["big_blind_ante"]))
        terms = self.terms = Terms(stakes, [stack] * self.seats, hands, carried, self.hole_cards)
        terms.level_hands = int(self.options["level_hands"]) or hands
        risen, percent = big, int(self.options["level_percent"])
        while risen < MOST_CHIPS and len(terms.levels) * terms.level_hands < hands:
            risen = min((risen * (100 + percent) + 99) // 100, MOST_CHIPS)
            sizes = small * risen // big, risen, ante * risen // big
            terms.levels.append(Stakes(*sizes, structure, stakes.lone_ante))
        staked = stack if carried else hands * stack
        self.score_range = -staked, (self.seats - 1) * staked
        self.ranking_unit = ("bb/100", big * hands / 100)
        # Version 2 changed only how the button passes a seat that is out. Other tables are of
        # version 1 still, and so keep their ratings. A variant may number versions of its own.
        numbering = next(kind for kind in type(self).__mro__ if "newest_rules" in vars(kind))
        if numbering is Holdem and not (carried and self.seats > 2):
            self.rules_version = 1

    @cached_property
    def forfeit_score(self) -> int:  # type: ignore[override]
        return -round(self.folding_loss())

    @cached_property
    def widest_mean(self) -> float | None:  # type: ignore[override]
        return self.folding_loss() / self.ranked_scale if self.seats == 2 else None

    def folding_loss(self) -> float:
        """The chips that a seat loses at a table, on average, if it always folds."""
        terms, stack, orbits = self.terms, self.terms.stacks[0], 0
        for stakes in map(terms.stakes_at, range(terms.hands)):
            ante = 0 if stakes.lone_ante else stakes.ante
            blinds = ante + stakes.small_blind, stakes.ante + stakes.big_blind
            orbits += sum(min(chips, stack) for chips in (*blinds, *[ante] * (self.seats - 2)))
        return min(orbits / self.seats, stack) if terms.carry_stacks else orbits / self.seats

    @classmethod
    def inherited_rules(cls) -> str:
        if cls.name == Holdem.name or cls.parts.package != Holdem.parts.package:
            return ""
        sections = re.split(r"(?m)^(?=## )", cls.parts.text("rules_page"))
        return (
            f"## The cards\n\nExcept as said above, the rules are Texas hold'em's. Each seat is "
            f"dealt {cls.hole_cards} cards. A round of betting follows that, and each deal of "
            "shared cards: three (the flop), one (the turn) and one (the river).\n\n"
        ) + "".join(section for section in sections if not section.startswith(_PLAIN_SECTIONS))

    @property
    def max_actions(self) -> int:
        terms = self.terms
        deepest = sum(terms.stacks) if terms.carry_stacks else max(terms.stacks)
        # Every seat may act at the start of each street, of which a variant adds some, and
        # after each full or short raise.
        return terms.hands * self.seats * (40 + self.seats + deepest // terms.stakes.big_blind)

    def deal(self, secret: bytes) -> HoldemState:
        return self._undealt(secret, self.terms).begin()

    def new_hand(self, stacks: Sequence[int], seed: int | bytes = 0) -> HoldemState:
        """A table of one hand, with a stack for each seat. The last seat has the button."""
        return self._undealt(secret_from(seed), self.one_hand(stacks)).begin()

    def one_hand(self, stacks: Sequence[int]) -> Terms:
        if len(stacks) != self.seats:
            raise BadInput(f"{self.seats} seats need {self.seats} stacks, not {len(stacks)}")
        most = LARGEST_AMOUNT // 2
        for stack in stacks:
            if not isinstance(stack, int) or not 0 < stack <= most:
                raise BadInput(f"a stack is a whole number from 1 to {most:,}, not {stack!r}")
        return Terms(self.terms.stakes, list(stacks), 1, False, self.hole_cards)

    def imagine(self, view: HoldemView, secret: bytes) -> HoldemState:
        terms = self.terms
        if view.hands == 1:
            terms = self.one_hand([*map(sum, zip(view.stacks, view.committed, strict=True))])
        hand = hand_like(view, terms, Chance(secret, "sample"))
        state = self.state_type(self, secret, terms, hand)
        state.seat, state.round, state.totals = view.to_act, view.hand_number - 1, view.scores[:]
        state.over, state.last_packed = view.street == "over", view.last_hand.SerializeToString()
        return state

    def hands_played(self, secret: bytes, actions: Sequence[int]) -> Iterator[Hand]:
        """Each hand of a table, as it ends."""
        state = self._undealt(secret, self.terms).begin(ended := list[Hand]())
        for action in actions:
            state.apply(action)
            if ended:
                yield from ended
                ended.clear()
                state.log.clear()
        yield from ended

    def reckon(self, secret: bytes, actions: Sequence[int]) -> Iterator[Reckoning]:
        lively = 0.0
        for number, hand in enumerate(self.hands_played(secret, actions)):
            # A guess at later bets would only add noise between bots that have made none so far.
            weight = min(lively / (number + 1), 1.0)
            luck = LuckMeter(hand, Chance(secret, "luck", number), weight).luck
            lively += liveliness(hand)
            yield Reckoning(luck, habits.counts_in(hand, luck))

    def narrate(self, event: Event, names: Sequence[str]) -> str:
        sentence = super().narrate(event, names)
        return f"{sentence[:-1]} and is all in." if event.detail == ALL_IN else sentence

    def broken_rule(self, state: HoldemState, action: int) -> str:
        betting, seat = state.hand.betting, state.seat
        if action > RAISE or not (state.allows(CHECK) or state.allows(CALL)):
            return super().broken_rule(state, action)  # A variant's action, or its own phase.
        if action == FOLD:
            return "there is no bet to fold to: check instead"
        if action == CHECK:
            return f"there is {betting.to_call(seat)} to call, so you cannot check"
        if action == CALL:
            return "there is no bet to call: check instead"
        if allowed := state.amounts().get("raise"):
            return f"a raise needs an amount, from raise:{allowed[0]} to raise:{allowed[-1]}"
        if betting.bets[seat] + betting.stacks[seat] <= betting.level:
            return "a call takes all your chips, so you cannot raise"
        if betting.is_capped():
            return f"a round of limit has at most {MOST_LIMIT_RAISES} bets and raises"
        if not betting.is_reopened(seat):
            return "an all-in of less than a full raise does not reopen the betting"
        return "nobody could call a raise"

    def _undealt(self, secret: bytes, terms: Terms) -> HoldemState:
        hand = new_hand(terms, terms.stacks, self.seats - 1, secret, 0)
        return self.state_type(self, secret, terms, hand)

    def _card_words(self, codes: Sequence[str]) -> str:
        glyphs = {card.code: card.glyph for card in self.cards if card.code in codes}
        return " ".join(map(glyphs.__getitem__, codes)) if glyphs else super()._card_words(codes)
