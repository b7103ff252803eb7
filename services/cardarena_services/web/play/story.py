"""A table as the person at it has seen it. Nothing else of a table reaches the browser."""

from collections.abc import Iterator
from dataclasses import dataclass

from cardarena.games import tutorial_of
from cardarena.house import PREFIX, house_bot
from cardarena.house.bot import HouseBot
from cardarena.kit.state import State
from cardarena.kit.tutorial import Tutorial
from cardarena.match.person import as_logged, turned_down
from cardarena.match.replay import Replay
from cardarena.match.spec import game_of
from cardarena.match.table import final_places
from cardarena.sdk.dialects import as_json
from cardarena_services.features.matches.replays import public_forfeits
from cardarena_services.features.people.models import Sitting
from cardarena_services.features.refusals import NotNow
from cardarena_services.web.play.shapes import Coaching, Progress, Result, SeatFrame, Told

_MOST_SCENES = 60
_MOST_FRAMES = 400


@dataclass(frozen=True)
class Stop:
    """A point at which the person saw something. Other seats' secret actions make none."""

    step: int
    played: int
    played_before: int
    told_before: int
    round_before: int
    actor: int | None


class Story:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.game = game_of(sitting.spec())
        self.names: list[str] = [player["name"] for player in sitting.players]
        self.tutorial: Tutorial | None = tutorial_of(sitting.game) if sitting.tutorial else None
        self.state = self.game.new(sitting.secret)
        self.stops = list(self._walk(self.state))

    @property
    def ended(self) -> bool:
        played = len(self.sitting.actions)
        return self.state.over or bool(self.tutorial and played >= len(self.tutorial.script))

    @property
    def persons_turn(self) -> bool:
        return not self.ended and self.state.seat == self.sitting.seat

    def check_turn(self, step: int) -> None:
        if self.ended:
            raise NotNow("the table is over")
        if step != self.stops[-1].step:
            raise NotNow("the table has moved on")
        if not self.persons_turn:
            raise NotNow("it is not your turn")

    def progress(self, first: int) -> Progress:
        """The frames from step `first` on."""
        last, state = self.stops[-1].step, self.game.new(self.sitting.secret)
        frames = [
            self._frame(stop, state, drawn=stop.step > last - _MOST_SCENES)
            for stop in self._walk(state)
            if stop.step >= max(first, last - _MOST_FRAMES)
        ]
        timed = self.persons_turn and not self.tutorial and self.game.is_timed(state)
        return Progress(
            frames=frames,
            waiting=not self.ended and not self.persons_turn,
            lapse=self.game.actions[state.default_action()] if timed else None,
            surrenders=_surrenders(state),
            coaching=self.coaching(),
            result=self._result() if state.over else None,
        )

    def coaching(self) -> Coaching | None:
        if self.tutorial is None:
            return None
        lessons = self.tutorial.lessons
        done = sum(stop.actor == self.sitting.seat for stop in self.stops)
        if done == len(lessons):
            return Coaching(text=self.tutorial.closing, action=None, number=done, of=done)
        lesson = lessons[done]
        return Coaching(text=lesson.text, action=lesson.action, number=done + 1, of=len(lessons))

    def replay(self) -> Replay:
        if not self.state.over:
            raise NotNow("a table has no replay until it is over")
        sitting, scores = self.sitting, self.state.scores()
        forfeits = public_forfeits(sitting.forfeits)
        places = final_places(self.game, scores, [each.position for each in forfeits])
        boards = [sitting.actions]
        return Replay(self.game, sitting.secret, boards, self.names, places, scores, forfeits)

    def explainer(self, seat: int | None) -> HouseBot | None:
        """The seat's bot, if it is made of behaviours."""
        name = "" if seat is None else self.sitting.players[seat].get("bot", "")
        bot = house_bot(self.game.name, name.removeprefix(PREFIX)) if is_house(name) else None
        return bot if bot and bot.explain else None

    def _walk(self, state: State) -> Iterator[Stop]:
        seat, stop = self.sitting.seat, Stop(0, 0, 0, 0, 0, None)
        yield stop
        for played, action in enumerate(self.sitting.actions, 1):
            actor, told, round_before = state.seat, len(state.log), state.round
            state.apply(action)
            if len(state.log) > told or seat in (actor, state.seat) or state.over:
                stop = Stop(stop.step + 1, played, stop.played, told, round_before, actor)
                yield stop

    def _frame(self, stop: Stop, state: State, *, drawn: bool) -> SeatFrame:
        game, seat, happenings = self.game, self.sitting.seat, state.log[stop.told_before :]
        events = [
            Told(
                text=game.narrate(event, self.names),
                kind=event.kind,
                seat=event.seat if event.HasField("seat") else None,
                cards=list(event.cards),
                journeys=game.journeys(event),
            )
            for event in (as_logged(state, happening, seat) for happening in happenings)
        ]
        if events and self.explainer(stop.actor):
            events[0].explained = True
        frame = SeatFrame(step=stop.step, events=[*self._forfeits(stop), *events])
        if state.round != stop.round_before and not state.over:
            # Every round opens with the kind of event that the first did.
            kinds, opening = [event.kind for event in frame.events], state.log[0].kind
            frame.closing = kinds.index(opening) if opening in kinds else len(kinds)
            frame.scores = state.scores()
        if drawn:
            scene = state.scene(seat)
            if game.tests_memory and not state.over:
                news = state.events(seat, stop.told_before)
                look = turned_down(scene, but={code for each in news for code in each.cards})
                scene = turned_down(scene)
                frame.look = as_json(look) if look != scene else None
            frame.scene = as_json(scene)
        return frame

    def _forfeits(self, stop: Stop) -> Iterator[Told]:
        # The reason may list the bot's legal actions, and so its cards. The replay has it.
        for forfeit in self.sitting.forfeits:
            if stop.played_before <= forfeit["at_action"] < stop.played:
                name, kind = self.names[forfeit["position"]], forfeit["kind"].replace("_", " ")
                yield Told(kind="forfeit", text=f"{name} forfeits ({kind}). The house plays on.")

    def _result(self) -> Result:
        replay, url = self.replay(), f"/play/tables/{self.sitting.id}/replay"
        return Result(places=replay.places, scores=replay.scores, replay_url=url)


def is_house(bot: str) -> bool:
    return bot.startswith(PREFIX)


def _surrenders(state: State) -> list[str]:
    """Buttons that end the game for no gain. Looking ahead is fair only in a game of one seat."""

    def gives_up(action: str) -> bool:
        after = state.copy()
        after.apply(state.game.action_ids[action])
        return after.over and after.scores() == state.scores()

    moves = state.scene(0).moves if state.game.solo else []
    return [move.action for move in moves if not move.cards and gives_up(move.action)]
