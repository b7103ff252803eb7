"""What Matchmaking knows of a version that could play."""

import math
from dataclasses import dataclass

from cardarena_services.features.bots.models import BotKind

UNKNOWN_DEVIATION = 400.0
_QUICK_TABLE_SECONDS = 0.005
_SEARCH_TABLE_SECONDS = 2.0


@dataclass(eq=False)
class Entrant:
    version_id: int
    owner_id: int
    kind: BotKind
    table_seconds: float | None = None
    """What a table of its play costs, or None before it has played."""
    played_tables: int = 0
    searches: bool = False
    anchor: bool = False
    deviation: float = UNKNOWN_DEVIATION
    """In Elo, or on a ladder that ranks by score, as much as its tables would leave."""
    provisional: bool = False
    rated_tables: int = 0
    gain: float = 0.0
    """What its games would teach, as the Rating service reckons it."""
    budget_seconds: float = math.inf
    """The most play that it gets for its own rating's sake."""
    idle_seconds: float = 0.0
    """Since its last match ended."""
    used_seconds: float = 0.0
    """The slot time that its owner has had lately."""
    open_matches: int = 0
    max_matches: int = 1
    """A house bot can fill other bots' tables whatever this says."""
    max_tables: int = 0
    tables_left: int | None = None
    resting: bool = False
    just_connected: bool = False
    accepts_challenges: bool = True
    fresh_deals: bool = False
    """In a season its owner sees its cards, which at a mirrored table would be a rival's."""

    @property
    def house(self) -> bool:
        return self.kind == BotKind.HOUSE

    @property
    def hosted(self) -> bool:
        return self.kind == BotKind.HOSTED

    @property
    def free(self) -> bool:
        return self.open_matches < self.max_matches and self.tables_left != 0 and not self.resting

    @property
    def cost(self) -> float:
        """The seconds that a table of its play takes, guessed until it has played."""
        guess = _SEARCH_TABLE_SECONDS if self.searches else _QUICK_TABLE_SECONDS
        return self.table_seconds or guess
