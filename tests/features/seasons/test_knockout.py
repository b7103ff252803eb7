"""Knockouts, with house bots' play standing in for entries'."""

import pytest
from sqlmodel import select

from cardarena import BadInput
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.organising import people, play, seasons
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.hiding import public_side
from cardarena_services.features.seasons.knockout import bracket_of
from cardarena_services.features.seasons.models import Season
from tests.features.seasons.contest import QUITS, Contest

quickly = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


class Knockout(Contest):
    def begin(self, top=8, budget=200):
        self.organiser = Organiser(self.database, "a test")
        seasons.begin_knockout(self.organiser, "cup", "spring", top, budget)

    def play_ties(self):
        # The pass that decides a round only makes the next one's ties.
        while under_way := self.schedule() or self.schedule():
            for each in under_way:
                self.play(each)

    def reveal(self, number=None):
        return seasons.reveal(self.organiser, "cup", "spring", number).text

    def seen(self):
        """The bracket, and the ids of the knockout's matches, as the public finds them."""
        with public_side(self.database).reading() as session:
            matches = session.exec(select(Match.id).where(Match.purpose == Purpose.KNOCKOUT)).all()
            return bracket_of(session, session.get(Season, self.season_id)).rounds, sorted(matches)


def test_rounds_are_seeded_played_ahead_and_revealed_one_by_one(database, tmp_path):
    contest = Knockout(database, tmp_path, ["steady"] * 3, budget=36)
    with pytest.raises(NotNow, match="has not closed yet"):
        contest.begin()
    record = contest.play_out()
    first, second, third = (row.owner for row in record.rows)
    for owner in (first, second):
        contest.bots[contest.ids[int(owner[1:])]] = QUITS
    with pytest.raises(BadInput, match="2 to 32"):
        contest.begin(top=1)
    contest.begin()
    with pytest.raises(NotNow, match="still being played"):
        contest.reveal()
    contest.play_ties()

    (opening, [last]), matches = contest.seen()
    assert [[each.seed for each in tie.entries] for tie in opening] == [[1], [2, 3]]
    assert not (matches or last.entries or any(tie.winner or tie.tables for tie in opening))

    assert contest.reveal(1) == contest.reveal(1) == "Round 1 of 2 of spring is revealed."
    ((bye, upset), [last]), matches = contest.seen()
    assert (bye.verdict, upset.verdict, upset.winner.owner) == ("bye", "sure", third)
    assert upset.results == [0, 1] and upset.matches == matches != []
    assert [each.owner for each in last.entries] == [first, third] and last.winner is None

    contest.reveal()
    assert contest.seen()[0][1][0].winner.owner == third
    assert contest.result().rows == record.rows
    with pytest.raises(NotNow, match="every round"):
        contest.reveal()


@quickly
@pytest.mark.parametrize("banned", [False, True])
def test_a_dead_heat_goes_to_the_better_seed_unless_it_is_banned(database, tmp_path, banned):
    contest = Knockout(database, tmp_path, ["steady"] * 2, budget=24)
    first, second = (row.owner for row in contest.play_out().rows)
    contest.bots = dict.fromkeys(contest.ids, QUITS)
    contest.begin(budget=20)
    if banned:
        people.ban(contest.organiser, first)
    contest.play_ties()
    contest.reveal()
    [[tie]], _ = contest.seen()
    expected = (second, "walkover", 0) if banned else (first, "budget", 20)
    assert (tie.winner.owner, tie.verdict, tie.tables) == expected


@quickly
def test_a_disqualified_entry_loses_the_ties_that_it_won_out_of_sight(database, tmp_path):
    contest = Knockout(database, tmp_path, ["steady"] * 5, budget=60)
    banned, first, second, _, fourth = (row.owner for row in contest.play_out().rows)
    contest.bots = dict.fromkeys(contest.ids, QUITS)
    people.ban(Organiser(database, "a test"), banned)
    contest.begin(budget=8)
    contest.play_ties()
    play.disqualify(contest.organiser, "cup", f"{first}/bot", "copied")
    contest.play_ties()
    contest.reveal(), contest.reveal()

    ((lost, _), [last]), _ = contest.seen()
    assert [(each.owner, each.sanction) for each in lost.entries] == [
        (first, "disqualified"),
        (fourth, ""),
    ]
    assert (lost.verdict, lost.winner.owner, last.winner.owner) == ("walkover", fourth, second)
    assert [row.sanction for row in contest.result().rows] == ["banned", "disqualified", "", "", ""]
