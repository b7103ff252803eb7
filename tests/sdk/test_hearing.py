"""Each form of bot hears how rounds and tables end."""

import pytest

from tests.sdk.playing import ACT, play_script, write

LISTENERS = {
    "function": """
        def act(turn): return turn.legal[0]
        def round_ended(ending): print(ending.round, ending.view.last_hand.hand_number)
        def table_ended(ending): print(ending.table, ending.scores[ending.seat])
    """,
    "class": """
        class Bot:
            hands = 0
            def act(self, turn): return turn.legal[0]
            async def round_ended(self, ending):
                self.hands += 1
                print(self.hands, ending.events[0].amount)
            def table_ended(self, ending): print(ending.table, ending.scores[ending.seat])
    """,
    "lines": """
        import json, sys
        for line in sys.stdin:
            turn = json.loads(line)
            for ending in turn["endings"]:
                print(ending["round"], ending["events"][0]["amount"])
                if ending["last"]:
                    print(turn["table"], ending["view"]["scores"][turn["seat"]])
            print(json.dumps({"table": turn["table"], "action": turn["legal"][0]}))
    """,
}


@pytest.mark.parametrize("form", LISTENERS)
def test_a_bot_hears_the_hands_that_gave_it_no_turn_and_the_last(tmp_path, form):
    manifest = "command = 'python bot.py'\nendings = true" * (form == "lines")
    write(tmp_path, {"bot.py": LISTENERS[form], "bot.toml": manifest})
    outcome, printed = play_script(tmp_path, "", hands=5)
    assert not outcome.tables[0].forfeits
    assert printed == ["1 1", "2 2", "3 3", "4 4", "5 5", "m/0 1"]


@pytest.mark.parametrize("hook", ["round_ended", "table_ended"])
def test_an_exception_in_a_hook_forfeits_the_table(tmp_path, hook):
    write(tmp_path, {"bot.py": f"def {hook}(ending): 1 / 0{ACT}"})
    outcome, _ = play_script(tmp_path, "", hands=3)
    (forfeit,) = outcome.tables[0].forfeits
    assert forfeit.fault.reason == "ZeroDivisionError: division by zero (bot.py, line 1)"
