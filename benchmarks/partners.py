"""Whether a rating tells bots apart where partners share a score, on real play.

python -m benchmarks.partners [--tables N]

Four bots differ only in how often they follow a sound rule of bidding and not a random one.
"""

import argparse
import re
from functools import partial

import cardarena
from benchmarks import comparing
from cardarena.house.bot import HouseBot
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import in_one_leg, plan_match
from cardarena.workbench.tally import Tally

SKILLS = (0, 1 / 3, 2 / 3, 1)


def sound_spades(view) -> str | None:
    """Bids its Aces, Kings and long spades."""
    if "13" not in view.labels.values() and "Nil" not in view.labels.values():
        return None
    suits = [line[2:] for line in view.text.splitlines()[:4]]
    tricks = sum("A" in suit for suit in suits) + sum("K" in suit for suit in suits)
    wanted = max(1, tricks + max(0, len(suits[0]) - 3))
    bids = [action for action, label in view.labels.items() if label.isdigit()]
    return min(bids, key=lambda action: abs(int(view.labels[action]) - wanted))


def sound_euchre(view) -> str | None:
    """Names no suit of which it holds fewer than three, and never goes alone."""
    held = dict(re.findall(r"^([SHDC]) (?:none|(\w+))", view.text, re.MULTILINE)[:4])
    by_label = {label: action for action, label in view.labels.items()}
    strength = {"Pass": 2.5, "Partner": 9} | {
        name: len(held[name[0]]) for name in ("Spades", "Hearts", "Diamonds", "Clubs")
    }
    best = max(by_label.keys() & strength.keys(), key=lambda n: (strength[n], n), default=None)
    return best and by_label[best]


def act(sound, skill: float, turn) -> str:
    return (turn.rng.random() < skill and sound(turn.view)) or turn.rng.choice(turn.legal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=4000)
    tables = parser.parse_args().tables
    comparing.print_row("Game", "By", *(f"Sound {skill:.0%}" for skill in SKILLS))
    for name, sound in (("euchre", sound_euchre), ("spades", sound_spades)):
        terms = MatchTerms("m", cardarena.load(f"openspiel:{name}"), None, bytes(16))
        players = [HousePlayer(HouseBot(partial(act, sound, skill), "")) for skill in SKILLS]
        (leg,) = in_one_leg(plan_match(terms.game, 4, tables, terms.secret, rotate=True))
        outcome = play_leg(terms, leg, players)
        for rank_by in ("score", "place"):
            tally = Tally(terms.game, list("abcd"), rank_by)
            tally.add(outcome)
            cells = (f"{bot.rating:.2f} ± {bot.high - bot.rating:.2f}" for bot in tally.reports())
            comparing.print_row(name, rank_by, *cells)


if __name__ == "__main__":
    main()
