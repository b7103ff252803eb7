"""One table as the referee keeps it: who sits where, what was played, who forfeited."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from cardarena.errors import GameFault
from cardarena.house import anchor_of, house_bot
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.kit.watchdog import Watch
from cardarena.turn import Turn
from cardarena.v1.engine_pb2 import Board, Forfeit, TablePlan, TableResult
from cardarena.v1.play_pb2 import Fault


def final_places(
    game: Game[Any, Any], scores: Sequence[int], forfeited: Collection[int]
) -> list[int]:
    """Those who forfeited share last place, and the rest are ranked among themselves."""
    honest = [score for position, score in enumerate(scores) if position not in forfeited]
    places = iter(game.places(honest))
    return [
        len(scores) if position in forfeited else next(places) for position in range(len(scores))
    ]


class Scoring(Protocol):
    """A game, or whatever has kept these of its facts."""

    @property
    def forfeit_score(self) -> int | None: ...

    @property
    def low_score_wins(self) -> bool: ...

    @property
    def ranked_scale(self) -> float: ...


def ranked_scores(
    game: Scoring,
    scores: Sequence[float],
    forfeited: Collection[int],
    luck: Sequence[float] = (),
    *,
    zero_sum: bool = False,
) -> list[float]:
    """What a ranking by score counts: in its unit, less any luck, and higher for better.

    A forfeit gets the worse of the game's penalty and what its stand-in went on to score. With
    `zero_sum` its rival wins just that, and two forfeits are a tie, as they are by place.
    """
    assert game.forfeit_score is not None
    sign = (-1 if game.low_score_wins else 1) / game.ranked_scale
    if luck:
        scores = [score - given for score, given in zip(scores, luck, strict=True)]
    counted = [
        min(sign * score, sign * game.forfeit_score) if position in forfeited else sign * score
        for position, score in enumerate(scores)
    ]
    if not (zero_sum and forfeited):
        return counted
    if len(forfeited) == len(scores):
        return [0.0, 0.0]
    (left,) = forfeited
    return [counted[left] if position == left else -counted[left] for position in (0, 1)]


@dataclass(slots=True, eq=False)
class Seat:
    """One entrant at one table."""

    table: "Table"
    position: int
    entrant: int
    number: int
    """As the rules know it: `position`, but 0 on a board of one's own."""
    state: State
    actions: list[int]
    board_seats: list["Seat"]
    """Everyone who shares `state` and `actions`, by number."""
    turns: int = 0
    events_told: int = 0
    forfeit: Forfeit | None = None


class Table:
    """In a game of one seat, each entrant has a board of their own on the same deal."""

    def __init__(self, game: Game[Any, Any], plan: TablePlan) -> None:
        self.game = game
        self.plan = plan
        self.number = plan.table
        self.seats: list[Seat] = []
        for position, entrant in enumerate(plan.seating):
            number = 0 if game.solo else position
            if number == 0:
                board: tuple[State, list[int], list[Seat]] = game.new(plan.secret), [], []
            seat = Seat(self, position, entrant, number, *board)
            seat.board_seats.append(seat)
            self.seats.append(seat)
        self.boards = [seat for seat in self.seats if seat.number == 0]
        self.open_boards = len(self.boards)
        self.void = False
        self.last_entrant: int | None = None
        self._stand_in_rng: Random | None = None
        first = self.seats[0]
        for action in plan.played:
            first.board_seats[first.state.seat].turns += 1
            first.state.apply(action)
            first.actions.append(action)

    def forfeit(self, seat: Seat, fault: Fault) -> None:
        seat.forfeit = Forfeit(position=seat.position, fault=fault, at_action=len(seat.actions))

    def stand_in_action(self, state: State) -> int:
        """The anchor plays a forfeited seat, so that the others' results still count."""
        if self.game.forfeits_lapse:
            return state.default_action()
        if self._stand_in_rng is None:
            self._stand_in_rng = Random(self.number)
        anchor = house_bot(self.game.name, anchor_of(self.game.name))
        name = anchor.act(Turn.at(state, self._stand_in_rng))
        return self.game.action_ids[name]

    def result(self, watch: Watch) -> TableResult:
        scores = [score for board in self.boards for score in board.state.scores()]
        if len(scores) != len(self.seats):
            raise GameFault(f"scores() gives {len(scores)} scores for {len(self.seats)} seats")
        forfeits = [seat.forfeit for seat in self.seats if seat.forfeit is not None]
        result = TableResult(
            plan=self.plan,
            places=final_places(self.game, scores, [forfeit.position for forfeit in forfeits]),
            scores=scores,
            forfeits=forfeits,
            boards=[Board(actions=board.actions) for board in self.boards],
        )
        if self.game.has("reckon"):
            self._reckon(result, watch)
        return result

    def _reckon(self, result: TableResult, watch: Watch) -> None:
        luck, counts = [0.0] * len(self.seats), [Counter[str]() for _ in self.seats]
        for board in self.boards:
            for reckoning in self.game.reckon(self.plan.secret, board.actions):
                watch.progress += 1
                for seat in board.board_seats:
                    luck[seat.position] += reckoning.luck[seat.number]
                    if reckoning.counts and seat.forfeit is None:
                        counts[seat.position].update(reckoning.counts[seat.number])
        result.luck.extend(luck)
        for each in counts:
            result.counts.add(by_name=each)
