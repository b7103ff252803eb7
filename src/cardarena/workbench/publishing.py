"""A kept run's `result.json`, and its report as one page that needs no server."""

import gzip
import json
import sys
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from cardarena.files import write_text
from cardarena.kit.art import STYLES, card_svg
from cardarena.kit.game import HIDDEN
from cardarena.match.replay import Note, Replay
from cardarena.ranking.scale import unit_name
from cardarena.sdk.process.transcripts import lines_in
from cardarena.text import one_line
from cardarena.viewer.charts import scale_over
from cardarena.viewer.frames import ReplayFrames
from cardarena.viewer.templating import FOLDER, templates_with
from cardarena.workbench.keeping import PAGE, RESULT, TRANSCRIPTS, RunFolder, lasting_name
from cardarena.workbench.setup import Setup
from cardarena.workbench.showing import Report, as_html

_STEPS_SHOWN, _MORE_STEPS_A_REQUEST, _MOST_STEPS = 2000, 20, 100_000
"""Drawing a step takes far longer than a program takes to play it, but not than a model."""
_NOT_IN_A_SHORT_NAME = ("base_url", "price_in", "price_out", "max_tables", "seconds_a_turn")

Said = dict[tuple[str, int, int], list[str]]
"""At one table, by bot, seat and move."""


def publish(folder: RunFolder, setup: Setup, report: Report) -> None:
    said: dict[str, Said] = defaultdict(lambda: defaultdict(list))
    versions, errors, requests = defaultdict(set), defaultdict[str, Counter[str]](Counter), 0
    for line in lines_in(folder.path / TRANSCRIPTS):
        if "error" in line:
            errors[line["bot"]][line["error"]] += 1
        else:
            versions[line["bot"]].add(line["model_version"])
            failure = line["failure"] and f"({line['failure'].replace('_', ' ')})"
            parts = filter(None, (line["reasoning"], line["reply"], failure))
            said[line["replay"]][line["bot"], line["seat"], line["move"]] += parts
            requests += 1
    for bot in folder.made["bots"]:
        bot |= {"model_versions": sorted(versions[bot["bot"]])} if bot["bot"] in versions else {}
    result = report.to_json() | {"made_with": folder.made | {"tables": folder.stages[-1].tables}}
    write_text(folder.path / RESULT, json.dumps(result, indent=2) + "\n")

    long = [lasting_name(bot) for bot in setup.bots]
    short = [lasting_name(bot, _NOT_IN_A_SHORT_NAME) for bot in setup.bots]
    names = dict(zip(long, short if len(set(short)) == len(set(long)) else long, strict=True))
    by_label = {bot.label: names[lasting_name(bot)] for bot in setup.bots}
    steps = min(_STEPS_SHOWN + _MORE_STEPS_A_REQUEST * requests, _MOST_STEPS)
    game, templates = setup.planner.game, templates_with()
    templates.filters.update(base64=lambda data: b64encode(data).decode(), packed=_packed)
    cards = {card.code: asdict(card) for card in game.cards}
    page = templates.get_template("report.html").render(
        result=result,
        game=game,
        blocks=[as_html(block, by_label) for block in report.blocks()],
        names=by_label | names,
        errors=errors,
        tables=list(_tables(folder, said, names, steps)),
        facts={"name": game.name, "cards": list(cards.values()), "card_styles": STYLES},
        pictures={s: {c: card_svg(type(game), c, s) for c in (*cards, HIDDEN)} for s in STYLES},
        static=FOLDER / "static",
        scale_over=scale_over,
        unit_name=unit_name,
    )
    write_text(folder.path / PAGE, page)
    print(one_line(f"The report is {folder.path / PAGE}", 1000), file=sys.stderr)


def _tables(
    folder: RunFolder, said: dict[str, Said], names: dict[str, str], steps: int
) -> Iterator[tuple[str, ReplayFrames]]:
    """The first ones, and in a game of one seat each of their boards."""
    files = (folder.path / "replays").glob("local*.json")
    for file in sorted(files, key=lambda each: (int(each.stem.rpartition("-")[2]), each.name)):
        if steps <= 0:
            return
        # Loading would cut a long name short.
        replay = replace(Replay.load(file), players=json.loads(file.read_bytes())["players"])
        notes = [*replay.notes, *_whole_notes(replay, said[f"replays/{file.name}"])]
        players = [names.get(each, each) for each in replay.players]
        for board, actions in enumerate(replay.boards):
            steps -= len(actions)
            shown = replace(replay, players=players, notes=notes)
            yield file.stem, ReplayFrames(shown, board if replay.game.solo else None)


def _whole_notes(replay: Replay, said: Said) -> Iterator[Note]:
    """Also where a reply forfeited, and the house made the move."""
    moves = Counter[int]()
    for position, step, state, _ in replace(replay, forfeits=[]).decisions():
        if parts := said.get((replay.players[position], state.seat, moves[position])):
            yield Note(position, step, "\n\n".join(parts))
        moves[position] += 1


def _packed(value: Any) -> bytes:
    return gzip.compress(json.dumps(value).encode(), 6, mtime=0)
