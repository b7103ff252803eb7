"""Small bots that speak other contests' protocols, and print what they are sent."""

import json
import sys

SKELETON = """
import socket, sys

ANSWERS = ""

if __name__ == "__main__":
    link = socket.create_connection(("127.0.0.1", int(sys.argv[-1]))).makefile("rw")
    answers, bankroll, hands = ANSWERS.split(), 0, 0
    while (line := link.readline().strip()) != "Q":
        clock, *clauses = line.split()
        assert float(clock.removeprefix("T")) > 0
        if ANSWERS:
            print(*clauses)
        if clauses[-1][0] == "D":
            bankroll, hands = bankroll + int(clauses[-1][1:]), hands + 1
            answer = "K"
        else:
            owes = clauses[-1][0] in "HR"
            answer = answers.pop(0) if answers else "C" if owes else "K"
        print(answer, file=link, flush=True)
        if clauses[-1][0] == "D":
            print(f"{hands} hands, {bankroll} chips")
"""

ACPC = """
import os, socket, sys

link = socket.create_connection((sys.argv[1], int(sys.argv[2])))
link.sendall(b"VERSION:2.0.0\\r\\n")
answers = os.environ["CARDARENA_PARAM_ANSWERS"].split()
for line in link.makefile("rb"):
    assert line.endswith(b"\\r\\n")
    print(state := line.decode().strip())
    if (answer := answers.pop(0)) != "-":
        link.sendall(f"# thinking\\r\\n{state}:{answer}\\r\\n".encode())
"""


def skeleton(code=SKELETON, run=("python3", "player.py")):
    return {"player.py": code, "commands.json": json.dumps({"build": [], "run": run})}


def acpc_player():
    command = json.dumps([sys.executable, "player.py"])
    return {"player.py": ACPC, "bot.toml": f'protocol = "acpc"\ncommand = {command}\n'}
