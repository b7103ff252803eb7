"""Kadi, drawn."""

from cardarena.games.kadi.cards import ACE, NO_SUIT, QUESTIONS, RANK, SUIT
from cardarena.games.kadi.rules import ANNOUNCE, DRAW, END, NAME_SUIT, SILENT, KadiState
from cardarena.kit.drawing import facts, move, zone
from cardarena.kit.game import HIDDEN
from cardarena.kit.masks import cards_in
from cardarena.kit.standard_deck import CARDS, CODES, RANK_NAMES, SUIT_NAMES
from cardarena.kit.state import NOBODY
from cardarena.v1.scene_pb2 import LAYOUT_FAN, LAYOUT_STACK, Move, Scene, SeatPanel


def scene_of(state: KadiState, viewer: int | None) -> Scene:
    def codes(cards: list[int], shown: bool = True) -> list[str]:
        return [CODES[card] if shown else HIDDEN for card in cards]

    laying = state.laying if viewer in (None, state.seat) else []
    named = None if state.named_suit == NO_SUIT else SUIT_NAMES[state.named_suit]
    standing: dict[str, object] = {
        "Direction": "forwards" if state.direction == 1 else "backwards",
        "Suit named": named,
        "Cards to draw": state.feed or None,
    }
    scene = Scene(
        zones=[
            zone("pile", "Pile", LAYOUT_STACK, codes(state.pile, viewer is None)),
            zone("discards", "Discards", LAYOUT_STACK, codes(state.discards)),
            zone("move", "Move", LAYOUT_FAN, codes(laying)),
        ],
        facts=facts(standing),
    )
    for seat, size in enumerate(state.hand_sizes()):
        hand = codes(_by_rank(state.hands[seat])) if viewer in (None, seat) else [HIDDEN] * size
        scene.zones.append(zone(f"hand-{seat}", "Hand", LAYOUT_FAN, hand, seat=seat))
        about = facts({"Cards": size, "Says": "Niko Kadi" if state.announced[seat] else None})
        scene.seats.append(SeatPanel(active=not state.over and seat == state.seat, facts=about))
    if viewer == state.seat and not state.over:
        scene.prompt = _prompt(state)
        scene.moves.extend(_move(state, action) for action in state.legal())
    return scene


def what_fits(state: KadiState) -> str:
    """The cards that may be laid next, as the object of a sentence."""
    if state.laying:
        last = state.laying[-1]
        if QUESTIONS >> last & 1:
            return (
                f"an answer (4, 5, 6, 7, 9 or 10 of {SUIT_NAMES[SUIT[last]]}) "
                "or another question of the same suit or rank"
            )
        return f"another {CARDS[last].name.split()[0]}"
    top = state.discards[-1]
    if state.feed:
        replies = cards_in(state.openers() & ~(1 << top))
        return "one of " + " ".join(dict.fromkeys(CARDS[card].glyph for card in replies))
    suit = state.suit_to_follow()
    if suit == NO_SUIT:
        return "any card"
    rank = "" if RANK[top] == ACE else f"any {RANK_NAMES[RANK[top]]}, "
    return f"{SUIT_NAMES[suit]}, {rank}an Ace or a Joker"


def _by_rank(hand: int) -> list[int]:
    return sorted(cards_in(hand), key=RANK.__getitem__)


def _prompt(state: KadiState) -> str:
    legal = state.legal()
    if ANNOUNCE in legal:
        return "Your hand could win in one move, but only if you announce it now."
    if state.next_seat != NOBODY:
        return "Your hand cannot win in one move yet, so there is nothing to announce."
    ways = [f"lay {what_fits(state)}"] if legal[0] < DRAW else []
    if DRAW in legal:
        ways.append(_draw_label(state).lower())
    if END in legal:
        ways.append("finish your move")
    if NAME_SUIT in legal:
        ways.append("name the suit that must follow")
    sentence = ", or ".join(ways) + "."
    if legal == [DRAW] and not state.laying:
        return f"You have no card to lay: {sentence}"
    return sentence[0].upper() + sentence[1:]


def _draw_label(state: KadiState) -> str:
    if state.laying:
        return "Leave the question open and draw a card"
    return f"Draw {state.feed} cards" if state.feed else "Draw a card"


def _move(state: KadiState, action: int) -> Move:
    name = state.game.actions[action]
    hand = f"hand-{state.seat}"
    if action < DRAW:
        index = _by_rank(state.hands[state.seat]).index(action)
        return move(name, f"Lay the {CARDS[action].name}", (hand, index), target="discards")
    if action == DRAW:
        if not state.pile:
            return move(name, _draw_label(state))
        return move(name, _draw_label(state), ("pile", len(state.pile) - 1), target=hand)
    buttons = {END: "Finish the move", ANNOUNCE: "Announce “Niko Kadi”", SILENT: "Stay silent"}
    return move(name, buttons.get(action) or f"Name {SUIT_NAMES[action - NAME_SUIT]}")
