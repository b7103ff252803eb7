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
        'else ["fold"] * ("fold" in self.history)',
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


TRICKS = """
from cardarena import Rules

DECK = [rank + suit for rank in "23456789" for suit in "SH"]


class Tricks(Rules):
    actions = ("0", "1", "2", "3")

    def deal(self):
        self.stock = self.luck.shuffled(DECK)
        self.hands = [[self.stock.pop() for _ in range(4)] for _ in range(2)]
        self.played, self.kept = [], []
        DEALT

    def legal(self):
        return self.actions[: len(self.hands[self.seat])]

    def apply(self, action):
        hand, rivals = self.hands[self.seat], self.hands[1 - self.seat]
        self.played.append(hand.pop(int(action)))
        PLAYED
        self.seat = 1 - self.seat

    def view(self, seat):
        return {"hand": self.hands[seat], "played": self.played, "more": SEEN}

    def scores(self):
        return [sum(map(DECK.index, self.played[seat::2])) for seat in range(2)]
"""
UNSEEN = "sorted(self.stock + self.hands[1 - seat])"
UNDO = "self.kept.append([list(each) for each in self.hands])"
DISGUISE = """
    def disguise(self, seat):
        size = len(self.hands[1 - seat])
        unseen = self.luck.shuffled(self.stock + self.hands[1 - seat])
        self.hands[1 - seat], self.stock = unseen[:size], unseen[size:]
"""
SCENE = """
    def scene(self, seat):
        from cardarena.v1.scene_pb2 import Scene

        scene = Scene(seats=[{}, {}], texts=[{"label": "Notes", "value": str(self.kept)}])
        if seat == self.seat and self.legal():
            scene.prompt = "Play."
            for action in self.legal():
                scene.moves.add(action=action, label=action)
        return scene
"""
FULL_CONTRACT = """
from cardarena import Game, State
from cardarena.kit.chance import Chance
from cardarena.kit.standard_deck import CARDS
from cardarena.kit.state import Happening
from cardarena.kit.views import pack_view


class Table(State):
    def find_legal(self):
        return [0]

    def play(self, action):
        self.hands[self.seat].pop()
        self.log.append(Happening("kept", self.seat, list(self.hands[self.seat])))
        self.seat, self.over = 1 - self.seat, not any(self.hands)

    def scores(self):
        return [0, 0]


class Full(Game):
    name = title = summary = "kuhn"
    seat_range, ladder_seats, actions, cards = range(2, 3), 2, ("play",), CARDS
    phrases = {"kept": "{seat} keeps {cards}."}

    def deal(self, secret):
        state, deck = Table(self, secret), list(range(52))
        Chance(secret, "deck").shuffle(deck)
        state.hands = [deck[:4], deck[4:8]]
        return state

    def packed_view(self, state, seat):
        return pack_view({"hand": state.hands[seat]})
"""


def tricks(dealt="pass", played="pass", seen="self.kept", more=""):
    return TRICKS.replace("DEALT", dealt).replace("PLAYED", played).replace("SEEN", seen) + more


COPIED = {
    "to undo a move": tricks(played=UNDO),
    "once, late": tricks(played="self.kept += rivals * (len(self.played) == 3)"),
    "for the rival alone": tricks(
        "self.kept = [*map(list, self.hands)]", seen="self.kept[1 - seat]"
    ),
    "as text at the deal": tricks("self.kept = ' '.join(self.hands[0])"),
    "as text later": tricks(played="self.kept = f'it holds {hand}'"),
    "as numbers": tricks(played="self.kept = [DECK.index(card) for card in hand]"),
    "as suits": tricks(played="self.kept = [card[1] for card in hand]"),
    "as nested keys": tricks(played="self.kept = [{'a': {'b': dict.fromkeys(hand, 1)}}]"),
    "into the log": tricks(played="self.tell(f'It keeps {hand}.')"),
    "into the log at the deal": tricks("self.tell(f'Dealt {self.hands}.')"),
    "into a scene": tricks(played=UNDO, seen="0", more=SCENE),
    "the stock": tricks(played="self.kept = ' '.join(self.stock)"),
    "beside the unseen cards": tricks(played=UNDO, seen=f"[self.kept, {UNSEEN}]"),
    "beside a list of the deck": tricks("self.deck = DECK", seen="self.hands[1 - seat][:1]"),
    "past a disguise": tricks(played=UNDO, more=DISGUISE),
    "one card past a disguise": tricks(played="self.kept = hand[:1]", more=DISGUISE),
    "under the full contract": FULL_CONTRACT,
    "a hand of one card": edited(KUHN, APPLY, APPLY + "        self.tell(self.hands[0])\n"),
}


