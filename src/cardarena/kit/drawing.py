"""Short ways to write the parts of a scene."""

from collections.abc import Iterable

from cardarena.kit.shown import InPlay
from cardarena.v1.amount_pb2 import AmountRange
from cardarena.v1.scene_pb2 import Fact, Layout, Move, Spot, Zone


def zone(
    zone_id: str,
    label: str,
    layout: Layout.ValueType,
    cards: Iterable[str],
    *,
    seat: int | None = None,
    row: int = 0,
) -> Zone:
    return Zone(id=zone_id, label=label, layout=layout, cards=cards, seat=seat, row=row)


def move(action: str, label: str, *cards: tuple[str, int], target: str = "") -> Move:
    """Each of `cards` is a zone id and an index in it. With none, the move is a button."""
    spots = [Spot(zone=zone_id, index=index) for zone_id, index in cards]
    return Move(action=action, label=label, cards=spots, target=target)


def seat_name(seat: int) -> str:
    """For a move's label. A person's table puts the name of whoever sits there in its place."""
    return f"seat {seat}"


def facts(values: dict[str, object]) -> list[Fact]:
    """A fact whose value is None is left out."""
    return [Fact(label=key, value=str(value)) for key, value in values.items() if value is not None]


def amount_ranges(state: InPlay) -> list[AmountRange]:
    """For a scene's `amounts`, when it is drawn for the seat to act."""
    return [
        AmountRange(action=action, least=allowed[0], most=allowed[-1])
        for action, allowed in state.amounts().items()
    ]
