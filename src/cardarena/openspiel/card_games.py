"""What a player at the table sees of each of OpenSpiel's card games.

OpenSpiel does not say which moves are public, and its strings both forget and give away.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from cardarena.kit.log import Happening
from cardarena.kit.rules.moves_log import told_line
from cardarena.openspiel.layout import found

CHANCE = -1


class Step(NamedTuple):
    seat: int
    """CHANCE for a card that is dealt."""
    action: int
    label: str


Steps = list[Step]
Lines = Iterator[Happening]


class Manners(NamedTuple):
    is_secret: Callable[[Any, Steps], bool] = lambda state, steps: False
    """Whether the last step, a move made at `state`, is seen by its maker alone."""
    shows: Callable[[Any, Any, Steps], Iterable[Happening]] | None = None
    """What else the last step shows, from the states before and after it."""
    censor: Callable[[Any, str], str] = lambda state, text: text
    """A seat's string, less what it gives away."""
    forgets: bool = False
    """Whether that string lacks some of the play so far, so that views need the log too."""


def _dealt(seat: int, cards: str, seen_by: int = 0) -> Happening:
    return Happening("dealt", seat, detail=cards, seen_by=seen_by or 1 << seat)


def _moves(steps: Steps) -> Steps:
    return [step for step in steps if step.seat != CHANCE]


def _unless_whole(state: Any, text: str) -> str:
    """After a hand, some games give every seat the whole table."""
    return "The hand is over." if text == str(state) else text


def _showdown(cards: dict[int, str]) -> Lines:
    if len(cards) > 1:
        yield from (told_line(f"{{{seat}}} shows {held}.") for seat, held in cards.items())


def _blackjack(before: Any, after: Any, steps: Steps) -> Lines:
    if after.is_terminal():
        yield told_line(f"The dealer has {found('Dealer: Cards:(.*)', str(after))}.")


def _kuhn(before: Any, after: Any, steps: Steps) -> Lines:
    if after.is_terminal():
        betting = [move.seat for move in _moves(steps) if move.label == "Bet"]
        seats = betting or range(after.num_players())
        yield from _showdown({seat: str(steps[seat].action) for seat in seats})


def _poker(before: Any, after: Any, steps: Steps) -> Lines:
    def field(state: Any, name: str, seat: int = 0) -> str:
        return found(rf"\[{name}: (.*?)\]", state.information_state_string(seat))

    hand = list(takewhile(lambda move: move.label != "Continue", reversed(_moves(steps))))
    seats = range(after.num_players())
    if after.is_chance_node() or (steps[-1].seat != CHANCE and not hand):
        return
    if after.is_terminal() or after.action_to_string(after.legal_actions()[0]) == "Continue":
        folded = [move.seat for move in hand if move.label.endswith("Fold")]
        yield from _showdown({s: field(before, "Private", s) for s in seats if s not in folded})
    elif not hand:
        yield from (_dealt(seat, field(after, "Private", seat)) for seat in seats)
    elif steps[-1].seat == CHANCE:
        yield told_line(f"The board is {field(after, 'Public')}.")


def _draws(dealt_before_upcard: Callable[[Any], int]) -> Callable[[Any, Any, Steps], Lines]:
    """The deal ends by turning cards up. Any later card goes to whoever has just moved."""

    def shows(before: Any, after: Any, steps: Steps) -> Lines:
        card = steps[-1].label.split()[-1]
        if steps[-1].seat != CHANCE:
            return
        if moves := _moves(steps):
            yield _dealt(moves[-1].seat, card)
        elif len(steps) > dealt_before_upcard(after.get_game()):
            yield told_line(f"{card} is turned up.")

    return shows


_crazy_eights = _draws(lambda game: 1 + (14 if game.num_players() == 2 else 5 * game.num_players()))
_gin_draws = _draws(lambda game: 2 * game.get_parameters()["hand_size"])


def _gin_rummy(before: Any, after: Any, steps: Steps) -> Lines:
    yield from _gin_draws(before, after, steps)
    seat, _, label = steps[-1]
    # After a knock, a seat passes once it has laid its melds. The defender first passes on layoffs.
    if label.endswith("Pass") and any(after.knocked()) and after.current_player() != seat:
        cards = (after.action_to_string(CHANCE, card).split()[-1] for card in after.hands()[seat])
        yield told_line(f"{{{seat}}} is left with {' '.join(sorted(cards)) or 'nothing'}.")


def _before_the_cut(state: Any, steps: Steps) -> bool:
    return "Phase: Card" in state.observation_string(0)


def _cribbage(before: Any, after: Any, steps: Steps) -> Lines:
    seats = after.num_players()
    if steps[-1].seat == CHANCE and not _before_the_cut(before, steps):
        yield told_line(f"The starter is {steps[-1].label.split()[-1]}.")
    elif steps[-1].seat == CHANCE and not after.is_chance_node():
        for seat in range(seats):
            yield _dealt(seat, found("Hand:(.*)", after.observation_string(seat)))
    elif _before_the_cut(after, steps) and not _before_the_cut(before, steps):
        cut = max(at for at, step in enumerate(steps) if step.seat == CHANCE)
        # At three seats, the deal's last card goes to the crib too.
        crib = steps[cut - seats - (seats == 3) : cut]
        cards = sorted(card for step in crib for card in step.label.split()[1:])
        yield told_line(f"The crib holds {' '.join(cards)}.")


