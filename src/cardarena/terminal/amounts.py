"""An amount that a person is typing, for an action such as a bid or a raise."""

from dataclasses import dataclass

from cardarena.v1.amount_pb2 import AmountRange


@dataclass
class Typing:
    allowed: AmountRange
    digits: str = ""

    def __str__(self) -> str:
        return f"{self.offer(self.allowed)}: {self.digits}_"

    @staticmethod
    def offer(allowed: AmountRange) -> str:
        verb = allowed.action.replace("_", " ").capitalize()
        return f"{verb} any amount from {allowed.least} to {allowed.most}"

    @property
    def action(self) -> str | None:
        """None until the amount is in range."""
        fits = self.digits and self.allowed.least <= int(self.digits) <= self.allowed.most
        return f"{self.allowed.action}:{int(self.digits)}" if fits else None

    def press(self, key: str) -> None:
        if key == "backspace":
            self.digits = self.digits[:-1]
        elif key.isdecimal() and len(self.digits) < len(str(self.allowed.most)):
            self.digits += key
