"""Notes on moves, and abandoning a table."""

import pytest

import cardarena
from cardarena.house import house_bot
from cardarena.match.batches import reply_of
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.remarks import CHARACTERS_A_LEG, CHARACTERS_A_TABLE, LONGEST_NOTE
from cardarena.match.replay import Replay
from cardarena.terminal.replay import ReplayPages
from cardarena.v1.play_pb2 import FAULT_KIND_CRASH


class Remarking(HousePlayer):
    """`steady` as a bot from outside, with `remark` done to each answer."""

    def __init__(self, game, remark):
        super().__init__(house_bot(game.name, "steady"))
        self.house, self._remark = False, remark

    def receive(self):
        packed = super().receive().packed()
        for answer in packed.answers:
            self._remark(answer)
        return reply_of(packed)


def played(name, remark, tables=2, trusted=False):
    game = cardarena.load(name)
    rivals = [HousePlayer(house_bot(name, "steady")) for _ in range(max(1, game.seats - 1))]
    (leg,) = plan_match(game, 1 + len(rivals), tables, bytes(16), rotate=False)
    terms = MatchTerms("m", game, None, bytes(16), trusted)
    outcome = play_leg(terms, leg, [Remarking(game, remark), *rivals])
    return outcome, [Replay.of(game, table, "abcdef") for table in outcome.tables]


@pytest.mark.parametrize("name", ["kaboom", "shenzhen"])
def test_a_note_stays_with_its_move_as_plain_text(name):
    def remark(answer):
        answer.note = f"I chose\n\x1b[2J{answer.action}"

    for kept in played(name, remark)[1]:
        replay = Replay.from_json(kept.to_json())
        own = replay.players.index("a")
        assert [(note.position, note.at_action, note.text) for note in replay.notes] == [
            (position, step, f"I chose \ufffd[2J{replay.game.actions[action]}")
            for position, step, _, action in replay.decisions()
            if position == own
        ]


@pytest.mark.parametrize("name", ["holdem", "shenzhen"])
def test_a_replay_shows_a_note_beside_its_move_and_not_in_another_seats_view(name):
    replay = played(name, lambda answer: setattr(answer, "note", f"So {answer.action}"))[1][0]
    own = replay.players.index("a")
    mine, theirs = ReplayPages(replay, own), ReplayPages(replay, 1 - own)
    for note in replay.notes[:8]:
        action = replay.game.actions[replay.boards[mine.board][note.at_action]]
        said = [f"a [{own}] notes: “So {action}”"]
        assert mine.page(note.at_action + 1)[2:3] == mine.log()[note.at_action + 1][:1] == said
    assert replay.notes and "notes:" not in str(theirs.log())
    assert replay.game.solo or "notes:" in str(ReplayPages(replay, None).log())


def test_a_note_on_a_move_that_was_refused_is_not_put_on_the_stand_ins():
    def remark(answer):
        answer.note, answer.action = "mine", answer.action if answer.number < 3 else "cheat"

    assert [len(replay.notes) for replay in played("richman", remark)[1]] == [2, 2]


def test_notes_are_short_and_on_an_arena_a_bot_has_an_allowance():
    def sizes(trusted):
        _, replays = played("richman", lambda a: setattr(a, "note", "x" * 9000), 6, trusted)
        assert {len(note.text) for replay in replays for note in replay.notes} == {LONGEST_NOTE}
        return [LONGEST_NOTE * len(replay.notes) for replay in replays]

    assert 0.9 * CHARACTERS_A_LEG < sum(sizes(False)) <= CHARACTERS_A_LEG < sum(sizes(True))
    assert max(sizes(True)) <= CHARACTERS_A_TABLE


def test_abandoning_voids_a_table_on_ones_own_machine_and_is_a_forfeit_on_an_arena():
    def remark(answer):
        if answer.table == 1 and answer.number == 5:
            answer.error, answer.abandon = "the model is down", True

    here, _ = played("richman", remark, trusted=True)
    assert [table.plan.table for table in here.tables] == [0]
    assert [(v.abandoned, v.last_entrant, v.reason) for v in here.voids] == [
        (True, 0, "the model is down")
    ]

    there, _ = played("richman", remark)
    (table,) = (table for table in there.tables if table.plan.table == 1)
    (forfeit,) = table.forfeits
    assert (forfeit.fault.kind, table.places[forfeit.position]) == (FAULT_KIND_CRASH, 4)
    assert not there.voids
