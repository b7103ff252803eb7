"""The checks that every game must pass. They are seeded, so a failure repeats.

from cardarena.kit.conformance import check_game
check_game(MyGame)
"""

from cardarena.kit.conformance.declarations import check_declarations, configurations
from cardarena.kit.conformance.face_down import FaceDown
from cardarena.kit.conformance.fairness import check_deal, check_luck
from cardarena.kit.conformance.rule import AnyGame, Nonconformance
from cardarena.kit.conformance.tables import check_table, naming_failures, play_out
from cardarena.kit.rules import Rules
from cardarena.kit.rules.adapter import RulesGame, game_from
from cardarena.kit.rules.moves_log import LogsMoves

__all__ = ["Nonconformance", "check_game", "check_table", "configurations", "play_out"]

# In actions. A table this long has shown as much as several would.
_LONG_TABLE = 2000


def check_game(
    game_type: type[AnyGame] | type[Rules], *, tables: int = 2, seed: int = 0
) -> list[str]:
    """Play up to `tables` tables for each seat count and option value, or raise Nonconformance.

    Returns what could not be checked, in words.
    """
    kind = game_from(game_type, "game") if issubclass(game_type, Rules) else game_type
    usual = kind()
    check_declarations(usual)
    found = []
    for number, game in enumerate(configurations(kind)):
        face_down = None
        if isinstance(game, RulesGame) or not game.has("disguise"):
            with naming_failures(game, seed):
                found.append(face_down := FaceDown(game))
        for table in range(tables):
            if check_table(game, seed + number * tables + table, face_down) > _LONG_TABLE:
                break
    # `Dice` is uniform, and a scene that is drawn from views need not show the hands.
    shows_hands = kind.has("scene") and kind.cards and not issubclass(kind, LogsMoves)
    if shows_hands:
        check_deal(usual, seed=seed)
    lacking = {
        "that the deal is uniform: no scene shows its hands": not shows_hands
        and not issubclass(kind, RulesGame),
        "that no card or chip is lost: it has no `audit`": not kind.has("audit"),
        "search: it has no `imagine`, and so no house:search": not kind.has("imagine"),
    }
    gaps = _unchecked_leaks(kind, found) + [gap for gap in lacking if lacking[gap]]
    return gaps + ([check_luck(usual, tables=tables, seed=seed)] if kind.has("reckon") else [])


def _unchecked_leaks(kind: type[AnyGame], found: list[FaceDown]) -> list[str]:
    def listed(part: str) -> str:
        names = {name for each in found for name in getattr(each, part)}
        return ", ".join(f"self.{name}" for name in sorted(names))

    if kind.has("disguise"):
        return []
    if not (down := listed("followed")):
        return ["leaks: it has no `disguise`, and no dealt card could be followed"]
    up, shown = listed("up"), listed("shown")
    aside = f" ({up} counted as face up)" if up else ""
    gaps = [f"leaks, other than of a card in {down} to a second seat{aside}: it has no `disguise`"]
    if shown:
        learnt = f"what two seats did learn of single cards in {shown}"
        gaps.append(f"whether the rules allow {learnt}: only a `disguise` can say")
    return gaps
