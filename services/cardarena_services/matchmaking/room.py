"""Which matches there is room to start, and the slot time by which that room is shared."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence

from cardarena_services.features.matches.models import DECIDING, Purpose, Queue
from cardarena_services.features.matches.queueing import OpenMatch
from cardarena_services.matchmaking.entrant import Entrant

_KEPT_FOR = {Purpose.TRIAL, Purpose.FINAL, Purpose.CHALLENGE}
_SHARE_KEPT = 1 / 8
"""Of the network slots, for each of those purposes."""
_HALF_LIFE_SECONDS = 600.0
_HOUSE_BURST_SECONDS = 180.0


class Room:
    """Tell it of each open match. A running match cannot be made to yield, so slots are kept
    free for whatever must not wait, and one owner gets only a part, even of idle ones."""

    def __init__(self, slots: Mapping[Queue, int], hosted_matches: int) -> None:
        self.house = slots[Queue.HOUSE]
        """How many more matches of house bots alone."""
        self._network, self._hosted_matches = slots[Queue.NETWORK], hosted_matches
        self._open: Counter[Purpose] = Counter()
        self._hosted: Counter[Purpose] = Counter()
        self._open_of: Counter[tuple[Purpose, int]] = Counter()
        self._hosted_of: Counter[tuple[Purpose, int]] = Counter()

    def take(self, purpose: Purpose, owner_ids: Collection[int], *, hosted: bool) -> None:
        """`owner_ids` are of those with a bot in the match, the house aside."""
        if not owner_ids:
            self.house -= 1
            return
        purpose = Purpose.FINAL if purpose in DECIDING else purpose
        self._open[purpose] += 1
        self._hosted[purpose] += hosted
        for owner_id in set(owner_ids):
            self._open_of[purpose, owner_id] += 1
            self._hosted_of[purpose, owner_id] += hosted

    def has_place(self, purpose: Purpose, owner_id: int, *, hosted: bool) -> bool:
        """Whether one more match may start with such a bot of this owner's in it."""
        each_kept = int(self._network * _SHARE_KEPT)
        kept = sum(max(0, each_kept - self._open[other]) for other in _KEPT_FOR - {purpose})
        if self._open.total() + kept >= self._network:
            return False
        if purpose == Purpose.CHALLENGE:
            return True
        if purpose == Purpose.TRIAL and self._open_of[purpose, owner_id]:
            return False
        most_hosted, own_hosted = self._hosted_matches, self._hosted_matches // 2
        if purpose == Purpose.LADDER:
            # Beside a final the ladders slow down, but never stop.
            most_hosted, own_hosted = (
                max(1, most_hosted - self._hosted[Purpose.FINAL]),
                own_hosted // 2,
            )
            # A match takes the arena's own CPU even where its bots do not.
            crowded = self._hosted[purpose] >= most_hosted or self._open[Purpose.FINAL]
            own = (self._network - 3 * each_kept) // (8 if crowded else 2)
            if self._open_of[purpose, owner_id] >= max(1, own):
                return False
        if hosted and self._hosted_of[purpose, owner_id] >= max(1, own_hosted):
            return False
        return not hosted or self._hosted[purpose] < most_hosted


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
