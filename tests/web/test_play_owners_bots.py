"""A person plays owners' bots, in a whole arena."""

import signal

from playwright.sync_api import expect

from harness.support import wait_until
from tests.web.playing import Person

FAILS_A_PERSON_ON_ITS_SECOND_TURN = """
    def act(turn):
        if not turn.table.startswith("person"):
            return turn.legal[0]
        return "draw" if len(turn.view.hand) == 4 else "nonsense"
"""
# Or on some deals it would win before it leaves.
ONLY_DRAWS_AGAINST_A_PERSON = """
    def act(turn):
        return "draw" if turn.table.startswith("person") else turn.legal[0]
"""


def sit_against(arena, user, name):
    person, bot = Person(arena.url), f"blitz/{user.name}/{name}"
    wait_until(lambda: bot in person.client.get("/play/kadi").text, f"{bot} to be offered")
    assert "only its ladder's game" in person.order("kadi", [bot, bot]).json()["detail"]
    return person.sit("kadi", [bot])


def take_turn(person):
    """Drawing never ends the table, and always passes the turn."""
    person.move("draw")
    return person.wait_for_turn().frames[-1]["events"]


def test_a_hosted_bot_plays_and_its_fault_shows_no_card(arena, user, browse):
    user.write("bot.py", FAILS_A_PERSON_ON_ITS_SECOND_TURN)
    user.ok("submit", "blitz", "bot.py", "--name", "kept")
    try:
        person = sit_against(arena, user, "kept")
        page = browse(arena.url)
        page.goto("/play/kadi")
        page.get_by_label("Bot of opponent 1").select_option(f"blitz/{user.name}/kept")
        expect(page.get_by_label("Name of opponent 1")).to_have_value("kept")
        unnamed = Person(arena.url).sit("kadi", opponents=[{"bot": f"blitz/{user.name}/kept"}])
        assert unnamed.progress["players"][1]["name"] == "kept"
        assert [event["text"] for event in take_turn(person)] == ["Bot 0 draws a card."]
        # A bot is not asked when it can only draw, which depends on the deal.
        while (told := take_turn(person)[0]["text"]) == "Bot 0 draws a card.":
            pass
        assert told == "Bot 0 forfeits (illegal action). The house plays on."
        assert person.play_out()["places"] == [1, 2]
    finally:
        user.ok("retire", "kept")


def test_a_connected_bot_plays_between_its_ladder_matches_and_may_leave(arena, user):
    user.write("bot.py", ONLY_DRAWS_AGAINST_A_PERSON)
    bot = user.start("connect", "blitz", "bot.py", "--name", "live", "--challenges")
    person = sit_against(arena, user, "live")
    for _ in range(2):
        person.move("draw")
        wait_until(lambda: person.post("advance").is_success, "the bot to have a moment")
        person.catch_up()
        assert person.frames[-1]["events"][0]["seat"] == 1

    played = arena.rows("blitz").get((user.name, "live"), {"tables": 0})["tables"]
    wait_until(
        lambda: arena.rows("blitz").get((user.name, "live"), {"tables": 0})["tables"] > played,
        "its ladder matches to go on while the person thinks",
    )

    bot.process.send_signal(signal.SIGINT)
    assert bot.finish() == 0
    person.move("draw")
    # It is missed only once the deal gives it a choice.
    while (answer := person.post("advance")).is_success:
        person.catch_up().move("draw")
    assert "Bot 0 cannot play now" in answer.json()["detail"]
    assert person.post("stand-in").is_success
    assert person.play_out()["places"] == [1, 2]
