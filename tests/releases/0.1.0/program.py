"""Uses every Python name that the docs, starters and examples use, as they use it."""

import tempfile
from pathlib import Path
from random import Random
from typing import ClassVar

import cardarena
from cardarena import BadInput, CardarenaError, Game, IllegalAction, State, Turn, game_names, load
from cardarena.games import drawing, features, packing, standard_art, standard_deck, svg
from cardarena.games import game as game_module
from cardarena.games import state as state_module
from cardarena.games.chance import Chance
from cardarena.games.conformance import Nonconformance, check_game
from cardarena.games.gostop import GostopView, score
from cardarena.games.kaboom import KaboomView
from cardarena.games.kadi import KadiView
from cardarena.games.oogaah import OogaahView
from cardarena.games.options import Option
from cardarena.games.richman import RichManView
from cardarena.games.shenzhen import Shenzhen, ShenzhenView, parse_deal, read_deal
from cardarena.games.state import Happening
from cardarena.games.tutorial import Lesson, Tutorial
from cardarena.house import house_bot, house_search
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.search import Search, Standing, lead
from cardarena.house.shenzhen import hint, solve
from cardarena.match.replay import Replay
from cardarena.rl import action_mask, encode
from cardarena.rl.envs import SoloEnv, TableEnv
from cardarena.v1.scene_pb2 import LAYOUT_FAN, Move, Scene, SeatPanel

HERE = Path(__file__).parent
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
    deal = HERE / "deal.txt"
    assert parse_deal(deal.read_text()) == read_deal(str(deal))
    state = Shenzhen().start(read_deal(deal))
    assert solve(state).moves and state.game.action_ids[hint(state)] in state.legal()


def replays():
    for path in sorted((HERE / "replays").iterdir()):
        assert Replay.load(path).game.name in VIEWS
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
    assert Tutorial(1, 2, (Lesson("Keep it.", "keep", "fold"),), "Done.").script == ["keep", "fold"]


if __name__ == "__main__":
    writing_a_bot()
    house_bots_and_search()
    reinforcement_learning()
    the_games_own_functions()
    replays()
    adding_a_game()
