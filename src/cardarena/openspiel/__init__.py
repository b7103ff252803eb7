"""OpenSpiel's turn-based games, as `openspiel:NAME` or `openspiel:NAME(KEY=VALUE,...)`.

An action's name is OpenSpiel's number for it. Parameters are part of the game's name and are not
options, since any visitor may choose options, and some parameters name files or size memory.
"""

from __future__ import annotations

import os
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from importlib import import_module
from itertools import accumulate
from typing import Any, ClassVar

from cardarena.errors import BadInput
from cardarena.kit.amounts import MOST_ACTIONS
from cardarena.kit.chance import Chance
from cardarena.kit.parts import NO_PARTS
from cardarena.kit.rules.moves_log import LogsMoves, move_line
from cardarena.kit.sources import OPENSPIEL
from cardarena.kit.standard_deck import ART
from cardarena.kit.state import EVERYONE, Happening, State
from cardarena.kit.views import pack_view
from cardarena.openspiel.card_games import ALL_OPEN, ALL_SECRET, CARD_GAMES, CHANCE, Manners, Step
from cardarena.openspiel.layout import Layout, layout_of
from cardarena.text import one_line
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import Scene

try:
    import pyspiel
except ModuleNotFoundError:
    raise BadInput("it needs OpenSpiel: run pip install 'cardarena[openspiel]'") from None

_Type = pyspiel.GameType
_MOST_SEATS = 10
_SCALES = {"skat": 240, "deep_sea": 10_000, "tiny_bridge_2p": 10_000, "yacht": 10_000}
"""For games whose returns have fractions. What is left of a fraction is rounded."""
_SHARE_OUT = ("go_fish", "leduc_poker", "pig", "repeated_leduc_poker", "universal_poker")
"""At over two seats these divide a sum among some of them."""
_DIVISIBLE = 2520
_WHOSE = re.compile(r"Player: \d+ Action: |player=\d+ move=")
_UNFIT = {
    "chat_game": "it needs a language model of its own",
    "crossword": "its actions are structures, not numbers",
    "morpion_solitaire": "it crashes OpenSpiel under the conformance suite",
}


class SpielState(State):
    game: SpielGame

    def __init__(self, game: SpielGame, secret: bytes, inner: Any, steps: list[Step]) -> None:
        super().__init__(game, secret)
        self.inner, self.steps = inner, steps
        self.draws = sum(step.seat == CHANCE for step in steps)
        self._go_to_a_choice()

    def find_legal(self) -> list[int]:
        return sorted(self.inner.legal_actions())

    def play(self, action: int) -> None:
        self._take(Step(self.seat, action, self.label(action)))
        self._go_to_a_choice()

    def label(self, action: int) -> str:
        return one_line(self.inner.action_to_string(self.seat, action), 80) or str(action)

    def scores(self) -> list[int]:
        if not self.over:  # Returns so far can tell of hidden cards, and some games have none.
            return [0] * self.game.seats
        return [round(each * self.game.score_scale) for each in self.inner.returns()]

    def copy(self) -> SpielState:
        twin = SpielState(self.game, self.secret, self.inner.clone(), self.steps.copy())
        self.share_progress_with(twin)
        return twin

    def next_outcome(self) -> int:
        outcomes, odds = zip(*self.inner.chance_outcomes(), strict=True)
        bounds, chance = list(accumulate(odds)), Chance(self.secret, "chance", self.draws)
        point = (chance.below(1 << 16) << 16 | chance.below(1 << 16)) / (1 << 32)
        return int(outcomes[bisect(bounds, point * bounds[-1])])

    def _take(self, step: Step) -> None:
        manners, before = self.game.manners, self.inner
        self.steps.append(step)
        if step.seat != CHANCE:
            secret = manners.is_secret(before, self.steps)
            self.log.append(move_line(step.seat, step.label, secret=secret))
        if manners.shows:
            self.inner = before.child(step.action)
            self.log += manners.shows(before, self.inner, self.steps)
        else:
            before.apply_action(step.action)

    def _go_to_a_choice(self) -> None:
        while self.inner.is_chance_node():
            outcome = self.next_outcome()
            self._take(Step(CHANCE, outcome, self.inner.action_to_string(CHANCE, outcome)))
            self.draws += 1
        self.over = self.inner.is_terminal()
        if not self.over:
            self.seat = self.inner.current_player()


