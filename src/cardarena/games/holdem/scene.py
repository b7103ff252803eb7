"""Hold'em, drawn."""

from cardarena.games.holdem.betting import LIMIT, PREFLOP, Betting
from cardarena.games.holdem.hand import CALL, CHECK, FOLD, KINDS, RAISE, Hand
from cardarena.games.holdem.rules import HoldemState
from cardarena.games.holdem.strength import best_five, bits_of, in_words, strength, told_apart
from cardarena.kit.amounts import kind_and_amount
from cardarena.kit.drawing import amount_ranges, facts, move, zone
from cardarena.kit.game import HIDDEN
from cardarena.kit.standard_deck import CARD_OF, CARDS, CODES
from cardarena.v1.scene_pb2 import LAYOUT_ROW, Fact, Move, Scene, SeatPanel


def scene_of(state: HoldemState, seat: int | None) -> Scene:
    scene = _drawn(state, state.hand, state.round + 1, seat)
    if state.over:
        return scene
    scene.seats[state.seat].active = True
    if seat == state.seat:
        scene.moves.extend(_move(state, action) for action in state.legal())
        scene.amounts.extend(amount_ranges(state))
        verbs = {"raise": _verb(state.hand.betting)}
        scene.amount_labels.extend(verbs.get(kind, label(kind)) for kind in state.amounts())
        picks = all(each.cards for each in scene.moves)
        scene.prompt = "Choose a card to give up." if picks else _prompt(state.hand, state.seat)
    return scene


def closing_scene_of(state: HoldemState, seat: int | None) -> Scene | None:
    last = state.last
    return None if last is None else _drawn(state, last, state.round + state.over, seat)


def _drawn(state: HoldemState, hand: Hand, number: int, viewer: int | None) -> Scene:
    betting, stakes, board = hand.betting, hand.betting.stakes, hand.board()
    about: dict[str, object] = {
        "Hand": f"{number:,} of {state.terms.hands:,}" if state.terms.hands > 1 else None,
        "Blinds": f"{stakes.small_blind:,}/{stakes.big_blind:,}",
        "Ante": f"{stakes.ante:,}" if stakes.ante else None,
    }
    scene = Scene(ring=True, facts=facts(about), pots=_pots(hand))
    markers = {"D": betting.button, "SB": betting.small_seat, "BB": betting.big_seat}
    winners = (at for at, chips in enumerate(hand.taken) if chips > 0 and hand.shown >> at & 1)
    winning = {card for seat in winners for card in best_five(hand.holes[seat], hand.runout)}

    def lay(zone_id: str, name: str, cards: list[int], codes: list[str], seat: int | None) -> None:
        scene.zones.append(zone(zone_id, name, LAYOUT_ROW, codes, seat=seat))
        scene.zones[-1].marked.extend(at for at, card in enumerate(cards) if card in winning)

    lay("board", "Board", board, [CODES[card] for card in board] + [""] * (5 - len(board)), None)
    for seat, hole in enumerate(hand.holes):
        live = bool(betting.live >> seat & 1)
        if viewer in (None, seat) or hand.shown >> seat & 1:
            lay(f"hand-{seat}", "Hand", hole, [CODES[card] for card in hole], seat)
        else:
            lay(f"hand-{seat}", "Hand", [], [HIDDEN] * len(hole) * live, seat)
        stack = betting.stacks[seat] + (hand.taken[seat] if hand.taken else 0)
        score = f"{state.totals[seat]:+,}" if state.totals[seat] else "0"
        carried = state.terms.carry_stacks or state.terms.hands == 1
        panel = SeatPanel(
            facts=facts({"Stack": f"{stack:,}", "Score": None if carried else score}),
            markers=[marker for marker, at in markers.items() if at == seat],
            stake=max(hand.taken[seat], 0) if hand.taken else betting.bets[seat],
            status=_status(hand, seat),
            out=not live,
            winner=bool(hand.taken and hand.taken[seat] > 0),
        )
        scene.seats.append(panel)
    return scene


def _pots(hand: Hand) -> list[Fact]:
    """This round's bets lie before their seats, and count only towards the first figure."""
    betting = hand.betting
    bets = [0] * betting.seats if hand.taken else betting.bets
    collected = [put - bet for put, bet in zip(betting.committed, bets, strict=True)]
    pots = betting.pots(collected) if betting.contested() else []
    parts = [("Side" if at else "Main", pot.amount) for at, pot in enumerate(pots)]
    figures = [("Pot", betting.pot), *(parts if len(parts) > 1 else ())]
    return [Fact(label=name, value=f"{chips:,}") for name, chips in figures]


def _status(hand: Hand, seat: int) -> str:
    betting = hand.betting
    if hand.shown >> seat & 1:
        words = told_apart(hand.strengths[seat], hand.strengths).removeprefix("a ")
        return words[0].upper() + words[1:]
    if not betting.live >> seat & 1:
        return "Folded" if betting.committed[seat] or betting.stacks[seat] else "Out"
    if hand.taken:
        return "Wins" if hand.taken[seat] else "Mucks"
    if not betting.stacks[seat]:
        return "All in"
    if betting.waiting >> seat & 1:
        return ""
    plays = [play for play in hand.plays if play.street == betting.street]
    kind = next((play.kind for play in reversed(plays) if play.seat == seat), FOLD)
    opens = betting.street != PREFLOP and betting.raises == 1
    return {CHECK: "Check", CALL: "Call", RAISE: "Bet" if opens else "Raise"}.get(kind, "")


def _prompt(hand: Hand, seat: int) -> str:
    board, owed = hand.board(), hand.betting.to_call(seat)
    asked = f"{owed:,} to call." if owed else "Nothing to call."
    if not board:
        return asked
    return f"You have {in_words(strength(bits_of(hand.holes[seat] + board)))}. {asked}"


def _verb(betting: Betting) -> str:
    return "Raise to" if betting.level else "Bet"


def label(name: str) -> str:
    return name.replace("_", " ").replace(":", " ").capitalize()


def _variants_move(state: HoldemState, name: str) -> Move:
    """One named after a card of the seat's is made by picking it, and any other is a button."""
    codes = [CODES[card] for card in state.hand.holes[state.seat]]
    if name not in codes:
        return Move(action=name, label=label(name), preset=name.partition(":")[2])
    spot = f"hand-{state.seat}", codes.index(name)
    return move(name, f"Give up the {CARDS[CARD_OF[name]].name}", spot)


def _move(state: HoldemState, action: int) -> Move:
    name, betting, seat = state.game.actions[action], state.hand.betting, state.seat
    if name.partition(":")[0] not in KINDS:
        return _variants_move(state, name)
    if action in (FOLD, CHECK):
        return move(name, label(name))
    if action == CALL:
        owed = betting.to_call(seat)
        return move("call", f"Call {owed:,}" + " (all in)" * (owed == betting.stacks[seat]))
    _, amount = kind_and_amount(action)
    sizes = {
        betting.least_raise(seat): "Min",
        betting.pot_raise(seat, 1): "½ pot",
        betting.pot_raise(seat, 2): "Pot",
        betting.bets[seat] + betting.stacks[seat]: "All in",
    }
    size = "" if betting.stakes.structure == LIMIT else sizes[amount]
    words = f"{_verb(betting)} {amount:,}"
    if betting.least_raise(seat) == betting.most_raise(seat):
        return move(f"raise:{amount}", words + " (all in)" * (size == "All in"))
    return Move(action=f"raise:{amount}", label=f"{words} ({size.lower()})", preset=size)
