"""The conformance suite fails, and names the rule, when a fault is planted."""

import itertools

import pytest

from cardarena.games.kaboom import Kaboom
from cardarena.games.kadi import Kadi
from cardarena.kit.conformance import Nonconformance, check_game
from harness.playthroughs import check_playthroughs, record

HIDDEN_CARDS = "hidden cards stay hidden"
SECRET_ACTION = "an action that logs nothing is secret"


class ViewShowsTheNextCard(Kadi):
    def view(self, state, seat):
        view = super().view(state, seat)
        view.drew_on.extend(self.cards[card].code for card in state.pile[-1:])
        return view


class ViewShowsTheSecret(Kadi):
    def view(self, state, seat):
        view = super().view(state, seat)
        view.drew_on.append(state.secret.hex())
        return view


class EventsShowEveryFace(Kadi):
    def event(self, happening, viewer):
        return super().event(happening, None)


class DealIsLoggedFaceUp(Kadi):
    def deal(self, secret):
        state = super().deal(secret)
        state.log[0].seen_by = -1
        return state


class SceneShowsThePile(Kadi):
    def scene(self, state, seat):
        scene = super().scene(state, seat)
        scene.zones[0].CopyFrom(super().scene(state, None).zones[0])
        return scene


class RefusalShowsThePile(Kadi):
    def refusal(self, state, action):
        return f"no, and the pile is {state.pile}"


class ViewCountsAHalfLaidMove(Kadi):
    def view(self, state, seat):
        view = super().view(state, seat)
        if seat != state.seat:
            view.hand_sizes[state.seat] -= len(state.laying)
        return view


class SceneShowsAPause(Kadi):
    def scene(self, state, seat):
        scene = super().scene(state, seat)
        scene.seats[state.seat].active = not state.laying
        return scene


class SceneShowsWhoHasAnswered(Kaboom):
    def scene(self, state, seat):
        scene = super().scene(state, seat)
        for other, panel in enumerate(scene.seats):
            panel.active = other == state.seat or other in state.unasked
        return scene


class PromptCountsTapsThatTheDisguiseKeeps(Kaboom):
    def scene(self, state, seat):
        scene = super().scene(state, seat)
        scene.prompt += "!" * len(state.claims) if scene.prompt else ""
        return scene

    def disguise(self, state, seat, chance):
        twin = super().disguise(state, seat, chance)
        twin.claims = state.claims.copy()
        return twin


class CopyLooksDifferent(Kadi):
    def deal(self, secret):
        self.original = super().deal(secret)
        return self.original

    def view(self, state, seat):
        view = super().view(state, seat)
        view.turns += state is self.original
        return view


class DisguiseDoesNothing(Kadi):
    def disguise(self, state, seat, chance):
        return state.copy()


class CapIsTooLow(Kadi):
    max_actions = 5


class CardGoesMissing(Kadi):
    def deal(self, secret):
        state = super().deal(secret)
        state.pile.pop()
        return state


class RefusalHasAnEffect(Kadi):
    def refusal(self, state, action):
        state.turns += action < 0
        return "no"


class SampleForgetsTheDirection(Kadi):
    def imagine(self, view, secret):
        state = super().imagine(view, secret)
        state.direction = 1
        return state


class DealIgnoresItsSecret(Kadi):
    deals = itertools.count()

    def deal(self, secret):
        return super().deal(b"%d" % next(self.deals))


class FirstSeatGetsTheBetterHand(Kadi):
    def deal(self, secret):
        state = super().deal(secret)
        state.hands.sort(reverse=True)
        state.log.clear()
        return state


class SceneLacksAMove(Kadi):
    def scene(self, state, seat):
        scene = super().scene(state, seat)
        del scene.moves[:1]
        return scene


class SceneAimsAtNothing(Kadi):
    def scene(self, state, seat):
        scene = super().scene(state, seat)
        for move in scene.moves:
            move.target = "nowhere"
        return scene


class EventHasNoPhrase(Kadi):
    phrases = {kind: text for kind, text in Kadi.phrases.items() if kind != "draw"}  # noqa: RUF012


class ActionNameRepeats(Kadi):
    actions = (*Kadi.actions[:-1], "draw")


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (ViewShowsTheNextCard, f"{HIDDEN_CARDS}: .* its view"),
        (ViewShowsTheSecret, f"{HIDDEN_CARDS}: .* its view"),
        (EventsShowEveryFace, f"{HIDDEN_CARDS}: .* its events"),
        (DealIsLoggedFaceUp, f"{HIDDEN_CARDS}: .* its events"),
        (SceneShowsThePile, f"{HIDDEN_CARDS}: .* its scene"),
        (RefusalShowsThePile, f"{HIDDEN_CARDS}: .* its refusal"),
        (ViewCountsAHalfLaidMove, f"{SECRET_ACTION}: .*'s view"),
        (SceneShowsAPause, f"{SECRET_ACTION}: .*'s scene"),
        (SceneShowsWhoHasAnswered, f"{SECRET_ACTION}: .*'s scene"),
        (PromptCountsTapsThatTheDisguiseKeeps, f"{SECRET_ACTION}: .* the next seat's scene"),
        (CopyLooksDifferent, "a copy is independent and has the same future"),
        (DisguiseDoesNothing, "a disguise moves hidden cards"),
        (CapIsTooLow, "a table ends within its cap"),
        (CardGoesMissing, "the audit is clean: a card is lost"),
        (RefusalHasAnEffect, "an illegal action is refused and changes nothing"),
        (SampleForgetsTheDirection, "a sample looks like its view"),
        (DealIgnoresItsSecret, "the same secret and actions give the same table"),
        (FirstSeatGetsTheBetterHand, "the deal is uniform"),
        (SceneLacksAMove, "scenes are well formed: .* offers"),
        (SceneAimsAtNothing, "scenes are well formed: .* aims at no zone"),
        (EventHasNoPhrase, "every event narrates: a 'draw' event"),
        (ActionNameRepeats, "action names are unique"),
    ],
)
def test_a_planted_fault_is_named(faulty, message):
    with pytest.raises(Nonconformance, match=message):
        check_game(faulty, tables=0 if faulty is FirstSeatGetsTheBetterHand else 1)


def test_a_playthrough_notices_changed_rules_and_an_unrecorded_version():
    class Changed(Kadi):
        def deal(self, secret):
            state = super().deal(secret)
            state.direction = -1
            return state

    class Newer(Kadi):
        newest_rules = 2

    recorded = {"1": record(Kadi)[:2]}
    with pytest.raises(Nonconformance, match=r"has changed in its .*fingerprint"):
        check_playthroughs(Changed, recorded)
    with pytest.raises(Nonconformance, match="version 2 has no recorded playthrough"):
        check_playthroughs(Newer, recorded)
