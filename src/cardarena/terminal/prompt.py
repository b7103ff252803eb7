"""Play by numbered choices, for input that is not a terminal."""

import re
import sys

from cardarena.errors import BadInput, CardarenaError
from cardarena.match.person import Moment
from cardarena.terminal.local_tables import LocalTables
from cardarena.terminal.plain import card_guide, reasons_given, scene_lines
from cardarena.text import one_line

_LONGEST_ANSWER = 1000


def play_by_prompt(tables: LocalTables) -> None:
    while True:
        table = tables.deal()
        while moment := tables.next_moment():
            for event in moment.events:
                print(event.text)
            if moment.look is not None:
                shown = scene_lines(table.game, moment.look, table.names)
                print("", "Remember what you see. It is shown only once.", *shown, "", sep="\n")
            if table.persons_turn and moment.step == table.step and not _move(tables, moment):
                print("You leave the table.")
                return
        print("", *tables.result(), sep="\n")
        if (_ask("Rematch? (y/n)") or "").lower() not in ("y", "yes"):
            return


def _ask(question: str) -> str | None:
    """None at the end of the input."""
    print(question, end=" ", flush=True)
    line = sys.stdin.buffer.readline(_LONGEST_ANSWER)
    answer = one_line(line.decode("utf-8-sig", errors="replace"), 60)
    if not sys.stdin.isatty():
        print(answer)
    return answer if line else None


def _move(tables: LocalTables, moment: Moment) -> bool:
    """Asks until a move is made. False if the person quits instead."""
    table, moves = tables.table, moment.scene.moves
    print("", *scene_lines(table.game, moment.scene, table.names), sep="\n")
    for number, move in enumerate(moves, 1):
        print(f"{number:4}. {move.label}")
    for each in moment.scene.amounts:
        print(f"      Or type {each.action} and any amount from {each.least} to {each.most}.")
    actions = {name.lower(): name for name in table.game.actions if not name.isdigit()}
    actions |= {str(number): move.action for number, move in enumerate(moves, 1)}
    labelled = zip(moment.scene.amount_labels, moment.scene.amounts, strict=False)
    kinds = {kind: kind for kind in table.game.amount_kinds}
    kinds |= {label: each.action for label, each in labelled}
    while (answer := _ask(f"Choose 1-{len(moves)}, or hint, cards, why or quit:")) is not None:
        for words, kind in kinds.items():
            if typed := re.fullmatch(rf"(?i){re.escape(words)}[ :]*(\d+)", answer):
                actions[answer.lower()] = f"{kind}:{typed[1]}"
        match answer.lower():
            case chosen if chosen in actions:
                try:
                    table.move(actions[chosen])
                    return True
                except BadInput as refusal:
                    print(refusal)
            case "quit" | "q":
                return False
            case "hint" | "h":
                labels = {move.action: f"{at}. {move.label}" for at, move in enumerate(moves, 1)}
                advised = tables.hint()
                print(f"Hint: {labels.get(advised, advised.replace(':', ' '))}")
            case "cards" | "c":
                print(card_guide(table.game))
            case "why" | "w":
                print(reasons_given(tables.reasons))
            case other:
                print(f"{other!r} is not one of the choices.")
    raise CardarenaError("the input ended before the table did")
