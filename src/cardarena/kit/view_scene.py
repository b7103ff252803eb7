"""A scene for a game that draws none. A seat's is drawn from its view and nothing else."""

from typing import Any

from cardarena.kit.drawing import amount_ranges, move, zone
from cardarena.kit.shown import HIDDEN, InPlay
from cardarena.kit.views import as_json
from cardarena.v1.scene_pb2 import LAYOUT_FAN, LAYOUT_ROW, Move, Scene

_OWN = ("hand", "card", "hole", "hole_cards", "my_hand", "my_card", "my_cards")
"""Fields that lie in front of the viewer."""
_BY_SEAT = ("scores", "points", "chips", "coins", "stacks", "bets", "tricks", "hand_sizes", "hands")
"""Fields that have an entry for each seat, as does any with a list of cards for each."""
_LONGEST_FACT = 40
_LONGEST_ROW = 5


def scene_from_views(state: InPlay, viewer: int | None) -> Scene:
    seats = range(state.game.seats)
    drawing = _Drawing(state)
    if viewer is not None:
        for field, value in as_json(state.view(viewer)).items():
            drawing.add(field, value, viewer if field in _OWN else None)
    else:
        views = [as_json(state.view(seat)) for seat in seats]
        for field in dict.fromkeys(field for view in views for field in view):
            values = [view.get(field) for view in views]
            if field not in _OWN and all(value == values[0] for value in values):
                drawing.add(field, values[0], None)
            else:
                for seat in seats:
                    drawing.add_whole(field, values[seat], seat)
    if viewer == state.seat and not state.over:
        drawing.scene.prompt = "Your move."
        drawing.scene.moves.extend(drawing.move(state.game.actions[each]) for each in state.legal())
        drawing.scene.amounts.extend(amount_ranges(state))
    return drawing.scene


class _Drawing:
    def __init__(self, state: InPlay) -> None:
        self._state = state
        self._cards = {card.code: card.name for card in state.game.cards}
        self.scene = Scene()
        for seat in range(state.game.seats):
            self.scene.seats.add(active=not state.over and seat == state.seat)

    def add(self, field: str, value: Any, seat: int | None) -> None:
        piles = isinstance(value, list) and all(
            isinstance(pile, list) and all(map(self._is_card, pile)) for pile in value
        )
        by_seat = piles or (field in _BY_SEAT and isinstance(value, list))
        if by_seat and len(value) == len(self.scene.seats):
            for owner, entry in enumerate(value):
                self.add_whole(field, entry, owner)
        else:
            self.add_whole(field, value, seat)

    def add_whole(self, field: str, value: Any, seat: int | None) -> None:
        if field == "seat" or value is None or value in ("", [], {}):
            return
        label, listed = _words(field), value if isinstance(value, list) else [value]
        if all(map(self._is_card, listed)):
            layout = LAYOUT_FAN if field in _OWN or len(listed) > _LONGEST_ROW else LAYOUT_ROW
            name = field if seat is None else f"{field}-{seat}"
            row = int(field in _OWN)
            self.scene.zones.append(zone(name, label, layout, listed, seat=seat, row=row))
        elif len(text := _text(value)) > _LONGEST_FACT or "\n" in text:
            whose = "" if seat is None else f" (seat {seat})"
            self.scene.texts.add(label=label + whose, value=text)
        else:
            holder = self.scene if seat is None else self.scene.seats[seat]
            holder.facts.add(label=label, value=text)

    def _is_card(self, value: object) -> bool:
        return isinstance(value, str) and (value in self._cards or value == HIDDEN)

    def move(self, action: str) -> Move:
        """One that names a card in front of the viewer, as "QS" or "pass:QS", picks that card."""
        verb, _, code = action.rpartition(":")
        for each in self.scene.zones:
            if each.HasField("seat") and each.seat == self._state.seat and code in each.cards:
                label = f"{_words(verb or 'play')} {self._cards[code]}"
                if verb not in self._state.game.amount_kinds:
                    return move(action, label, (each.id, list(each.cards).index(code)))
        return move(action, _words(action))


def _words(name: str) -> str:
    words = name.replace("_", " ").replace(":", " ")
    return words[:1].upper() + words[1:]


def _text(value: Any, *, inner: bool = False) -> str:
    if isinstance(value, dict):
        text = ", ".join(f"{key}: {_text(each, inner=True)}" for key, each in value.items())
    elif isinstance(value, list):
        text = ", ".join(_text(each, inner=True) for each in value)
    elif isinstance(value, bool):
        return "yes" if value else "no"
    else:
        return "–" if value is None else str(value)
    return f"({text})" if inner else text
