"""Games, clocks and faults in the form that the contracts carry them."""

from typing import Any

from google.protobuf.duration_pb2 import Duration

from cardarena.games import game_type
from cardarena.kit.game import Game
from cardarena.kit.options import option_text
from cardarena.text import one_line
from cardarena.v1.play_pb2 import Clock, Fault, FaultKind, GameSpec

PROTOCOL_VERSION = 1

BANK_SECONDS = 10.0
INCREMENT_SECONDS = 0.1
STARTUP_SECONDS = 15.0


def spec_of(game: Game[Any, Any]) -> GameSpec:
    unsaid = {(option.name, option.default) for option in game.declared_options if option.added}
    options = {name: option_text(v) for name, v in game.options.items() if (name, v) not in unsaid}
    return GameSpec(
        name=game.name, seats=game.seats, options=options, rules_version=game.rules_version
    )


def game_of(spec: GameSpec) -> Game[Any, Any]:
    return game_type(spec.name)(spec.seats, dict(spec.options), spec.rules_version)


def duration(length_seconds: float) -> Duration:
    whole, nanos = divmod(round(length_seconds * 1e9), 10**9)
    return Duration(seconds=whole, nanos=nanos)


def seconds(length: Duration) -> float:
    return length.seconds + length.nanos / 1e9


def clock_of(
    bank_seconds: float = BANK_SECONDS,
    increment_seconds: float = INCREMENT_SECONDS,
    startup_seconds: float = STARTUP_SECONDS,
) -> Clock:
    bank, increment = duration(bank_seconds), duration(increment_seconds)
    return Clock(bank=bank, increment=increment, startup=duration(startup_seconds))


def table_clock_of(table_seconds: float, startup_seconds: float = STARTUP_SECONDS) -> Clock:
    clock = clock_of(table_seconds, 0, startup_seconds)
    clock.table.CopyFrom(clock.bank)
    return clock


def fault(kind: FaultKind.ValueType, reason: str) -> Fault:
    """The reason may quote a bot, so it is cut to one printable line."""
    return Fault(kind=kind, reason=one_line(reason))


def timeout_fault(allowed_seconds: float, turns: int) -> Fault:
    batch = "its turn" if turns == 1 else f"a batch of {turns} turns"
    reason = f"the clock ran out: it had {allowed_seconds:.1f} s for {batch}"
    return fault(FaultKind.FAULT_KIND_TIMEOUT, reason)


def fault_name(kind: FaultKind.ValueType) -> str:
    """As stored and shown: "illegal_action"."""
    return FaultKind.Name(kind).removeprefix("FAULT_KIND_").lower()
