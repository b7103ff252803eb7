"""The end of what a bot printed, which is where a traceback is."""

from cardarena.text import printable

_CUT = b"[earlier output was dropped]\n"


class LogTail:
    def __init__(self, limit_bytes: int) -> None:
        self._limit_bytes = limit_bytes
        self._kept = bytearray()
        self._cut = False

    def add(self, output: bytes) -> None:
        self._kept += output
        if len(self._kept) > self._limit_bytes:
            del self._kept[: -self._limit_bytes]
            self._cut = True

    def text(self) -> str:
        """Printable, and within the limit even where replacing bad bytes made it longer."""
        clean = printable(self._kept.decode(errors="replace")).encode()
        if self._cut or len(clean) > self._limit_bytes:
            clean = _CUT + clean[len(_CUT) - self._limit_bytes :]
        return clean.decode(errors="ignore")
