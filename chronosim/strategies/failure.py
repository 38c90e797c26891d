"""The error for a strategy that broke down in a game."""


class StrategyFailed(Exception):
    """`choose` raised or gave no legal action. What it raised, if anything, is the `__cause__`."""

    def __init__(self, seat: int, reason: str) -> None:
        super().__init__(seat, reason)
        self.seat = seat
        self.reason = reason

    def __str__(self) -> str:
        return f"the strategy in seat {self.seat} {self.reason}"
