"""Makes a Game, and its States, of a class of `Rules`."""

from __future__ import annotations

import inspect
import sys
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from cardarena.errors import BadInput, GameFault
from cardarena.kit import standard_deck
from cardarena.kit.amounts import LARGEST_AMOUNT, SUFFIX
from cardarena.kit.chance import SECRET_BYTES, Chance
from cardarena.kit.game import Card
from cardarena.kit.parts import parts_found_in
from cardarena.kit.rules import Amount, Dice, Rules
from cardarena.kit.rules.moves_log import LogsMoves, move_line, told_line
from cardarena.kit.state import State
from cardarena.kit.views import PlainView, pack_view

if TYPE_CHECKING:
    from cardarena.v1.scene_pb2 import Scene

_FACTS = (
    *("name", "title", "summary", "ladder_seats", "low_score_wins", "rank_by", "unit"),
    *("score_scale", "max_actions", "newest_rules", "parts", "bots", "about_score"),
)
_SHORT_GLYPH = 4


class RulesState(State):
    game: RulesGame

    def __init__(self, game: RulesGame, secret: bytes, rules: Rules) -> None:
        super().__init__(game, secret)
        self.rules = rules
        self._settled_scores = [0] * game.seats
        self.catch_up()

    def catch_up(self) -> None:
        """With `rules`, after a change to it."""
        rules = self.rules
        self.log += map(told_line, vars(rules).pop("_told", ()))
        self._ids, self._amounts = self._offered()
        self.over = not self._ids
        if not self.over:
            if rules.seat not in range(self.game.seats):
                raise GameFault(f"self.seat is {rules.seat!r} at {self.game.seats} seats")
            self.seat = rules.seat
        if self.over or rules.round != self.round:
            self._settled_scores = self.game.whole_scores(rules)
        self.round = rules.round

    def find_legal(self) -> list[int]:
        return self._ids

    def amounts(self) -> dict[str, range]:
        return self._amounts

    def play(self, action: int) -> None:
        name = self.game.actions[action]
        self.log.append(move_line(self.seat, name, secret=self.rules.is_secret(name)))
        self.rules.apply(name)
        self.catch_up()

    def scores(self) -> list[int]:
        return self._settled_scores.copy()

    def copy(self) -> RulesState:
        twin: RulesState = RulesState.__new__(RulesState)
        State.__init__(twin, self.game, self.secret)
        self.share_progress_with(twin)
        twin.rules = self.rules.copy()
        twin._ids, twin._amounts = self._ids, self._amounts
        twin._settled_scores = self._settled_scores
        return twin

    def _offered(self) -> tuple[list[int], dict[str, range]]:
        names: list[str] = []
        amounts = {}
        for each in self.rules.legal() or ():
            if not isinstance(each, Amount):
                names.append(each)
            elif allowed := range(each.least, each.most + 1):
                if each.least < 0 or each.most > LARGEST_AMOUNT:
                    raise GameFault(f"{each} goes outside 0 to {LARGEST_AMOUNT:,}")
                amounts[each.action] = allowed
                listed = (each.least, each.most, *(each.usual or [(each.least + each.most) // 2]))
                names += (f"{each.action}:{amount}" for amount in listed if amount in allowed)
        ids = self.game.action_ids
        try:
            return sorted({ids[name] for name in names}), amounts
        except KeyError as error:
            (name,) = error.args
            kind = str(name).rpartition(":")[0]
            lacking = kind + SUFFIX if kind in amounts else name
            raise GameFault(f"legal() offers {name!r}, but `actions` lacks {lacking!r}") from None


class RulesGame(LogsMoves[RulesState]):
    rules_type: ClassVar[Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return _again, (self.rules_type, self.name, self.seats, self.options, self.rules_version)

    @classmethod
    def has(cls, part: str) -> bool:
        return hasattr(cls.rules_type, part)

    def deal(self, secret: bytes) -> RulesState:
        return RulesState(self, secret, self.dealt(Dice(secret)))

    def dealt(self, luck: Dice) -> Rules:
        rules: Rules = self.rules_type()
        rules.seats, rules.options, rules.luck = self.seats, dict(self.options), luck
        rules.rules_version = self.rules_version
        rules.deal()
        return rules

    def packed_view(self, state: RulesState, seat: int) -> bytes:
        return pack_view(state.rules.view(seat))

    def whole_scores(self, rules: Rules) -> list[int]:
        scores = list(rules.scores())
        scaled = [score * self.score_scale for score in scores]
        if any(abs(score - round(score)) > 1e-6 for score in scaled):
            raise GameFault(f"scores() gives {scores}: for fractions, declare a score_scale")
        return [round(score) for score in scaled]

    def imagine(self, view: PlainView, secret: bytes) -> RulesState:
        if not self.has("imagine"):
            return super().imagine(view, secret)
        rules: Any = self.dealt(Dice(secret))
        # A copy, as the table may keep the view's lists and then play on them.
        rules.imagine(self.read_view(pack_view(view)))
        state = RulesState(self, secret, rules)
        state.log.clear()
        return state

    def scene(self, state: RulesState, seat: int | None) -> Scene:
        rules: Any = state.rules
        return rules.scene(seat) if self.has("scene") else super().scene(state, seat)

    def audit(self, state: RulesState) -> list[str]:
        rules: Any = state.rules
        return list(rules.audit()) if self.has("audit") else []

    def disguise(self, state: RulesState, seat: int, chance: Chance) -> RulesState:
        twin = state.copy()
        rules: Any = twin.rules
        rules.luck = Dice(bytes(chance.below(256) for _ in range(SECRET_BYTES)))
        rules.disguise(seat)
        twin.catch_up()
        return twin


@cache
def game_from(rules: type[Rules], usual_name: str) -> type[RulesGame]:
    """Raises BadInput, naming what the class lacks."""
    lacking = sorted(rules.__abstractmethods__) + ["actions"] * (not hasattr(rules, "actions"))
    if lacking:
        raise BadInput(f"{rules.__name__} lacks {', '.join(f'`{part}`' for part in lacking)}")
    seats = range(rules.seats, rules.seats + 1) if isinstance(rules.seats, int) else rules.seats
    if not isinstance(seats, range) or not seats or seats[0] < 1:
        raise BadInput(f"{rules.__name__}.seats must be a number or a range, such as range(2, 5)")
    module = sys.modules[rules.__module__]
    name = getattr(rules, "name", usual_name)
    about = inspect.cleandoc(rules.__doc__ or module.__doc__ or "")
    parts = parts_found_in(module.__package__ or "")
    if rules.faces is None and not parts.art:
        parts = parts._replace(package=parts.package or __package__, art=standard_deck.ART)
    facts: dict[str, Any] = {
        "__module__": rules.__module__,
        "__doc__": about,
        "rules_type": rules,
        "name": name,
        "title": name.replace("_", " ").replace("-", " ").capitalize(),
        "summary": " ".join(about.partition("\n\n")[0].split()),
        "seat_range": seats,
        "ladder_seats": seats[0],
        "actions": tuple(rules.actions),
        "declared_options": tuple(rules.declared_options),
        "cards": standard_deck.CARDS if rules.faces is None else tuple(map(_card, rules.faces)),
        "parts": parts,
    }
    facts |= {fact: getattr(rules, fact) for fact in _FACTS if hasattr(rules, fact)}
    if (worst := getattr(rules, "forfeit_score", None)) is not None:
        facts["forfeit_score"] = round(worst * facts.get("score_scale", 1))
    return type(rules.__name__, (RulesGame,), facts)


def _card(face: str | Card) -> Card:
    return face if isinstance(face, Card) else Card(str(face), str(face), str(face)[:_SHORT_GLYPH])


def _again(rules: type[Rules], name: str, *arguments: Any) -> RulesGame:
    return game_from(rules, name)(*arguments)
