"""Takes a table up under the referee, plays a little of it, and puts it down again.

No bot is kept waiting while a person thinks: each run of the bots' turns is a short match
of its own, which a view that needs no memory allows.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict, dataclass
from threading import Semaphore

from cardarena.errors import BadInput
from cardarena.house import ANCHOR, house_behaviours
from cardarena.match.answering import TurnReader
from cardarena.match.driver import MatchTerms
from cardarena.match.house_player import HousePlayer
from cardarena.match.person import adviser, why_not
from cardarena.match.plan import derived_secret
from cardarena.match.player import Player
from cardarena.match.referee import Referee
from cardarena.match.replay import Forfeited, forfeits_of
from cardarena.match.spec import clock_of, fault_name, spec_of
from cardarena.v1.engine_pb2 import Ask, Entrant, Reply, Setup, TablePlan, TableResult
from cardarena.v1.play_pb2 import FAULT_KIND_GONE, Answer, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.people.tables import save_progress
from cardarena_services.features.refusals import NotFound, NotNow
from cardarena_services.remote import BotAbsent, OurFault
from cardarena_services.remote.players import house_player, player_of
from cardarena_services.web.play.shapes import Backing, Reasons
from cardarena_services.web.play.story import Story, is_house
from cardarena_services.web.site import Arena

_TABLE = 0
_RUN_SECONDS, _RUN_ACTIONS = 0.5, 40
"""After either, the bots' moves so far are sent, to be watched while the rest are made."""
_STOOD_DOWN = (VersionStatus.RETIRED, VersionStatus.DISQUALIFIED)


@dataclass
class _Guest:
    """An owner's bot, for one run of its turns. It is told the table's events from the deal."""

    seat: int
    match: str
    player: Player
    ready: Ready
    told: int = 0


