"""A person's table, taken up from its row for one request."""

from contextlib import closing
from dataclasses import asdict

from cardarena.games import tutorial_of
from cardarena.kit.views import as_json
from cardarena.match.person import Moment, surrenders
from cardarena.match.persons_table import PersonsTable
from cardarena.match.replay import Forfeited, Replay
from cardarena.match.spec import fault_name, game_of
from cardarena.match.table import final_places
from cardarena.v1.play_pb2 import FAULT_KIND_GONE
from cardarena_services.db.database import Database
from cardarena_services.features.matches.replays import public_forfeits
from cardarena_services.features.people.models import PersonsTableRow
from cardarena_services.features.people.tables import save_progress
from cardarena_services.features.refusals import NotNow
from cardarena_services.remote import BotAbsent, OurFault
from cardarena_services.web.play.opponents import ArenaOpponents
from cardarena_services.web.play.shapes import Coaching, Progress, Result, SeatFrame

_MOST_SCENES = 60
_MOST_FRAMES = 400
_RUN_SECONDS = 0.5
"""After this the bots' moves so far are sent, to be watched while the rest are made."""


class StoredTable(PersonsTable):
    def __init__(self, database: Database, row: PersonsTableRow) -> None:
        self._database, self.row = database, row
        game, tutorial = game_of(row.spec()), tutorial_of(row.game) if row.tutorial else None
        names = [player["name"] for player in row.players]
        bots = [player.get("bot", "") for player in row.players]
        forfeits = [Forfeited(**each) for each in row.forfeits]
        super().__init__(game, row.secret, row.seat, names, bots, row.actions, forfeits, tutorial)

    def check_turn(self, step: int) -> None:
        if self.ended:
            raise NotNow("the table is over")
        if step != self.step:
            raise NotNow("the table has moved on")
        if not self.persons_turn:
            raise NotNow("it is not your turn")

    def let_bots_play(self, opponents: ArenaOpponents) -> None:
        begun = len(self.actions)
        try:
            with closing(opponents):
                self.advance(opponents, _RUN_SECONDS)
        except (BotAbsent, OurFault) as error:
            if len(self.actions) == begun:
                name = self.names[self.state.seat]
                raise OurFault(f"{name} cannot play now, as {error}") from None

    def stand_in(self) -> None:
        """Give the seat of the owner's bot that is holding the table up to the house."""
        if self.ended:
            raise NotNow("the table is over")
        if not self.is_guest(self.state.seat):
            raise NotNow("the table is not waiting for an owner's bot")
        gone, reason = fault_name(FAULT_KIND_GONE), "the person stopped waiting for it"
        self.forfeits.append(Forfeited(self.state.seat, gone, reason, len(self.actions)))

    def save(self) -> None:
        self.row.actions, self.row.forfeits = self.actions, [*map(asdict, self.forfeits)]
        if self.ended:
            self.row.address = None
        with self._database.writing() as session:
            save_progress(session, self.row)

    def progress(self, first: int) -> Progress:
        """The frames from step `first` on. Nothing else of a table in play reaches the browser."""
        game, state = self.game, self.state
        timed = self.persons_turn and not self.tutorial and game.is_timed(state)
        return Progress(
            frames=[*map(self._frame, self.moments(max(first, self.step - _MOST_FRAMES)))],
            waiting=not self.ended and not self.persons_turn,
            lapse=game.actions[state.default_action()] if timed else None,
            surrenders=surrenders(state),
            can_undo=self.can_undo,
            coaching=self._coaching(),
            result=self._result() if state.over else None,
        )

    def replay(self) -> Replay:
        if not self.state.over:
            raise NotNow("a table has no replay until it is over")
        scores, forfeits = self.state.scores(), public_forfeits(self.row.forfeits)
        places = final_places(self.game, scores, [each.position for each in forfeits])
        return Replay(self.game, self.secret, [self.actions], self.names, places, scores, forfeits)

    def _frame(self, moment: Moment) -> SeatFrame:
        frame = SeatFrame(step=moment.step, events=moment.events)
        if moment.closing is not None:
            frame.closing, frame.scores = moment.closing, moment.state.scores()
        if moment.step > self.step - _MOST_SCENES:
            frame.scene = as_json(moment.scene)
            frame.look = as_json(moment.look) if moment.look else None
            frame.closing_scene = as_json(moment.closing_scene) if moment.closing_scene else None
        return frame

    def _coaching(self) -> Coaching | None:
        if self.tutorial is None:
            return None
        lesson, of = self.lesson, len(self.tutorial.lessons)
        if lesson is None:
            return Coaching(text=self.tutorial.closing, action=None, number=of, of=of)
        return Coaching(text=lesson.text, action=lesson.action, number=self.moves_made + 1, of=of)

    def _result(self) -> Result:
        replay, url = self.replay(), f"/play/tables/{self.row.id}/replay"
        left = [each.position for each in replay.forfeits]
        return Result(places=replay.places, scores=replay.scores, forfeited=left, replay_url=url)
