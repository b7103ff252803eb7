"""How each round ended, for a seat that asks to hear it."""

from collections.abc import Sequence

from cardarena.kit.state import State
from cardarena.v1.play_pb2 import Ending

HEARD = "ok"
"""The only legal action of a turn that just brings endings."""
ENDINGS_A_TURN = 16
"""So that a seat which sits out a thousand hands is never sent them all at once."""


def round_starts(kinds: Sequence[str], opening: str, rounds: int) -> list[int]:
    """Where so many rounds begin among one action's events. Each opens as the first round did."""
    openings = [at for at, kind in enumerate(kinds) if kind == opening]
    starts = openings[:: max(1, len(openings) // max(1, rounds))]
    return (starts + [len(kinds)] * rounds)[:rounds]


class Listener:
    """Made at the deal, and shown the table after every action."""

    def __init__(self, state: State, seat: int) -> None:
        self.untold: list[Ending] = []
        # In a game written with Rules, a round's result is of the same kind as any opening.
        opening = state.log[0].kind if state.log else ""
        self._seat, self._opening = seat, "" if opening == "told" else opening
        self._rounds = self._round_start = 0
        self._lines = min(1, len(state.log))
        self.follow(state)

    def follow(self, state: State) -> None:
        """Rounds that needed no action share a view and scores with the one before."""
        first, self._lines = self._lines, len(state.log)
        if self._rounds >= state.round + state.over:
            return
        kinds = [line.kind for line in state.log[first:]]
        starts = round_starts(kinds, self._opening, state.round - self._rounds)
        game, scores = state.game, state.scores()
        view = game.packed_view(state, self._seat)
        for end in starts + [len(kinds)] * state.over:
            lines, self._round_start = state.log[self._round_start : first + end], first + end
            events = [game.event(line, self._seat) for line in lines]
            self._rounds += 1
            self.untold.append(Ending(round=self._rounds, view=view, events=events, scores=scores))
        self.untold[-1].last = state.over
