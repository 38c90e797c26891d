"""The error for a strategy that broke down in a game."""

from dataclasses import dataclass


@dataclass(eq=False)
class StrategyFailed(Exception):
    """`choose` raised or gave no legal action. What it raised, if anything, is the `__cause__`."""

    seat: int
    reason: str

    def __str__(self) -> str:
        return f"the strategy in seat {self.seat} {self.reason}"
