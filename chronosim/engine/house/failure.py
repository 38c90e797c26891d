"""The error for a house rule that broke down in a game."""

from dataclasses import dataclass


@dataclass(eq=False)
class HouseRuleFailed(Exception):
    """A hook raised, or asked for the impossible. What it raised, if anything, is the `__cause__`."""

    rule: str
    hook: str
    reason: str

    def __str__(self) -> str:
        return f'the hook {self.hook} of the house rule "{self.rule}" {self.reason}'
