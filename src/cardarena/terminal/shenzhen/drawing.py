"""How the board looks. Each suit has a shape and a letter as well as a colour."""

from collections.abc import Collection, Hashable, Iterable

from cardarena.games.shenzhen import Shenzhen
from cardarena.games.shenzhen.deck import COLUMNS, DRAGON, FLOWER
from cardarena.terminal.palette import ACCENT, BAR, FAINT, INKS, LIT, PAPER
from cardarena.terminal.picture import Picture, rows, words
from cardarena.terminal.shenzhen.layout import CARD_HEIGHT, CARD_WIDTH, COLUMNS_TOP, Loose, corner
from cardarena.terminal.shenzhen.patience import CELL_PLACES, FLOWER_PLACE, FOUNDATIONS, Piles, Run

PLACE_KEYS = {
    **{str(column + 1): column for column in range(COLUMNS)},
    **dict(zip("asd", CELL_PLACES, strict=True)),
    "f": FOUNDATIONS[1],
}
DRAGON_KEYS = "rgb"
_SHAPES = "●‖▲"
_INSIDE = CARD_WIDTH - 2


def board(
    piles: Piles, picked: Run | None, targets: Collection[int], cursor: int | None
) -> Picture:
    """A card's target is the Run that it heads, and an empty place's a Run of no cards."""
    picture = Picture()
    keys = {place: key for key, place in PLACE_KEYS.items()}
    for place, pile in enumerate(piles):
        x, y = corner(place)
        picture.put(_outline(place, place in targets), x, y)
        for depth in range(len(pile)) if place < COLUMNS else range(len(pile))[-1:]:
            run = Run(place, len(pile) - depth)
            lifted = picked is not None and picked.place == place and run.size <= picked.size
            locked = place in CELL_PLACES and len(pile) == 4
            face = _locked(pile[0], run) if locked else _card(pile[depth], lifted, run)
            picture.put(face, *corner(place, depth))
        arrow = ("▼" if place < COLUMNS else "▲") if place in targets else ""
        label = f"{arrow}{keys.get(place, '')}{arrow}"
        label = f"[{label or ' '}]" if place == cursor else label
        style = f"bold {ACCENT}" if arrow or place == cursor else FAINT
        label_row = COLUMNS_TOP - 1 if place < COLUMNS else CARD_HEIGHT
        picture.put(words(label.center(CARD_WIDTH), style), x, label_row)
    return picture


def dragon_buttons(lit: Iterable[bool]) -> Picture:
    picture = Picture()
    after_the_cells = corner(CELL_PLACES[-1])[0] + CARD_WIDTH + 1
    for suit, (key, is_lit) in enumerate(zip(DRAGON_KEYS, lit, strict=True)):
        label = f"{'▶' if is_lit else ' '}{key} {_SHAPES[suit]} {key.upper()}D×4"
        style = LIT if is_lit else f"{FAINT} on {BAR}"
        picture.put(words(label.ljust(10), style, key), after_the_cells, suit)
    return picture


def loose_cards(groups: Iterable[Loose]) -> Picture:
    picture = Picture()
    for group in groups:
        for depth, card in enumerate(group.cards):
            picture.put(_card(card, False, None), round(group.x), round(group.y) + depth)
    return picture


def _framed(top: str, upper: str, lower: str) -> list[str]:
    middle = [f"│{line:^{_INSIDE}}│" for line in (upper, lower)]
    return [f"╭{top:─<{_INSIDE}}╮", *middle, f"╰{'─' * _INSIDE}╯"]


def _card(card: int, lifted: bool, target: Hashable) -> Picture:
    face = Shenzhen.cards[card]
    if card == FLOWER:
        lines = _framed("FL ✿ ", "✿", "flower")
    elif card >= DRAGON:
        shape = _SHAPES[card - DRAGON]
        lines = _framed(f"{face.glyph} {shape * 3}", f"~{shape * 2}~", "dragon")
    else:
        shape, rank = _SHAPES[card // 9], card % 9 + 1
        lines = _framed(f"{face.glyph} {shape} ", shape * (rank // 2), shape * (rank - rank // 2))
    return rows(lines, f"bold {INKS[face.colour]} on {ACCENT if lifted else PAPER}", target)


def _locked(dragon: int, target: Run) -> Picture:
    lines = _framed(f"{Shenzhen.cards[dragon].glyph}×4", "░" * _INSIDE, "░" * _INSIDE)
    return rows(lines, "#b9cbee on #27477d", target)


def _outline(place: int, is_target: bool) -> Picture:
    if place in FOUNDATIONS:
        upper, lower = _SHAPES[place - FOUNDATIONS.start], "1-9"
    else:
        upper, lower = "✿" if place == FLOWER_PLACE else "free" if place in CELL_PLACES else "", ""
    return rows(_framed("", upper, lower), ACCENT if is_target else "#5c8a73", Run(place, 0))
