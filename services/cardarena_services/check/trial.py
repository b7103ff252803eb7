"""An upload's way to its verdict, followed on the author's own machine."""

import io
import platform
import secrets
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from cardarena.errors import BadInput
from cardarena.games import code_of, game_type
from cardarena.house import anchor_of, house_bot
from cardarena.kit.game import Game
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.player import Player
from cardarena.match.spec import clock_of, game_of, spec_of
from cardarena.sdk.bot import hosting
from cardarena.sdk.bot.archives import unpack
from cardarena.sdk.bot.building import build_here, is_arenas_kind
from cardarena.sdk.bot.contents import outside_imports
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import CommandSource, PythonSource, folder_bot
from cardarena.sdk.process.bot_process import BotProcess
from cardarena.sdk.process.child import ABSENT_VARIABLE, TRACEBACK_VARIABLE
from cardarena.sdk.process.log_tail import LogTail
from cardarena.sdk.process.players import OverheardProcess
from cardarena.sdk.process.process_player import ProcessPlayer
from cardarena.v1.arena_pb2 import Ladder
from cardarena.v1.runtime_pb2 import Runtime
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.house_code import why_withheld
from cardarena_services.runtime.settings import RUNNER_LIMITS, UPLOAD_LIMITS, Settings

_USUAL_PROCESSOR = "x86_64"
_TRIAL_DEALS = 2

Source = PythonSource | CommandSource


@dataclass
class Verdict:
    reason: str = ""
    """Why the arena would not accept it. Empty if it would."""
    missing_imports: dict[str, str] = field(default_factory=dict)
    """Each module that the arena lacks, with where it is imported."""
    tables: int = 0
    unconfined: str = ""
    """Why it was not run in the sandbox, if it was run without."""
    log: str = ""


def standard_arena(game_name: str) -> tuple[Ladder, Runtime]:
    """As cardarena's own image has it, with nothing added."""
    game = game_type(game_name)()
    runtime = hosting.installed(hosting.our_dependencies())
    runtime.MergeFrom(hosting.this_machine())
    if runtime.system != "Linux":
        runtime.system, runtime.processor = "Linux", _USUAL_PROCESSOR
    programs = Settings.model_fields["bot_programs"].default.split(":")
    runtime.programs.update(dict.fromkeys(programs, ""))
    return Ladder(name=game.name, game=spec_of(game), clock=clock_of()), runtime


def check_bot(argument: str, ladder: Ladder, runtime: Runtime) -> Verdict:
    game, verdict = game_of(ladder.game), Verdict()
    known = runtime.limits.keys() & (UPLOAD_LIMITS | RUNNER_LIMITS)
    limits: dict[str, Any] = {name: max(1, runtime.limits[name]) for name in known}
    settings = Settings(**limits)
    log = LogTail(settings.bot_log_kb * 1024)
    with TemporaryDirectory(prefix="cardarena-", ignore_cleanup_errors=True) as temporary:
        code = Path(temporary).resolve()
        try:
            upload = read_upload(pack(argument, lambda: runtime), settings)
            if ladder.withhold_house_code and (why := why_withheld(upload.archive)):
                raise BadInput(why)
            unpack(ZipFile(io.BytesIO(upload.archive)), code)
            source = folder_bot(code, argument)
            _check_files(source, code, game, runtime, verdict)
            hidden = {ABSENT_VARIABLE: ",".join(verdict.missing_imports), TRACEBACK_VARIABLE: "1"}
            with _host(source, code, ladder, runtime, settings, hidden, log, verdict) as player:
                _play_trial(game, ladder, player, verdict)
        except BadInput as error:
            verdict.reason = str(error)
    verdict.log = log.text()
    return verdict


def _check_files(
    source: Source, code: Path, game: Game[Any, Any], runtime: Runtime, verdict: Verdict
) -> None:
    imports = outside_imports(source)
    games_own = {path.stem for path in code_of(game.name)}
    missing = hosting.lacking(imports.keys() - games_own, runtime)
    verdict.missing_imports = {name: imports[name].place for name in missing}
    if isinstance(source, CommandSource):
        name = source.command[0]
        if why := hosting.why_not_hosted(name, code, runtime, has_build=bool(source.build)):
            raise BadInput(f"cannot run {name}: {why}")
        # Only our own loader can hide a package from a bot, to see whether it copes.
        if needed := [each for each in missing if not imports[each].optional]:
            raise BadInput(f"the arena lacks {', '.join(needed)}")


@contextmanager
def _host(
    source: Source,
    code: Path,
    ladder: Ladder,
    runtime: Runtime,
    settings: Settings,
    variables: Mapping[str, str],
    log: LogTail,
    verdict: Verdict,
) -> Iterator[Player]:
    """Gives its player: in the sandbox if it can, and otherwise as in `match`."""
    program = source.command[0] if isinstance(source, CommandSource) else "python"
    is_executable = program not in runtime.programs
    if platform.system() != "Linux":
        verdict.unconfined = "the sandbox needs Linux"
    elif is_executable and not is_arenas_kind(runtime.processor):
        verdict.unconfined = f"the arena's processor is {runtime.processor}"
    else:
        # Imported late, as only Linux can.
        from cardarena_services.runner.hosted_bot import Host, HostedBot
        from cardarena_services.runner.runtime import Runtime as LocalRuntime
        from cardarena_services.runner.self_test import why_no_sandbox

        wanted = "" if is_executable or program.startswith("python") else program
        settings = settings.model_copy(update={"bot_programs": wanted})
        with closing(Host(settings, LocalRuntime(settings))) as host:
            verdict.unconfined = why_no_sandbox(host)
            if not verdict.unconfined:
                withhold = ladder.withhold_house_code
                bot = HostedBot(host, code, withhold_house_code=withhold, variables=variables)
                bot.log = log
                yield bot
                return
    if source.build and is_executable:
        build_here(code, source.build, source.label)

    def launch(command: Any, folder: Path | None, its_own: Any) -> BotProcess:
        return OverheardProcess(command, folder, {**variables, **its_own}, log.add)

    yield ProcessPlayer(source, launch)


def _play_trial(game: Game[Any, Any], ladder: Ladder, player: Player, verdict: Verdict) -> None:
    terms = MatchTerms("check", game, ladder.clock, secrets.token_bytes(16))
    anchor = house_bot(game.name, anchor_of(game.name))
    rivals = [HousePlayer(anchor) for _ in range(game.seats - 1)]
    for leg in plan_match(game, game.seats, _TRIAL_DEALS * game.seats, terms.secret, rotate=True):
        with closing(player):  # Each leg has a fresh process.
            tables = play_leg(terms, leg, [player, *rivals]).tables
        verdict.tables += len(tables)
        if reasons := [each.fault.reason for table in tables for each in table.forfeits]:
            verdict.reason = reasons[0]
            return
