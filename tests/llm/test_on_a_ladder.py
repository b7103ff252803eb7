"""A connected model, and a hosted bot's notes, on a running arena."""

from harness.support import ALWAYS_ASKS
from tests.arena.history import finished_parts
from tests.llm.stand_in import KEY, TOKENS_IN, stand_in

NOTING_BOT = """
    def act(turn):
        turn.note = "a hosted thought"
        return turn.legal[0]
"""


def history(arena, user, bot, *, signed):
    headers = {"Authorization": f"Bearer {user.token}"} if signed else {}
    route = f"/api/v1/ladders/{ALWAYS_ASKS}/history.jsonl?bot={user.name}/{bot}"
    return arena.http.get(route, headers=headers).raise_for_status().text


def test_a_models_reasoning_is_its_owners_and_an_outage_escapes_no_loss(arena, user):
    command = "connect", ALWAYS_ASKS, "llm:tiny@retries=0", "--name", "model"
    with stand_in() as server:
        played = user.run(*command, "--tables", 3, **server.variables)
        replies = len(server.requests)
        server.reply = lambda prompt: 503
        down = user.run(*command, **server.variables)

    assert played.returncode == 0 and "ask the operator for a slower ladder" in played.stderr
    assert f"used {replies * TOKENS_IN:,} tokens in" in played.stdout
    own = history(arena, user, "model", signed=True)
    assert "The first will do." in own and KEY not in own + down.stdout + down.stderr
    assert "The first will do." not in history(arena, user, "model", signed=False)

    assert down.returncode == 1 and "answered 503" in down.stderr
    (_, sound), *_, (match, failing) = finished_parts(arena, user.name)
    assert sound.forfeits == 0 and match.ranking_id is not None
    assert failing.forfeits == match.tables > 0 and failing.wins == 0


def test_a_hosted_bots_notes_reach_its_owner(arena, user):
    user.upload(arena, ALWAYS_ASKS, "noting", NOTING_BOT)
    assert "a hosted thought" in history(arena, user, "noting", signed=True)
    assert "a hosted thought" not in history(arena, user, "noting", signed=False)
