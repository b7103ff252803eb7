"""Uses every Python name that the docs, starters and examples use, as they use it."""

import tempfile
from pathlib import Path
from random import Random
from typing import ClassVar

import numpy as np

import cardarena
from cardarena import (
    Abandon,
    Amount,
    BadInput,
    CardarenaError,
    Ending,
    Game,
    IllegalAction,
    Interrupted,
    Rules,
    State,
    Turn,
    game_names,
    load,
    run_duel,
    run_match,
    run_tournament,
)
from cardarena.games.gostop import GostopView, score
from cardarena.games.holdem import (
    Holdem,
    HoldemState,
    HoldemView,
    Range,
    equity,
    evaluate,
    replay_phh,
)
from cardarena.games.holdem.variant import Variant, VariantState
from cardarena.games.kaboom import KaboomView
from cardarena.games.kadi import KadiView
from cardarena.games.oogaah import OogaahView
from cardarena.games.richman import RichManView
from cardarena.games.shenzhen import Shenzhen, ShenzhenView, parse_deal, read_deal
from cardarena.games.shenzhen.house import hint, solve
from cardarena.house import house_bot, house_search
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.search import Search, Standing, lead
from cardarena.kit import drawing, features, packing, standard_art, standard_deck, svg
from cardarena.kit import game as game_module
from cardarena.kit import state as state_module
from cardarena.kit.chance import Chance
from cardarena.kit.conformance import Nonconformance, check_game
from cardarena.kit.network import Network
from cardarena.kit.notation import Notation, Record
from cardarena.kit.options import Option
from cardarena.kit.parts import Parts
from cardarena.kit.reckoning import Reckoning, Statistic
from cardarena.kit.state import EVERYONE, NOBODY, Happening
from cardarena.kit.tutorial import Lesson, Tutorial
from cardarena.kit.views import pack_view
from cardarena.llm import Model
from cardarena.match.replay import Replay
from cardarena.rl import action_mask, choices, encode
from cardarena.rl.envs import SeatEnv, SoloEnv, TableEnv
from cardarena.rl.vector import Policy, Step, VectorEnv
from cardarena.v1.scene_pb2 import LAYOUT_FAN, Move, Scene, SeatPanel

RELEASE = Path(__file__).parents[1] / "releases" / "0.2.0"
VIEWS = {
    "kadi": (KadiView, 285, 62),
    "kaboom": (KaboomView, 1245, 54),
    "gostop": (GostopView, 629, 159),
    "richman": (RichManView, 304, 157),
    "oogaah": (OogaahView, 291, 120),
    "shenzhen": (ShenzhenView, 1569, 559),
}


def raises(kind, call, *arguments):
    try:
        call(*arguments)
    except kind:
        return True
    return False


def writing_a_bot():
    assert set(VIEWS) <= set(game_names())
    assert raises(BadInput, load, "no-such-game") and issubclass(BadInput, CardarenaError)
    for name, (view_type, length, actions) in VIEWS.items():
        game = cardarena.load(name)
        state = game.new(1)
        turn: Turn[view_type] = Turn.at(state, Random(1))
        assert isinstance(turn.game, Game) and isinstance(turn.view, view_type)
        ending: Ending[view_type] = Ending(game, "table", 0, 1, turn.view, [], state.scores())
        assert (ending.round, ending.seat, ending.events, ending.table) == (1, 0, [], turn.table)
        assert (turn.seat, list(turn.events)) == (state.seat, []) and turn.table
        assert turn.time_left > 0 and turn.rng.choice(turn.legal) in game.action_ids
        assert game.title and game.summary and game.cards[0].code
        assert turn.game.sample(turn.view, 2).view(turn.seat) == turn.view
        assert raises(IllegalAction, state.apply, actions)
        # A trained network depends on both lengths.
        assert encode(turn.view).shape == (length,)
        assert action_mask(turn.game, turn.legal).shape == (actions,)
        for bot in ("random", "beginner", "steady"):
            assert house_bot(name, bot).act(turn) in turn.legal


def house_bots_and_search():
    def policy(state, rng):
        return rng.choice(state.legal())

    turn = Turn.at(load("richman").new(1), Random(1))
    theirs = house_search("richman")
    parts = ("policy", "playouts", "rivals", "candidates", "plausible", "value", "caution")
    searches = (
        Search(policy, playouts=10),
        Search(**{part: getattr(theirs, part) for part in parts} | {"playouts": 10}),
        Search(policy, 10, rivals=policy, candidates=lambda state: state.legal(), value=lead),
        Search(policy, 10, plausible=lambda state: True, value=Standing(3, 1), caution=0.5),
    )
    bots = (*searches, searches[0].as_house_bot(version=1), RANDOM, HouseBot(RANDOM.act, "Any."))
    assert all(bot.act(turn) in turn.legal for bot in bots)
    turn = Turn.at(load("oogaah").new(1), Random(1))
    assert house_bot("oogaah", "tempo=2+combo=1").explain(turn).action in turn.legal


