"""In OpenSpiel's card games a seat learns all that a player at the table would, and no more.

A table is played twice with one step changed. Those who would have seen that step must tell the
two apart from then on, from their view alone. The others must not, until it is shown.
"""

import re
from contextlib import suppress
from random import Random

import pytest

import cardarena
from cardarena.openspiel import SpielState
from cardarena.openspiel.card_games import CHANCE
from harness.support import ROOT

ALL, NONE = frozenset(range(10)), frozenset()


def moves(steps):
    return [step for step in steps if step.seat != CHANCE]


def in_turn(first, cards, seats):
    """Public steps, then cards that go round the table, then public steps again."""
    return lambda steps: {(at - first) % seats} if 0 <= (at := len(steps)) - first < cards else ALL


def with_draws(deal):
    return lambda steps: {moves(steps)[-1].seat} if moves(steps) else deal(steps)


def since_a_move(steps):
    return next((at for at, step in enumerate(reversed(steps)) if step.seat != CHANCE), len(steps))


def cribbage(steps):
    cut = since_a_move(steps) == 0 and steps and len(steps[-1].label.split()) == 3
    return ALL if cut else {since_a_move(steps) // 6}


def repeated_leduc(steps):
    new_hand = not moves(steps) or moves(steps)[-1].label == "Continue"
    return {since_a_move(steps)} if new_hand else ALL


def dou_dizhu(steps):
    at = len(steps) - 1
    return None if at < 0 else ALL if at == steps[0].action else {at % 3}


def euchre(steps):
    return {(steps[0].action + len(steps) - 1) % 4} if 0 < len(steps) <= 20 else ALL


def oh_hell(steps):
    dealing = 2 <= len(steps) < 2 + 3 * steps[0].action
    return {(len(steps) - 2) % 3} if dealing else ALL


def go_fish(steps):
    if not moves(steps):
        return {len(steps) // 7}
    # After a miss. Who draws to an empty hand is not worked out here.
    return {steps[-1].seat} if steps[-1].seat != CHANCE and len(steps) < 40 else None


def hanabi(steps):
    return ALL - {moves(steps)[-1].seat if moves(steps) else len(steps) // 5}


SKAT = [0] * 3 + [1] * 3 + [2] * 3 + [None] * 2 + [0] * 4 + [1] * 4 + [2] * 4
SKAT += [0] * 3 + [1] * 3 + [2] * 3
# Who sees the next card that is dealt, from each game's rules.
DEALT_TO = {
    "blackjack": lambda steps: NONE if len(steps) == 2 else ALL,
    "bridge(use_double_dummy_result=false)": in_turn(0, 52, 4),
    "crazy_eights": with_draws(
        lambda s: {(s[0].action - 52 + len(s)) % 5} if 0 < len(s) <= 25 else ALL if s else None
    ),
    "cribbage": cribbage,
    "dou_dizhu": dou_dizhu,
    "euchre": euchre,
    "gin_rummy": with_draws(lambda steps: {len(steps) // 10} if len(steps) < 20 else ALL),
    "go_fish": go_fish,
    "hanabi": hanabi,
    "hearts": in_turn(1, 52, 4),
    "kuhn_poker": in_turn(0, 2, 2),
    "leduc_poker": in_turn(0, 2, 2),
    "oh_hell": oh_hell,
    "python_kuhn_poker": in_turn(0, 2, 2),
    "python_pokerkit_wrapper": in_turn(0, 4, 2),
    "python_pokerkit_wrapper_acpc_style": in_turn(0, 4, 2),
    "python_repeated_pokerkit": in_turn(0, 4, 2),
    "repeated_leduc_poker": repeated_leduc,
    "skat": lambda steps: None if SKAT[len(steps)] is None else {SKAT[len(steps)]},
    "solitaire": lambda steps: ALL,
    "spades": in_turn(0, 52, 4),
    "tiny_bridge_2p": in_turn(0, 2, 2),
    "tiny_bridge_4p": in_turn(0, 4, 4),
    "tiny_hanabi": in_turn(0, 2, 2),
    "universal_poker": in_turn(0, 2, 2),
}
# Moves that are made face down.
FACE_DOWN = {
    "cribbage": lambda steps, step: len(step.label.split()) == 3,
    "euchre": lambda steps, step: (
        steps[-1].label in ("Clubs", "Diamonds", "Hearts", "Spades") and len(moves(steps)) <= 4
    ),
    "hearts": lambda steps, step: steps[0].label != "No Pass" and len(steps) < 53 + 12,
    "skat": lambda steps, step: step.action < 32 and sum(m.action < 32 for m in moves(steps)) < 2,
}
# Words of the log at which the rules show cards that were hidden.
SHOWN = re.compile("shows|crib holds|is left with|hands over|a book|The card is|true of|dealer has")


class Scripted(SpielState):
    def __init__(self, game, script):
        self.script = script
        super().__init__(game, b"", game.inner.new_initial_state(), [])

    def next_outcome(self):
        if self.script[len(self.steps)] not in self.inner.legal_actions():
            raise LookupError
        return self.script[len(self.steps)]


def positions(game, script):
    """While the script fits: the steps so far, and all that each seat is sent."""
    found = []
    with suppress(LookupError, cardarena.IllegalAction):
        state = Scripted(game, script)
        while True:
            seats = range(game.seats)
            sent = [(state.view(s), state.events(s), state.scene(s).texts) for s in seats]
            found.append((state.steps.copy(), sent, state.over))
            state.apply(script[len(state.steps)])
    return found


def shown_to(name, seat, steps, sent, over, since):
    """Whether the rules may by now have shown `seat` a hidden card, other than by its play."""
    if name.startswith("bridge"):
        return "Dummy is" in sent[seat][0].text or over
    if name == "hearts" and FACE_DOWN[name](steps[:since], None) and since >= 53:
        passer = steps[since].seat
        taker = (passer + ["Left", "Across", "Right"].index(steps[0].label) + 1) % 4
        return seat == taker and len(steps) >= 53 + 12
    if "pokerkit" in name:
        return over and "Fold" not in steps[-1].label
    return False


@pytest.mark.parametrize("name", DEALT_TO)
def test_a_seat_learns_what_a_player_would_and_no_more(name):
    game, rng = cardarena.load(f"openspiel:{name}"), Random(1)
    learnt = kept = 0
    for seed in range(2 if "pokerkit" in name else 10):
        table = game.new(seed)
        while not table.over and len(table.log) < 70:
            legal = table.legal()
            table.apply(rng.choice(legal[:3] if "pokerkit" in name else legal))
        steps = table.steps
        script = [step.action for step in steps]
        truth = positions(game, script)
        for at in {rng.randrange(len(steps)) for _ in range(5)}:
            node = game.inner.new_initial_state()
            for action in script[:at]:
                node.apply_action(action)
            others = [each for each in node.legal_actions() if each != script[at]]
            if not others:
                continue
            other, changed = rng.choice(others), script.copy()
            changed[at] = other
            if steps[at].seat != CHANCE:
                hidden = name in FACE_DOWN and FACE_DOWN[name](steps[:at], steps[at])
                witnesses = [{steps[at].seat} if hidden else ALL]
            else:
                witnesses = [DEALT_TO[name](steps[:at])]
                later = [k for k in range(at + 1, len(steps)) if steps[k][:2] == (CHANCE, other)]
                if later and name not in ("go_fish", "hanabi", "cribbage", "repeated_leduc_poker"):
                    changed[later[0]] = script[at]
                    witnesses.append(DEALT_TO[name](steps[: later[0]]))
            if None in witnesses or witnesses.count(witnesses[0]) > 1:
                continue
            labels = {node.action_to_string(steps[at].seat, each) for each in (script[at], other)}
            if name == "hearts" and "2C" in labels:  # Its holder leads.
                continue
            # Suits do not count, and the cards that are left over are shown.
            dealing = name == "dou_dizhu" and steps[at].seat == CHANCE
            if dealing and (len({label[-1] for label in labels}) == 1 or not later):
                continue
            shown, twin = False, positions(game, changed)
            for (so_far, sent, over), (_, twins, _) in zip(truth, twin, strict=False):
                if len(so_far) <= at:
                    continue
                seers = set(witnesses[0])
                if witnesses[1:] and later[0] < len(so_far):
                    seers |= witnesses[1]
                for seat in range(game.seats):
                    where = f"seed {seed}, step {at} of {len(so_far)}, seat {seat}"
                    if seat in seers:
                        learnt += 1
                        assert over or sent[seat][0] != twins[seat][0], where
                        continue
                    told = [
                        [e.detail for e in each[seat][1] if SHOWN.search(e.detail)]
                        for each in (sent, twins)
                    ]
                    shown = shown or told[0] != told[1]
                    if not (shown or shown_to(name, seat, so_far, sent, over, at)):
                        kept += 1
                        assert sent[seat] == twins[seat], where
    assert learnt and (kept or name == "solitaire")


def test_every_card_game_in_the_manual_is_tried():
    page = (ROOT / "docs/openspiel.md").read_text()
    listed = set(re.findall(r"`(\w+)[`(]", "".join(re.findall(r"(?m)^\| Card games.*", page))))
    assert listed == {name.partition("(")[0] for name in DEALT_TO}


def played(name, seed, choose):
    game, rng = cardarena.load(f"openspiel:{name}"), Random(seed)
    state = game.new(seed)
    while not state.over:
        state.apply(choose(state, rng))
    return state, [game.narrate(event, "ABC") for event in state.events(0)]


def at_random(state, rng):
    return rng.choice(state.legal())


@pytest.mark.parametrize("name", ["leduc_poker", "repeated_leduc_poker", "universal_poker"])
def test_a_showdown_shows_the_cards_and_a_fold_does_not(name):
    for seed in range(20):
        state, log = played(name, seed, at_random)
        folds = sum(step.label.endswith("Fold") for step in moves(state.steps))
        hands = sum(line.startswith("A is dealt") for line in log)
        assert sum(line.startswith("B shows") for line in log) == hands - folds


def test_go_fish_shows_what_is_handed_over_and_each_book():
    state, log = played("go_fish", 1, at_random)
    assert sum("lays down a book" in line for line in log) == 13
    node, given = state.game.inner.new_initial_state(), []
    for step in state.steps:
        if step.seat != CHANCE:
            held = re.search(
                f"cards:.* {step.label[1]}(\\d)", node.observation_string(1 - step.seat)
            )
            given.append(held[1] if held else "none")
        node.apply_action(step.action)
    assert re.findall(r"hands over (\w+)", " ".join(log)) == given


def test_the_landlords_three_cards_are_shown():
    state = cardarena.load("openspiel:dou_dizhu").new(1)
    landlord = state.seat
    before = state.view(landlord).text.split()[2]
    state.apply(state.legal()[-1] if "Bid 3" in state.label(state.legal()[-1]) else -1)
    bid, shown = state.view((landlord + 1) % 3).history
    assert bid == f"Seat {landlord} plays Bid 3."
    ranks = "".join(
        card.strip("()") if "(" in card else card[1] for card in shown[:-1].split()[-3:]
    )
    after = state.view(landlord).text.split()[2]
    assert sorted(re.sub("[()]", "", before) + ranks) == sorted(re.sub("[()]", "", after))


@pytest.mark.parametrize("seats", [2, 3, 6, 10])
def test_only_the_first_card_to_follow_is_turned_up(seats):
    for seed in range(20):
        state = cardarena.load("openspiel:crazy_eights", seats).new(seed)
        *eights, first = (line.split()[0] for line in state.view(0).history)
        assert f"Previous card: {first}" in state.view(0).text
        assert all(card[1] == "8" for card in eights)


def test_the_crib_is_shown_after_the_play():
    _, log = played("cribbage", 1, at_random)
    laid = next(line for line in log if line.startswith("A plays"))[:-1].split()[-2:]
    crib = next(line for line in log if "crib holds" in line)[:-1].split()[3:]
    assert len(crib) == 4 and set(laid) < set(crib)


def test_a_knock_shows_both_hands():
    state, log = played("gin_rummy(hand_size=3,num_ranks=5)", 1, lambda s, rng: s.legal()[-1])
    assert any(state.inner.knocked())
    assert sorted(line[0] for line in log if "is left with" in line) == ["A", "B"]
