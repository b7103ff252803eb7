"""Draws a card game's table from its seats' own strings, as card_games.toml lays it out."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files

from cardarena.kit.drawing import facts, zone
from cardarena.kit.game import HIDDEN, Card
from cardarena.kit.standard_deck import CARD_OF, CARDS, RANKS
from cardarena.v1.scene_pb2 import LAYOUT_FAN, LAYOUT_ROW, Scene, Spot

_UNICODE_CARDS = {
    0x1F0A1 + 16 * suit + at + (at > 10): f" {rank}{letter}"  # It has a Knight after the Jack.
    for suit, letter in enumerate("SHDC")
    for at, rank in enumerate(RANKS)
}
_AS_LETTERS = str.maketrans("♠♥♦♣", "SHDC") | _UNICODE_CARDS
_RANK = "10|[2-9TJQKA]"


@dataclass(frozen=True)
class Layout:
    rules: str = ""
    score: str = ""
    names: list[str] = field(default_factory=list)
    hand: str = ""
    tricks: bool = False
    observed: bool = False
    faces: dict[str, str] = field(default_factory=dict)
    zones: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    seat_facts: dict[str, str] = field(default_factory=dict)

    @cached_property
    def own_cards(self) -> tuple[Card, ...]:
        """Those that the usual deck lacks."""
        return tuple(Card(c, c, c) for c in self.faces.values() if c not in CARD_OF)

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.own_cards or CARDS * bool(self.hand)

    def cards_in(self, text: str) -> list[str]:
        if self.faces:
            return [
                self.faces[word] for word in re.findall("|".join(map(re.escape, self.faces)), text)
            ]
        text = text.translate(_AS_LETTERS)
        rows = re.findall(r"(?m)^ *(?:Suit )?([SHDC]):? ([\dTJQKA ]*)$", text)
        found = [(rank, suit) for suit, ranks in rows for rank in re.findall(_RANK, ranks)]
        found += re.findall(f"({_RANK})([SHDCshdc])", text.replace("Action", ""))
        found += [pair[::-1] for pair in re.findall(rf"\b([SHDC])({_RANK})\b", text)]
        return [rank.replace("T", "10") + suit.upper() for rank, suit in found]

    def draw(
        self, scene: Scene, texts: list[str], viewer: int | None, plays: list[tuple[int, str]]
    ) -> None:
        """Of a rival's string, only the size of its hand is used. `plays` is the trick on show."""
        known = texts[viewer or 0]
        for row, (label, pattern) in enumerate(self.zones.items()):
            if cards := self.cards_in(found(pattern, known)):
                scene.zones.append(zone(f"middle-{row}", label, LAYOUT_FAN, cards))
        scene.facts.extend(facts({k: found(each, known) or None for k, each in self.facts.items()}))
        for seat, (text, panel) in enumerate(zip(texts, scene.seats, strict=True)):
            cards = self.cards_in(found(self.hand.replace("{seat}", str(seat)), text))
            shown = cards if viewer in (None, seat) else [HIDDEN] * len(cards)
            scene.zones.append(zone(f"hand-{seat}", "Hand", LAYOUT_FAN, shown, seat=seat, row=1))
            if self.tricks:
                played = [card for by, card in plays if by == seat]
                scene.zones.append(zone(f"played-{seat}", "Played", LAYOUT_ROW, played, seat=seat))
            for label, pattern in self.seat_facts.items():
                own = pattern.format(seat=seat, letter=self.names and self.names[seat][0])
                panel.facts.extend(facts({label: found(own, known) or None}))

    def spots_for(self, label: str, scene: Scene, seat: int) -> list[Spot]:
        """The cards that a move names, if they are all in one place that it can play from."""
        wanted = Counter(self.cards_in(label) if re.match("(?!Bid|Pass|Call|Raise)", label) else ())
        for place in scene.zones:
            cards = list(place.cards)
            if (place.id == f"hand-{seat}" or place.label == "Dummy") and wanted <= Counter(cards):
                return [
                    Spot(zone=place.id, index=cards.index(code) + copy)
                    for code, copies in wanted.items()
                    for copy in range(copies)
                ]
        return []


def found(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[1].strip() if match else ""


def layout_of(name: str) -> Layout:
    layouts = tomllib.loads((files(__package__) / "card_games.toml").read_text("utf-8"))
    return Layout(**layouts.get(name.removeprefix("python_").removeprefix("repeated_"), {}))