def reinforcement_learning():
    env = TableEnv("kadi", seats=3, announce=True, render_mode="ansi")
    env.reset(seed=7)
    assert env.render() and env.game.actions and env.table.legal()
    assert set(env.observe(env.agent_selection)) == {"observation", "action_mask"}
    for agent in env.agent_iter():
        seen, _, over, _, info = env.last()
        env.step(None if over else env.action_space(agent).sample(seen["action_mask"]))
    assert {"place", "score"} <= set(info)

    env = SoloEnv("shenzhen")
    seen, _ = env.reset(seed=7)
    assert list(env.action_masks()) == list(seen["action_mask"])
    assert len(env.step(env.action_space.sample(seen["action_mask"]))) == 5


def the_games_own_functions():
    assert score(["01B", "03B", "12B"]) == 3
    assert score(["01B", "03B", "12B"], rules="standard") == 2
    deal = RELEASE / "deal.txt"
    assert parse_deal(deal.read_text()) == read_deal(str(deal))
    state = Shenzhen().start(read_deal(deal))
    assert solve(state).moves and state.game.action_ids[hint(state)] in state.legal()


def training():
    network = Network([np.zeros((285, 63), np.float32)], [np.zeros(63, np.float32)])
    with VectorEnv("kadi", tables=4, seed=1, opponents=Policy(network.best)) as env:
        step = env.reset()
        assert isinstance(env.step(network.best(step.observations, step.masks)), Step)
    seen, _ = SeatEnv("kadi").reset(seed=1)
    assert seen.shape == (285,)
    turn = Turn.at(load("holdem").new(1), Random(1))
    assert {"fold", "call"} <= set(choices(turn.game, turn.legal).values())


def the_workbench():
    bots, terms = ["house:random", "house:steady"], {"seed": 1, "jobs": 1}
    assert run_match("kadi", bots, tables=2, **terms).tables == 2
    assert run_duel("kadi", *bots, max_tables=2, **terms).verdict == "undecided"
    assert run_tournament("kadi", bots, tables=3, **terms).head_to_head
    assert issubclass(Interrupted, KeyboardInterrupt) and issubclass(Abandon, CardarenaError)
    assert "Kadi" in Turn.at(load("kadi").new(1), Random(1)).describe() and callable(Model.choose)


def holdem():
    assert equity("AhKh", "Qh Jh 2c 3d", ["2s2d"]) == 10 / 44
    assert len(Range("QQ+")) == 18 and evaluate("AsKs Qs Js Ts").category == "straight flush"
    state = Holdem(2).new(1)
    assert isinstance(state, HoldemState) and isinstance(state.view(0), HoldemView)
    assert state.amounts() and state.events(0) and state.scene(0) and len(state.places()) == 2
    assert isinstance(Variant().new(1), VariantState)
    assert callable(Holdem.new_hand) and raises(BadInput, replay_phh, "variant = 'FT'")


def replays():
    for path in sorted((RELEASE / "replays").iterdir()):
        replay = Replay.load(path)
        assert replay.game.name in game_names() and list(replay.positions())
    with tempfile.NamedTemporaryFile() as empty:
        assert raises(BadInput, Replay.load, Path(empty.name))


class HighCardState(State):
    """Each seat holds one card, and keeps it or folds."""

    def __init__(self, game, secret, hands):
        super().__init__(game, secret)
        self.hands, self.kept = hands, []

    def find_legal(self):
        return [0, 1]

    def play(self, action):
        self.log.append(Happening("chose", self.seat, [self.hands[self.seat]], seen_by=0))
        self.kept = [*self.kept, bool(action)]
        self.seat, self.over = len(self.kept) % 2, len(self.kept) == 2

    def scores(self):
        return [card * kept for card, kept in zip(self.hands, [*self.kept, 0, 0], strict=False)]

    def copy(self):
        twin = HighCardState(self.game, self.secret, self.hands)
        twin.kept = self.kept
        self.share_progress_with(twin)
        return twin

    def default_action(self):
        return 0


