"""Play by numbered choices, for input that is not a terminal."""

import sys

from cardarena.errors import CardarenaError
from cardarena.match.person import why_not
from cardarena.terminal.plain import scene_lines
from cardarena.terminal.sentences import card_guide, reasons_given
from cardarena.terminal.sitting import Left, Moment, Sitting
from cardarena.text import one_line

_LONGEST_ANSWER = 1000


def play_by_prompt(sitting: Sitting) -> None:
    try:
        while True:
            print("", *sitting.play(_Reader(sitting)), sep="\n")
            if (_ask("Rematch? (y/n)") or "").lower() not in ("y", "yes"):
                return
    except Left:
        print("You leave the table.")


def _ask(question: str) -> str | None:
    """None at the end of the input."""
    print(question, end=" ", flush=True)
    line = sys.stdin.buffer.readline(_LONGEST_ANSWER)
    answer = one_line(line.decode("utf-8-sig", errors="replace"), 60)
    if not sys.stdin.isatty():
        print(answer)
    return answer if line else None


class _Reader:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._game = sitting.game

    def see(self, moment: Moment) -> None:
        for line in moment.news:
            print(line)
        if moment.look is not None:
            shown = scene_lines(self._game, moment.look, self._sitting.names)
            print("", "Remember what you see. It is shown only once.", *shown, "", sep="\n")

    def choose(self, moment: Moment) -> str:
        moves = moment.scene.moves
        print("", *scene_lines(self._game, moment.scene, self._sitting.names), sep="\n")
        for number, move in enumerate(moves, 1):
            print(f"{number:4}. {move.label}")
        by_number = {str(number): move.action for number, move in enumerate(moves, 1)}
        by_name = {name.lower(): name for name in self._game.actions}
        while True:
            answer = _ask(f"Choose 1-{len(moves)}, or hint, cards, why or quit:")
            if answer is None:
                raise CardarenaError("the input ended before the table did")
            answer = answer.lower()
            action = by_number.get(answer) if answer.isdigit() else by_name.get(answer)
            if action is None:
                print(self._reply(answer, moment))
            elif action in by_number.values():
                return action
            else:
                print(why_not(moment.state, self._game.action_ids[action]))

    def _reply(self, answer: str, moment: Moment) -> str:
        match answer:
            case "quit" | "q":
                raise Left
            case "hint" | "h":
                action = self._sitting.hint(moment)
                numbered = enumerate(moment.scene.moves, 1)
                return next(f"Hint: {n}. {m.label}" for n, m in numbered if m.action == action)
            case "cards" | "c":
                return card_guide(self._game)
            case "why" | "w":
                return reasons_given(self._sitting.reasons)
        return f"{answer!r} is not one of the choices."
