"""`check-game` on games of one file, with faults planted as an organiser would make them."""

import re

import pytest

from cardarena.kit.conformance import Nonconformance, check_game
from tests.own_games import AUCTION, KUHN, edited

HIDDEN = "hidden cards stay hidden"
COPY = "a copy is independent"
LUCK = "all luck comes from the table's secret"
APPLY = "        self.seat = 1 - self.seat\n"
HISTORY = '"history": self.history'
SIZE = "len(self.stock), own"

FAULTS = {
    "the other's card": (KUHN, HISTORY, HISTORY + ', "x": self.hands[1 - seat]', HIDDEN),
    "who is ahead": (KUHN, HISTORY, HISTORY + ', "x": self.hands[0] < self.hands[1]', HIDDEN),
    "the next card": (AUCTION, SIZE, "self.stock[-1], own", rf"{HIDDEN}: .*self.stock\["),
    "the next card, in turn": (AUCTION, SIZE, "seat == self.seat and self.stock[-1], own", HIDDEN),
    "a rival's suits": (AUCTION, SIZE, "[c[1] for c in self.hands[seat - 1]], own", HIDDEN),
    "a sealed bid in the log": (AUCTION, "return True", "return False", "the log tells a seat no"),
    "a global shuffle": (
        KUHN,
        "self.luck.shuffled(DECK)",
        "__import__('random').sample(DECK, 3)",
        LUCK,
    ),
    "the system's luck": (
        KUHN,
        "self.luck.shuffled(DECK)",
        "__import__('random').SystemRandom().sample(DECK, 3)",
        # Two deals can agree by chance, and a later replay then finds it.
        "(the same secret and actions give the same table|a replay differs)",
    ),
    "no end": (
        KUHN.partition("    def imagine")[0],
        "else []",
        'else ["check"]',
        "a table ends within its cap",
    ),
    "a hang": (
        KUHN,
        APPLY,
        APPLY + "        while action == 'call': pass\n",
        "every call .* returns",
    ),
    "an exception": (
        KUHN,
        APPLY,
        APPLY + "        1 / (action != 'fold')\n",
        r"ZeroDiv.*kuhn.py, line",
    ),
    "a shallow copy": (
        KUHN,
        APPLY,
        APPLY + "    def copy(self):\n        return __import__('copy').copy(self)\n",
        COPY,
    ),
    "a list of the class's": (KUHN, "        self.history = []\n", "    history = []\n", COPY),
    "an unlisted action": (KUHN, '"call", "fold")', '"call")', "`actions` lacks 'fold'"),
    "an unlisted amount": (AUCTION, '"bid:AMOUNT"', '"bid"', "`actions` lacks 'bid:AMOUNT'"),
    "half a chip": (KUHN, "else 1\n", "else 0.5\n", "declare a score_scale"),
    "an object in the view": (KUHN, HISTORY, '"history": self.luck', "a view holds text, numbers"),
    "a sample that forgets": (
        KUHN,
        "= view.seat, view.history",
        "= view.seat, []",
        "a sample looks",
    ),
}


@pytest.mark.parametrize(("game", "old", "new", "message"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_named_with_a_seed(own_game, monkeypatch, game, old, new, message):
    if "while" in new:
        monkeypatch.setenv("CARDARENA_RULE_SECONDS", "0.25")
    with pytest.raises(Nonconformance, match=rf"{message}.* seed \d+"):
        check_game(own_game(edited(game, old, new)), tables=10)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SIZE, SIZE),
        (
            SIZE,
            "sorted(self.stock + [c for h in self.hands if h != self.hands[seat] for c in h]), own",
        ),
        ("self.stock.pop()] for _", "self.stock.pop()][::-1] for _"),
    ],
    ids=["as written", "with all unseen cards", "dealt another way"],
)
def test_a_sound_game_passes_and_is_told_what_was_not_checked(own_game, old, new):
    leaks, audit, search = check_game(own_game(edited(AUCTION, old, new)), tables=3)
    assert "self.hands, self.stock to a second seat (self.prize counted as face up)" in leaks
    assert "`audit`" in audit
    assert "`imagine`" in search


def test_cards_dealt_face_up_pass_once_they_are_declared(own_game):
    open_hands = edited(AUCTION, SIZE, "self.hands, own")
    with pytest.raises(Nonconformance, match="name 'hands' in `face_up`"):
        check_game(own_game(open_hands, "undeclared"))
    declared = edited(
        open_hands, "    forfeit_score", '    face_up = ("hands",)\n    forfeit_score'
    )
    assert "self.hands, self.prize counted as face up" in check_game(own_game(declared))[0]


def test_a_disguise_finds_what_one_card_at_a_time_cannot(own_game):
    disguise = (
        "\n    def disguise(self, seat):\n        self.stock = self.luck.shuffled(self.stock)\n"
    )
    assert not any("leaks" in gap for gap in check_game(own_game(AUCTION + disguise, "sound")))
    leaky = edited(AUCTION, SIZE, "seat or self.stock[-1], own")
    check_game(own_game(leaky, "unnoticed"))
    with pytest.raises(Nonconformance, match=HIDDEN):
        check_game(own_game(leaky + disguise))


def test_new_game_writes_a_game_that_passes_and_is_never_overwritten(laptop):
    assert "cardarena check-game games/mine.py" in laptop.ok("new-game", "games/mine.py")
    said = laptop.ok("check-game", "games/mine.py", "--tables", 5)
    assert said.startswith("mine passes") and "Not checked: leaks, other than" in said
    assert "file exists" in laptop.refused("new-game", "games/mine.py", status=2)


def test_the_command_exits_with_1_and_the_seed_shows_the_fault_again(laptop):
    game = laptop.write(
        "leaky.py",
        edited(KUHN, HISTORY, HISTORY + ', "x": self.history == ["check", "bet"] and self.hands'),
    )
    said = laptop.refused("check-game", game, status=1)
    seed = re.search(r"seed (\d+)", said)[1]
    assert "breaks the rule that" in said
    assert laptop.refused("check-game", game, "--seed", seed, "--tables", 1, status=1) == said


def test_the_command_finds_a_deal_that_follows_a_sets_order(laptop):
    game = laptop.write("sets.py", edited(KUHN, "shuffled(DECK)", "shuffled(list(set(DECK)))"))
    assert "a set's order" in laptop.refused("check-game", game, "--tables", 1, status=1)