class HighCard(Game):
    name, title, summary = "highcard", "High card", "Keep your card or fold."
    seat_range, ladder_seats, max_actions = range(2, 3), 2, 2
    declared_options = (Option("quiet", "Changes nothing."),)
    low_score_wins = tests_memory = False
    actions, cards = ("fold", "keep"), standard_deck.CARDS
    phrases: ClassVar = {"chose": "{seat} chose, holding {cards}."}
    view_type = KadiView

    def configure(self):
        self.form = packing.Form(KadiView, hand=standard_deck.CODES)

    def deal(self, secret):
        deck = list(range(52))
        Chance(secret, "deck", 0).shuffle(deck)
        return HighCardState(self, secret, deck[:2])

    def packed_view(self, state, seat):
        sheet = self.form.blank()
        sheet.number("seat", seat)
        sheet.words("hand", [state.hands[seat]])
        sheet.numbers("announced", state.kept)
        return sheet.packed()

    def imagine(self, view, secret):
        mine = standard_deck.CARD_OF[view.hand[0]]
        state = HighCardState(self, secret, [mine, mine])
        state.seat, state.kept = view.seat, list(view.announced)
        return self.disguise(state, view.seat, Chance(secret, "sample"))

    def scene(self, state, seat):
        zones = [
            drawing.zone(f"hand-{at}", "Hand", LAYOUT_FAN, [self._face(card, at, seat)], seat=at)
            for at, card in enumerate(state.hands)
        ]
        scene = Scene(seats=[SeatPanel()] * 2, zones=zones, facts=drawing.facts({"Round": 1}))
        if seat == state.seat and not state.over:
            scene.prompt = "Keep or fold?"
            scene.moves.extend([Move(action="fold", label="Fold"), drawing.move("keep", "Keep")])
        return scene

    def audit(self, state):
        return ["a card is in both hands"] * (state.hands[0] == state.hands[1])

    def disguise(self, state, seat, chance):
        twin = state.copy()
        twin.hands = state.hands.copy()
        twin.hands[1 - seat] = (state.hands[seat] + 1 + chance.below(51)) % 52
        return twin

    def refusal(self, state, action):
        return super().refusal(state, action)

    def _face(self, card, holder, viewer):
        return self.cards[card].code if viewer in (None, holder) else game_module.HIDDEN


class Guess(Rules):
    """Name a number. The higher wins."""

    def deal(self):
        self.named = []

    def legal(self):
        return [Amount("name", 1, 9)]


def adding_a_game():
    class Leaky(HighCard):
        def _face(self, card, holder, viewer):
            return self.cards[card].code

    assert (game_module.Game, state_module.State) == (Game, State)
    check_game(HighCard, tables=2)
    assert raises(Nonconformance, check_game, Leaky)
    assert HighCard().action_playing(["keep"]) == 1
    numbers = features.Features()
    numbers.choice("keep", features.numbered(HighCard.actions))
    assert (numbers.size, numbers.values) == (2, {1: 1.0})
    assert standard_art.face(HighCard.cards[0], False).startswith("<")
    assert "A" in svg.blank(False) + svg.at(
        50, 70, svg.disc(0, 0, 9, svg.RED), svg.text("A", 0, 0, 9)
    )
    shapes = (svg.shape("M0 0", svg.RED), svg.line("M0 0"), svg.box(0, 0, 9, 9, svg.RED))
    drawn = svg.window(0, 0, 9, 9, svg.mirrored(*shapes), svg.two_way(svg.star(svg.RED)))
    assert "<path" in svg.rosette(drawn, 5) + svg.corner_index("A", svg.RED, False)
    assert isinstance(
        standard_deck.with_abilities({"A 2 3 4 5 6 7 8 9 10 J Q K X": "Wins."})[0], game_module.Card
    )
    assert isinstance(packing.Form(KadiView).blank(), packing.Sheet)
    assert drawing.amount_ranges(load("holdem").new(1))
    assert Happening("dealt", NOBODY, seen_by=EVERYONE).seen_by == EVERYONE
    assert pack_view({"hand": ["AS"]}) == b'{"hand":["AS"]}'
    assert Parts("mine").rules_page == "rules.md" and Guess.legal(None)[0].most == 9
    assert Reckoning([0.5, -0.5]).counts == () and Statistic("Play", "Folds", 5, "%").margin is None
    record = Record(HighCard(), bytes(16), [1, 1], ["a", "b"])
    notation = Notation("mine", (".mine",), lambda text: [lambda: record], lambda records: iter(()))
    assert notation.read("")[0]() is record
    assert Tutorial(1, 2, (Lesson("Keep it.", "keep", "fold"),), "Done.").script == ["keep", "fold"]


if __name__ == "__main__":
    writing_a_bot()
    house_bots_and_search()
    reinforcement_learning()
    the_games_own_functions()
    training()
    the_workbench()
    holdem()
    replays()
    adding_a_game()
