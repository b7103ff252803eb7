"""A bot on JSON lines whose one parameter only seeds its slips, so no value of it is better."""

import json
import os
import sys
from random import Random

SALT = os.environ.get("CARDARENA_PARAM_SALT", "")

for turn in map(json.loads, sys.stdin):
    rng = Random(f"{SALT} {turn['view']}")
    action = rng.choice(turn["legal"]) if rng.random() < 0.2 else turn["legal"][0]
    print(json.dumps({"table": turn["table"], "action": action}), flush=True)