class Dealer:
    """Serves one request. `thinkers` bounds the slow bots that all tables use at once."""

    def __init__(self, site: Arena, thinkers: Semaphore, story: Story) -> None:
        self._site, self._thinkers, self._story = site, thinkers, story
        self._sitting, self._game = story.sitting, story.game
        self._clock = clock_of()
        self._guest: _Guest | None = None
        versions = [each["version_id"] for each in story.sitting.players if "version_id" in each]
        self._rows: dict[int, tuple[Ladder, Bot, BotVersion]] = {}
        with site.database.reading() as session:
            for version_id in versions:
                version = session.get_one(BotVersion, version_id)
                bot = session.get_one(Bot, version.bot_id)
                ladder = session.get_one(Ladder, bot.ladder_id)
                self._rows[version_id], self._clock = (ladder, bot, version), ladder.clock()

    def move(self, name: str) -> Story:
        """Play the person's action, or refuse it and change nothing."""
        state, action = self._story.state, self._game.action_ids.get(name)
        if action is None:
            raise BadInput(f"{self._game.name} has no action {name!r}")
        if action not in state.legal():
            raise BadInput(why_not(state, action))
        if (lesson := self._story.coaching()) and lesson.action != name:
            raise BadInput("That is legal, but this lesson asks for another move.")
        referee, ask = self._take_up(len(self._sitting.actions))
        referee.step([_answering(ask, name)])
        return self._put_down(referee)

    def advance(self) -> Story:
        """Let the bots play towards the person's next turn."""
        referee, ask = self._take_up(len(self._sitting.actions))
        state, actions = referee.position(_TABLE)
        script = self._story.tutorial.script if self._story.tutorial else None
        begun, told, due = len(actions), len(state.log), time.monotonic() + _RUN_SECONDS
        with ExitStack() as visit:
            while True:
                try:
                    if script is not None:
                        reply = _answering(ask, script[len(actions)])
                    else:
                        reply = self._bots_reply(ask, referee, visit)
                except (BotAbsent, OurFault) as error:
                    if len(actions) > begun:
                        break
                    name = self._story.names[ask.entrant]
                    raise OurFault(f"{name} cannot play now, as {error}") from None
                asks = referee.step([reply]).asks
                if not asks or (script is not None and len(actions) == len(script)):
                    break
                ask, public = asks[0], len(state.log) > told
                enough = time.monotonic() > due or len(actions) - begun >= _RUN_ACTIONS
                if ask.entrant == self._sitting.seat or (public and enough):
                    break
                told = len(state.log)
        return self._put_down(referee)

    def stand_in(self) -> Story:
        """Give the seat of the owner's bot that is holding the table up to the house."""
        seat, sitting = self._story.state.seat, self._sitting
        if "version_id" not in sitting.players[seat] or self._has_forfeited(seat):
            raise NotNow("the table is not waiting for an owner's bot")
        reason = "the person stopped waiting for it"
        gone = Forfeited(seat, fault_name(FAULT_KIND_GONE), reason, len(sitting.actions))
        sitting.forfeits = [*sitting.forfeits, asdict(gone)]
        return self._put_down(self._take_up(len(sitting.actions))[0])

    def hint(self) -> str:
        """What the strongest house bot would do, knowing only the person's view."""
        if (lesson := self._story.coaching()) and lesson.action:
            return lesson.action
        played = len(self._sitting.actions)
        _, ask = self._take_up(played)
        if len(legal := ask.batch.turns[0].legal) == 1:
            return legal[0]
        player = house_player(self._game.name, adviser(self._game.name), shared_interpreter=True)
        with self._thinking():
            player.start(self._start(ask.entrant, played))
            return player.play(ask.batch).answers[0].action

    def reasons(self, step: int, *, peek: bool) -> Reasons:
        """The votes name cards that the bot did not play, so in their round they need `peek`."""
        story = self._story
        stop = story.stops[step] if step < len(story.stops) else None
        bot = story.explainer(stop.actor) if stop else None
        if stop is None or bot is None or bot.explain is None:
            raise NotFound(f"no bot made of behaviours moved at step {step}")
        if not (peek or story.state.over or story.state.round > stop.round_before):
            raise NotNow("the reasons show cards that are still hidden")
        referee, ask = self._take_up(stop.played - 1)
        (turn,) = TurnReader(self._start(ask.entrant, stop.played - 1)).read(ask.batch)
        why, behaviours = bot.explain(turn), house_behaviours(self._game.name)
        moves = referee.position(_TABLE)[0].scene(ask.entrant).moves
        labels = {move.action: move.label for move in moves}
        votes = [
            Backing(
                behaviour=vote.behaviour,
                summary=behaviours[vote.behaviour].summary,
                move=labels[vote.action],
                weight=vote.weight,
            )
            for vote in why.votes
        ]
        return Reasons(move=labels[why.action], votes=votes)

    def _bots_reply(self, ask: Ask, referee: Referee, visit: ExitStack) -> Reply:
        state, actions = referee.position(_TABLE)
        seat, about = ask.entrant, self._sitting.players[ask.entrant]
        start = self._start(seat, len(actions))
        if self._guest is not None and self._guest.seat != seat:
            # One at a time, so that a bot in two seats never needs room for two matches.
            self._guest = None
            visit.close()
        if is_house(about["bot"]) or self._has_forfeited(seat):
            name = ANCHOR if self._has_forfeited(seat) else about["bot"]
            player = house_player(self._game.name, name, shared_interpreter=True)
            player.start(start)
            with nullcontext() if isinstance(player, HousePlayer) else self._thinking():
                return player.play(ask.batch)
        guest = self._guest = self._guest or self._invite(seat, start, visit)
        if guest.ready.HasField("fault"):
            return Reply(fault=guest.ready.fault)
        ask.batch.match = guest.match
        if guest.ready.wants_events:
            ask.batch.turns[0].events.extend(state.events(seat, guest.told))
            guest.told = len(state.log)
        return guest.player.play(ask.batch)

    def _invite(self, seat: int, start: MatchStart, visit: ExitStack) -> _Guest:
        ladder, bot, version = self._rows[self._sitting.players[seat]["version_id"]]
        if version.status in _STOOD_DOWN or not version.accepts_challenges:
            raise BotAbsent("it no longer takes challenges")
        visit.enter_context(self._thinking())
        settings, database = self._site.settings, self._site.database
        player = player_of(settings, database, ladder, bot, version, shared_interpreter=True)
        # Two requests may race to play one turn, and must not share a name at the Gateway.
        start.match = f"person-{secrets.token_hex(6)}"
        visit.callback(player.finish, MatchEnd(match=start.match))
        return _Guest(seat, start.match, player, player.start(start))

    def _has_forfeited(self, seat: int) -> bool:
        return any(each["position"] == seat for each in self._sitting.forfeits)

    def _start(self, seat: int, played: int) -> MatchStart:
        """The same for the same turn, so that a bot's reasons can be worked out again."""
        secret = derived_secret(self._sitting.secret, f"turn {played}")
        return MatchTerms("person", self._game, self._clock, secret).start_for(seat, tables=1)

    def _take_up(self, played: int) -> tuple[Referee, Ask]:
        sitting = self._sitting
        plan = TablePlan(
            table=_TABLE,
            secret=sitting.secret,
            seating=range(sitting.seats),
            played=sitting.actions[:played],
        )
        entrants = [Entrant(house="version_id" not in each) for each in sitting.players]
        game = spec_of(self._game)
        referee = Referee(Setup(game=game, clock=self._clock, entrants=entrants, tables=[plan]))
        return referee, referee.step().asks[0]

    def _put_down(self, referee: Referee) -> Story:
        sitting, new = self._sitting, forfeits_of(TableResult(forfeits=referee.forfeits(_TABLE)))
        sitting.actions = list(referee.position(_TABLE)[1])
        sitting.forfeits = [*sitting.forfeits, *map(asdict, new)]
        story = Story(sitting)
        if story.ended:
            sitting.address = None
        with self._site.database.writing() as session:
            save_progress(session, sitting)
        return story

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        if not self._thinkers.acquire(blocking=False):
            raise OurFault("the arena's bots are all busy")
        try:
            yield
        finally:
            self._thinkers.release()


def _answering(ask: Ask, action: str) -> Reply:
    (turn,) = ask.batch.turns
    return Reply(answers=[Answer(table=turn.table, number=turn.number, action=action)])
