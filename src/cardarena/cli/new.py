"""`cardarena train` and `new`, which write a bot's folder."""

from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cardarena.cli import options as shared
from cardarena.cli.options import GameName, as_typed
from cardarena.errors import BadInput, CardarenaError, unknown
from cardarena.files import NotWritten, write_text
from cardarena.games import game_type, source_of
from cardarena.text import printable, quoted

if TYPE_CHECKING:
    from cardarena.kit.network import Network


def train(
    game_name: shared.GameName,
    folder: Annotated[Path, typer.Argument(help="A new folder, for bot.py and network.npz.")],
    millions: Annotated[
        float, typer.Option(min=0, max=100_000, help="Decisions of self-play, in millions.")
    ] = 10,
    imitate: Annotated[
        str | None, typer.Option(metavar="BOT", help="Start by copying this bot's choices.")
    ] = None,
    imitate_millions: Annotated[
        float, typer.Option(min=0.001, max=100_000, help="How many of them.")
    ] = 2,
    reward: Annotated[
        Literal["score", "result"],
        typer.Option(help="Each change in a seat's lead, or only the table's result."),
    ] = "score",
    width: Annotated[int, typer.Option(min=8, max=4096, help="Units in the first layer.")] = 256,
    rate: Annotated[float, typer.Option(min=0, max=1, help="The highest learning rate.")] = 2e-3,
    curiosity: Annotated[
        float, typer.Option(min=0, max=1, help="The first reward for varied choices.")
    ] = 0.03,
    seats: shared.Seats = None,
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
) -> None:
    """Train a small network by self-play, and write it as a bot. Ctrl-C keeps it as it is."""
    from cardarena.rl.learning.trainer import Recipe, Trainer
    from cardarena.sdk.process.systems import handling_endings
    from cardarena.workbench.showing import progress_bar

    game, seed = shared.chosen_game(game_name, seats, options), shared.chosen_seed(seed)
    if _holds_a_bot(folder):
        raise BadInput(f"{folder} already holds a bot: give a new folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make {folder}: {error.strerror}") from None
    recipe = Recipe(round(millions * 1e6), seed, width, rate, curiosity, reward == "score")
    trainer = Trainer(game, recipe)
    endings: list[int] = []
    learnt = saving = False

    def stop(number: int, _: object) -> None:
        endings.append(number)
        # A terminal that closes may signal twice, and the second must not cut the saving short.
        if len(endings) == 1 and not saving:
            raise KeyboardInterrupt

    with handling_endings(stop):
        try:
            if imitate:
                lessons = round(imitate_millions * 1e6)
                with progress_bar(lessons, show=True, unit="copied") as advance:
                    agreed = trainer.imitate(imitate, lessons, advance)
                print(f"It makes {agreed:.0%} of the choices of {imitate}.")
            learnt = True
            with progress_bar(recipe.decisions, show=True, unit="decisions") as advance:
                trainer.play_itself(advance)
        except KeyboardInterrupt:
            pass
        finally:
            saving = True
            if learnt or trainer.has_begun:
                _keep(trainer.network(), folder)
                print(f"Wrote {folder}, with seed {seed}. Try it:")
                print(f"  cardarena duel {quoted(game_name)} {quoted(str(folder))} house:random")
    if endings:
        raise typer.Exit(128 + endings[0])


def _holds_a_bot(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("bot.py", "network.npz"))


def _keep(network: "Network", folder: Path) -> None:
    """Hours may have gone into it, so if the folder cannot take it, a temporary one does."""
    try:
        if _holds_a_bot(folder):
            raise NotWritten(f"another bot has been put in {folder} meanwhile")
        _write_bot(network, folder)
    except NotWritten as error:
        try:
            _write_bot(network, spare := Path(mkdtemp(prefix="cardarena-trained-")))
        except OSError:
            raise error from None
        raise CardarenaError(f"{error}; the trained bot is in {spare} instead") from None


def _write_bot(network: "Network", folder: Path) -> None:
    network.save(folder / "network.npz")
    player = (files("cardarena.rl.learning") / "bot.py").read_text(encoding="utf-8")
    write_text(folder / "bot.py", player)


def new(
    game_name: GameName,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Made if it does not exist.")],
    language: Annotated[
        str, typer.Option(help="python, javascript, java, cpp or rust.")
    ] = "python",
) -> None:
    """Start a bot from the game's starter. Those of our own games beat house:random."""
    from cardarena.house import PREFIX, anchor_of
    from cardarena.starters import starter_files
    from cardarena.starters.languages import LANGUAGES, OTHER_NAMES

    game = game_type(game_name)
    chosen = OTHER_NAMES.get(language.lower(), language.lower())
    if chosen not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    source = Path(source_of(game.name))
    named = from_folder = quoted(game.name)
    if source.is_absolute():
        named, from_folder = as_typed(source), quoted(source.as_posix())
    _write(starter_files(game, chosen, from_folder), folder)
    # A bare name could be taken for an option, a house bot or a command.
    path = folder.as_posix()
    misread = not folder.is_absolute() and (path[0] == "-" or ":" in path)
    bot = quoted(f"./{path}" if misread else path)
    rivals = " house:random" * max(1, game.ladder_seats - 1)
    advice = f"""\
Wrote {folder / LANGUAGES[chosen].main}, a {game.title} bot. Next:

  cardarena match {named} {bot}{rivals}
  cardarena duel {named} {bot} {PREFIX}{anchor_of(game.name)}
  cardarena signup YOUR_NAME
  cardarena connect {named} {bot} --name my-bot"""
    print(printable(advice))


def _write(files: dict[str, str], folder: Path) -> None:
    """A README that is already there is kept. Any other file in the way stops it all."""
    from cardarena.sdk.bot.manifest import MAIN_FILE, MANIFEST

    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {path.name.lower(): path for path in folder.iterdir()}
        if "readme.md" in present:
            del files["README.md"]
        for name in (MAIN_FILE, MANIFEST, *files):
            if path := present.get(name.partition("/")[0].lower()):
                raise BadInput(f"{path} already exists: choose another folder")
        # Half a starter would stand in the way of the next try.
        with ExitStack() as undo:
            for name, text in files.items():
                if not (path := folder / name).parent.exists():
                    path.parent.mkdir()
                    undo.callback(path.parent.rmdir)
                write_text(path, text, replace=False)
                undo.callback(path.unlink)
            undo.pop_all()
    except NotWritten:
        raise
    except OSError as error:
        raise BadInput(f"cannot start a bot in {folder}: {error.strerror}") from None
