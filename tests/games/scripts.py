"""Playing a table by action names."""


def play(state, actions):
    for name in actions.split():
        state.apply(state.game.action_ids[name])
    return state


def legal(state):
    return [state.game.actions[action] for action in state.legal()]
