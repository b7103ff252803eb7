"""What `cardarena connect` shows: one changing line on a terminal, a line a change elsewhere."""

import os
import sys
import time
from collections import Counter

from cardarena.match.spec import fault_name
from cardarena.ranking.scale import unit_name, with_interval, with_unit
from cardarena.text import counted, one_line
from cardarena.v1.arena_pb2 import Standing, Welcome
from cardarena.v1.play_pb2 import Fault

_CLEAR_LINE = "\r\x1b[K"
_REASONS_SHOWN_A_KIND = 3


class ConnectionProgress:
    def __init__(self, bot: str) -> None:
        self._bot = bot
        self._live = sys.stdout.isatty()
        self._status = self._shown = ""
        self._shown_at = 0.0
        self._standing: Standing | None = None
        self._forfeits = 0
        self._reasons: set[str] = set()
        self._reasons_by_kind: Counter[int] = Counter()

    def welcomed(self, welcome: Welcome, *, again: bool) -> None:
        if again:
            self._say("Connected again.")
            return
        which = "new" if welcome.new_version else "resuming its rating"
        self._say(
            f"Connected {welcome.owner}/{self._bot} to {welcome.ladder.name}, "
            f"as version {welcome.version} ({which})."
        )
        self._say(f"Watch it at {welcome.ladder_url} and press Ctrl-C to leave.")

    def progressed(self, tables: int, standing: Standing | None) -> None:
        parts = [f"{counted(tables, 'table')} played"]
        if standing is None:
            parts.append("no rating yet")
        else:
            note, unit = ", provisional" * standing.provisional, unit_name(standing.unit)
            rating = with_interval(standing.rating, standing.low, standing.high, unit=unit)
            if standing.HasField("capped_at") and standing.HasField("winnings"):
                parts.append(f"winnings {with_unit(standing.winnings, unit)}")
            parts.append(f"{'capped ' * standing.HasField('capped_at')}rating {rating}{note}")
        if self._forfeits:
            parts.append(f"{self._forfeits:,} forfeited")
        self._status = " · ".join(parts)
        due = time.monotonic() - self._shown_at > (0.1 if self._live else 2.0)
        if due or standing is not self._standing:
            self._show()
        self._standing = standing

    def forfeited(self, fault: Fault) -> None:
        self._forfeits += 1
        enough = self._reasons_by_kind[fault.kind] >= _REASONS_SHOWN_A_KIND
        if enough or fault.reason in self._reasons:
            return
        self._reasons.add(fault.reason)
        self._reasons_by_kind[fault.kind] += 1
        self._say(f"Forfeited a table ({fault_name(fault.kind)}): {fault.reason}")

    def missed(self, fault: Fault) -> None:
        self._say(f"Its last match's open tables were forfeited: {fault.reason}")

    def voided(self, reason: str) -> None:
        self._say(f"A match is void, through no fault of the bot: {reason}")

    def dropped(self) -> None:
        self._say("The connection dropped. Reconnecting…")

    def leaving(self) -> None:
        # Called from a signal handler, where a buffered write could be re-entered.
        words = "Finishing open tables, then leaving. Ctrl-C again stops at once.\n"
        os.write(sys.stdout.fileno(), ((_CLEAR_LINE if self._live else "") + words).encode())

    def tell_use(self, use: Counter[str]) -> None:
        if use["replies"]:
            self._say(
                f"The model used {use['input_tokens']:,} tokens in and {use['output_tokens']:,} "
                f"out, and {use['illegal_replies'] / use['replies']:.1%} of replies were illegal. "
                f"{use['cut_off_replies']:,} were cut off, and {use['refused_replies']:,} refused."
                + f" It cost {use['cost']:,.4f}."
                * bool(use["cost"])
            )

    def close(self) -> None:
        self._show()
        if self._live and self._status:
            print()

    def _say(self, line: str) -> None:
        clear = _CLEAR_LINE if self._live else ""
        print(clear + one_line(line, 500), flush=True)
        if self._live:
            self._show()

    def _show(self) -> None:
        if self._live:
            print(_CLEAR_LINE + self._status, end="", flush=True)
        elif self._status != self._shown:
            print(self._status, flush=True)
        self._shown, self._shown_at = self._status, time.monotonic()
