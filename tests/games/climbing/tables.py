"""Positions of climbing games, set up and played by card codes and action names."""

from cardarena.games.climbing.rules import SEATS


def counts(game, cards):
    words = cards.upper().split()
    assert set(words) <= {card.code for card in game.cards}
    return [words.count(card.code) for card in game.cards]


def table(game, *hands, seat=0):
    """A first round with these hands and `seat` to lead."""
    assert len(hands) == SEATS
    state = game.new(0)
    state.hands = [counts(game, hand) for hand in hands]
    state.hand_sizes = [sum(hand) for hand in state.hands]
    state.seat = state.leader = seat
    return state


def play(state, actions):
    for name in actions.split():
        state.apply(state.game.action_ids[name])
    return state


def legal(state):
    return [state.game.actions[action] for action in state.legal()]


def swap(game, seed):
    """A table at the start of its second round."""
    state = game.new(seed)
    while state.round == 0:
        state.apply(state.legal()[-1])
    return state