@pytest.mark.parametrize("game", COPIED.values(), ids=COPIED)
def test_a_hand_is_followed_wherever_it_is_copied(own_game, game):
    with pytest.raises(Nonconformance, match=rf"{HIDDEN}: .*self\.(hands|stock|kept)"):
        check_game(own_game(game), tables=10)


SOUND = {
    "a copy that no view shows": tricks(played=UNDO, seen="0"),
    "a copy of one's own hand": tricks(played=UNDO, seen="[each[seat] for each in self.kept]"),
    "the unseen cards": tricks(seen=UNSEEN),
    "a trump under the stock": tricks("self.trump = self.stock[0]", seen="self.trump"),
    "played cards in the log": tricks(played="self.tell(self.played[-1])"),
    "a showdown": tricks(played="self.kept = rivals if not any(self.hands) else []"),
    "hands that change places": tricks(
        "self.kept = [[], []]",
        "self.kept[self.seat] += hand; self.hands.reverse()",
        "self.kept[seat]",
    ),
    "cards declared as shown": tricks(played="self.kept += hand", more="    face_up = ('kept',)"),
    "a disguise": tricks(played=UNDO, seen="0", more=DISGUISE),
}


@pytest.mark.parametrize("game", SOUND.values(), ids=SOUND)
def test_an_honest_copy_passes_with_no_doubt(own_game, game):
    assert not any("did learn" in gap for gap in check_game(own_game(game), tables=20))


@pytest.mark.parametrize(
    ("game", "where"),
    [
        (tricks(played="self.kept += rivals[:1]"), "self.hands"),
        (
            tricks(played="self.tell(f'A nine? {any(c[0] == str(9) for c in rivals)}')"),
            "self.hands",
        ),
        (tricks("self.kept = self.stock[0][1]"), "self.stock"),
    ],
    ids=["a card is shown", "a question is answered", "the trump's suit"],
)
def test_what_the_rules_may_have_shown_passes_but_is_not_called_checked(own_game, game, where):
    assert f"did learn of single cards in {where}" in check_game(own_game(game), tables=20)[1]


def test_cards_that_cannot_be_followed_are_not_called_checked(own_game):
    game = edited(
        tricks(), "self.luck.shuffled(DECK)", "[DECK[n] for n in self.luck.shuffled(range(16))]"
    )
    assert "no dealt card could be followed" in check_game(own_game(game))[0]


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ('"items": []', "items"),
        ('"my hand": []', "my hand"),
        ('"class": 1', "class"),
        ('"_game": 1', "_game"),
        ("0: 1", "0"),
        ('"bag": [{"values": 1}]', "values"),
        ('**({"get": 1} if self.history == ["check", "bet"] else {})', "get"),
    ],
)
def test_a_key_that_is_no_attribute_is_refused(own_game, fields, key):
    with pytest.raises(Nonconformance, match=f"as an attribute: .*rename the key {key!r}"):
        check_game(own_game(edited(KUHN, HISTORY, f"{HISTORY}, {fields}")), tables=10)


def test_an_inner_dict_may_be_keyed_by_cards_seats_or_actions(own_game):
    check_game(own_game(edited(KUHN, HISTORY, HISTORY + ', "by": {"10H": 1, 0: 1, "pass": 1}')))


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
