"""The slot time that each owner has had lately, by which free slots are shared."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from cardarena_services.features.matches.models import DECIDING, Queue
from cardarena_services.features.matches.queueing import OpenMatch
from cardarena_services.matchmaking.entrant import Entrant

_HALF_LIFE_SECONDS = 600.0
_HOUSE_BURST_SECONDS = 180.0


class Usage:
    """Taken from the matches seen open, so void and unfinished ones count too.

    It is kept in memory: a restart only lets everyone begin level.
    """

    def __init__(self, house_share: float) -> None:
        self._house_share = house_share
        self._seconds: dict[Hashable, float] = defaultdict(float)
        self._house_credit_seconds = _HOUSE_BURST_SECONDS
        self._payers: list[Hashable] = []
        """One for each open match. Not its row, which a failed transaction leaves unreadable."""
        self._house_matches = 0

    @property
    def house_may_play(self) -> bool:
        """After a burst, the house rates its own bots in only its share of the time."""
        return self._house_credit_seconds > 0

    def of(self, entrant: Entrant, ladder_id: int) -> float:
        """The house counts as a different owner on each ladder."""
        return self._seconds.get(("house", ladder_id) if entrant.house else entrant.owner_id, 0.0)

    def begin(self, under_way: Sequence[OpenMatch]) -> None:
        """These are the matches that hold slots from now."""
        self._payers = [
            each.owner_ids[0] if each.owner_ids else ("house", each.match.ladder_id)
            for each in under_way
            if each.match.purpose not in DECIDING
        ]
        self._house_matches = sum(each.match.queue == Queue.HOUSE for each in under_way)

    def pass_time(self, seconds: float, house_slots: int) -> None:
        """Each match is charged to the owner that it was made for."""
        fading = 0.5 ** (seconds / _HALF_LIFE_SECONDS)
        for payer in self._seconds:
            self._seconds[payer] *= fading
        for payer in self._payers:
            self._seconds[payer] += seconds
        busy = min(self._house_matches, house_slots) / max(house_slots, 1)
        credit = self._house_credit_seconds + seconds * (self._house_share - busy)
        self._house_credit_seconds = min(credit, _HOUSE_BURST_SECONDS)