def _dou_dizhu(before: Any, after: Any, steps: Steps) -> Lines:
    moves = _moves(steps)
    bidding = moves and all(move.label.startswith(("Bid", "Pass")) for move in moves)
    labels = map(after.action_to_string, after.legal_actions())
    # The landlord leads, and so is the first who may not pass.
    if bidding and after.legal_actions() and "Pass" not in labels:
        deck = after.get_game().new_initial_state().child(steps[0].action).legal_actions()
        left = sorted(set(deck) - {step.action for step in steps[1 : -len(moves)]})
        cards = " ".join(after.action_to_string(CHANCE, card).split()[-1] for card in left)
        yield told_line(f"{{{after.current_player()}}} is the landlord, and takes {cards}.")


def _go_fish(before: Any, after: Any, steps: Steps) -> Lines:
    (phase, on_turn, *hands, _), last = str(before).split("\n"), steps[-1]
    rank = last.label.lstrip("0123456789")
    if last.seat != CHANCE:
        given = found(rf"{re.escape(rank)}(\d+)", hands[int(last.label[0])])
        yield told_line(f"{{{last.label[0]}}} hands over {given or 'none'}.")
    elif moves := _moves(steps):
        yield _dealt(int(on_turn), rank)
        if phase == "Fish" and moves[-1].label[1:] == rank:
            yield told_line(f"{{{on_turn}}} shows that it drew {rank}.")
    for seat, (old, new) in enumerate(zip(hands, str(after).split("\n")[2:], strict=False)):
        if old.partition(":")[2] != new.partition(":")[2]:
            yield told_line(f"{{{seat}}} lays down a book of {rank}.")


def _hanabi(before: Any, after: Any, steps: Steps) -> Lines:
    seat, _, label = steps[-1]
    verb, *words = label.strip("()").split()
    hands = [re.findall(r"(\w\d) \|\|", hand) for hand in str(before).split("-----")]
    if verb == "Reveal":
        hand = hands[(seat + int(words[1])) % len(hands)]
        places = " ".join(str(at) for at, card in enumerate(hand) if words[-1] in card)
        yield told_line(f"That is true of the cards at {places}.")
    elif seat != CHANCE:
        yield told_line(f"The card is {hands[seat][int(words[0])]}.")
    elif moves := _moves(steps):
        yield _dealt(moves[-1].seat, words[0], seen_by=~(1 << moves[-1].seat))


def _passing(state: Any, steps: Steps) -> bool:
    return steps[0].label != "No Pass" and len(_moves(steps)) <= 12


def _dealers_discard(state: Any, steps: Steps) -> bool:
    """A card that leaves a hand before the maker has said whether it goes alone."""
    labels = [move.label for move in _moves(steps)]
    return len(labels[-1]) == 2 and not {"Alone", "Partner"} & set(labels)


def _into_the_skat(state: Any, steps: Steps) -> bool:
    return "Phase:discarding" in state.observation_string(0)


ALL_OPEN = Manners()
CARD_GAMES = {
    **dict.fromkeys(("oh_hell", "python_pokerkit_wrapper", "solitaire", "spades"), ALL_OPEN),
    **dict.fromkeys(("tiny_bridge_2p", "tiny_bridge_4p", "tiny_hanabi"), ALL_OPEN),
    "blackjack": Manners(shows=_blackjack),
    "bridge": Manners(censor=_unless_whole),
    "crazy_eights": Manners(shows=_crazy_eights, forgets=True),
    "cribbage": Manners(_before_the_cut, _cribbage, forgets=True),
    "dou_dizhu": Manners(shows=_dou_dizhu, forgets=True),
    "euchre": Manners(_dealers_discard, censor=_unless_whole, forgets=True),
    "gin_rummy": Manners(shows=_gin_rummy, forgets=True),
    # Its list of recent events names the cards that rivals drew.
    "go_fish": Manners(
        shows=_go_fish, censor=lambda _, text: re.sub(r"(?m)^\d.*\n", "", text), forgets=True
    ),
    "hanabi": Manners(shows=_hanabi, forgets=True),
    "hearts": Manners(_passing, censor=_unless_whole),
    "kuhn_poker": Manners(shows=_kuhn),
    "leduc_poker": Manners(shows=_poker),
    "python_kuhn_poker": Manners(shows=_kuhn),
    "python_pokerkit_wrapper_acpc_style": Manners(forgets=True),
    "python_repeated_pokerkit": Manners(forgets=True),
    "repeated_leduc_poker": Manners(shows=_poker, censor=_unless_whole, forgets=True),
    "skat": Manners(_into_the_skat, forgets=True),
    "universal_poker": Manners(shows=_poker),
}
ALL_SECRET = Manners(lambda state, steps: True)
"""For any other game with hidden things: the moves that a seat sees are in its string."""
