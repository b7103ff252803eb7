"""`cardarena train`."""

from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cardarena.cli import options as shared
from cardarena.errors import BadInput, CardarenaError
from cardarena.files import NotWritten, write_text
from cardarena.text import quoted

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