class SpielGame(LogsMoves[SpielState]):
    manners: ClassVar[Manners]
    layout: ClassVar[Layout]
    remembers: ClassVar[bool]
    """Whether a seat is sent its information state, and not only its observation."""
    by_seats: ClassVar[dict[int, Any]]

    def __reduce__(self) -> tuple[Any, ...]:
        return _again, (self.name, self.seats)

    def configure(self) -> None:
        self.inner = self.by_seats[self.seats]
        name = self.inner.get_type().short_name
        shares = name in _SHARE_OUT and self.seats > 2
        self.score_scale = _DIVISIBLE if shares else _SCALES.get(name, 1)
        self.forfeit_score = round(self.inner.min_utility() * self.score_scale)

    @cached_property
    def max_actions(self) -> int:
        # Some games leave a phase out of their own count.
        return int(2 * self.inner.max_game_length() + 100)

    def deal(self, secret: bytes) -> SpielState:
        return SpielState(self, secret, self.inner.new_initial_state(), [])

    def packed_view(self, state: SpielState, seat: int) -> bytes:
        legal = state.legal() if seat == state.seat else []
        labels = {action: state.label(action) for action in legal}
        view = {"seat": seat, "text": self._text(state, seat), "labels": labels}
        if self.manners.forgets:
            names = [f"Seat {each}" for each in range(self.seats)]
            view["history"] = [self.narrate(event, names) for event in state.events(seat)]
        return pack_view(view)

    def narrate(self, event: Event, names: Sequence[str]) -> str:
        if event.kind == "dealt":
            return f"{names[event.seat]} is dealt {event.detail or 'face down'}."
        return _WHOSE.sub("", super().narrate(event, names))

    def scene(self, state: SpielState, seat: int | None) -> Scene:
        scene, layout = Scene(), self.layout
        moves = [line for line in state.log if line.kind == "move" and line.seen_by == EVERYONE]
        latest = {line.seat: _WHOSE.sub("", line.detail) for line in moves if layout.rules}
        for each, score in enumerate(state.scores()):
            panel = scene.seats.add(active=not state.over and each == state.seat)
            panel.facts.add(label="Seat", value=layout.names[each] if layout.names else str(each))
            if not (layout.tricks and layout.cards_in(latest.get(each, ""))):
                panel.status = latest.get(each, "")
            if state.over:
                panel.facts.add(label="Score", value=f"{score / self.score_scale:g}")
        if layout.hand:
            text = state.inner.observation_string if layout.observed else partial(self._text, state)
            texts = [text(each) + "\n" for each in range(self.seats)]
            layout.draw(scene, texts, seat, self._trick(moves))
        if seat is None:
            scene.texts.add(label="The whole table", value=str(state.inner).strip("\n"))
        else:
            known = self._text(state, seat).strip("\n")
            who = layout.names[seat] if layout.names else f"seat {seat}"
            scene.texts.add(label=f"What {who} knows", value=known)
        if seat == state.seat and not state.over:
            for action in state.legal():
                label = _WHOSE.sub("", state.label(action))
                scene.moves.add(
                    action=str(action), label=label, cards=layout.spots_for(label, scene, seat)
                )
            step = Step(seat, action, state.label(action))
            secret = self.manners.is_secret(state.inner, [*state.steps, step])
            picking = "Choose what to give up, face down." if secret else "Play a card."
            scene.prompt = picking if all(each.cards for each in scene.moves) else "Your move."
        return scene

    def _trick(self, moves: list[Happening]) -> list[tuple[int, str]]:
        """Who played what, to the trick in play or else the last one."""
        plays = [(line.seat, card) for line in moves for card in self.layout.cards_in(line.detail)]
        players = self.seats - any(line.detail == "Alone" for line in moves)
        return plays[(len(plays) - 1) // players * players :]

    def _text(self, state: SpielState, seat: int) -> str:
        inner = state.inner
        text = inner.information_state_string if self.remembers else inner.observation_string
        return self.manners.censor(inner, str(text(seat)))


@cache
def game_from_openspiel(source: str) -> type[SpielGame]:
    """Raises BadInput with the reason, for a game that cannot be played here."""
    text = source.removeprefix(OPENSPIEL)
    name, bracket, _ = text.partition("(")
    if name not in pyspiel.registered_names():
        # Those written in Python register as they are imported, which takes a while.
        import_module("open_spiel.python.games")
    kind = next((each for each in pyspiel.registered_games() if each.short_name == name), None)
    if kind is None:
        raise BadInput(f"OpenSpiel has no game called {name[:60]!r}")
    if not bracket and not kind.default_loadable:
        raise BadInput(f"it needs parameters: write {OPENSPIEL}{name}(KEY=VALUE,...)")
    try:
        with _quietly():
            usual = pyspiel.load_game(text)
    except (pyspiel.SpielError, LookupError, ValueError) as error:
        raise BadInput(f"OpenSpiel refuses it: {one_line(str(error))}") from None
    kind = usual.get_type()
    if reason := _why_not(usual):
        raise BadInput(f"it cannot be played here, as {reason}")
    by_seats = _by_seats(usual, text)
    # Hangman's information state begins with the word's number.
    remembers = kind.provides_information_state_string and name != "python_hangman"
    all_open = kind.information == _Type.Information.PERFECT_INFORMATION
    manners = CARD_GAMES.get(name, ALL_OPEN if all_open else ALL_SECRET)
    known = "information state" if remembers else "observation"
    most_actions = max(game.num_distinct_actions() for game in by_seats.values())
    layout = layout_of(name)
    rules = f"{layout.rules}\n\n**Score.** {layout.score}\n\n" * bool(layout.rules)
    facts = {
        "__doc__": _ABOUT.format(title=kind.long_name, name=name, rules=rules, known=known)
        + _HISTORY * manners.forgets,
        "name": source,
        "title": kind.long_name,
        "summary": f"OpenSpiel's {text}.",
        "seat_range": range(min(by_seats), max(by_seats) + 1),
        "ladder_seats": usual.num_players(),
        "actions": tuple(map(str, range(most_actions))),
        "rank_by": "score",
        "manners": manners,
        "layout": layout,
        "about_score": layout.score,
        "cards": layout.cards,
        "parts": NO_PARTS if layout.own_cards else NO_PARTS._replace(art=ART),
        "remembers": remembers,
        "by_seats": by_seats,
    }
    return type("SpielGame", (SpielGame,), facts)


_ABOUT = """{title}, by the rules of OpenSpiel's `{name}`.

{rules}For a bot, a view's `text` is the seat's {known} string. An action's name is OpenSpiel's
number for it, and the view's `labels` says what each legal one means."""
_HISTORY = " Its `history` tells all that the seat has seen happen, oldest first."


def _why_not(game: Any) -> str:
    kind = game.get_type()
    if kind.dynamics == _Type.Dynamics.SIMULTANEOUS:
        return "its players move at the same time"
    if kind.dynamics != _Type.Dynamics.SEQUENTIAL:
        return "it is a mean-field game, with no table of players"
    if kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC:
        return "it samples its own chance, so a table could not be replayed from its secret"
    if not (kind.provides_information_state_string or kind.provides_observation_string):
        return "it has no information state or observation to show a seat"
    if game.num_distinct_actions() > MOST_ACTIONS:
        return f"it has over {MOST_ACTIONS:,} actions"
    return _UNFIT.get(kind.short_name, "")


def _by_seats(usual: Any, text: str) -> dict[int, Any]:
    """The game at each number of seats, in an unbroken run that includes the usual one."""
    games, kind = {usual.num_players(): usual}, usual.get_type()
    parameters = pyspiel.game_parameters_from_string(text)
    parameters.pop("name", None)
    if "players" not in kind.parameter_specification or "players" in parameters:
        return games
    for step in (-1, 1):
        seats = usual.num_players() + step
        with suppress(pyspiel.SpielError), _quietly():
            while kind.min_num_players <= seats <= min(kind.max_num_players, _MOST_SEATS):
                game = pyspiel.load_game(kind.short_name, parameters | {"players": seats})
                if game.num_players() != seats or _why_not(game):
                    break
                games[seats] = game
                seats += step
    return games


@contextmanager
def _quietly() -> Iterator[None]:
    """OpenSpiel prints each error as well as raising it."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


def _again(name: str, seats: int) -> SpielGame:
    return game_from_openspiel(name)(seats)
