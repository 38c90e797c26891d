"""The error for a house rule that broke down in a game."""


class HouseRuleFailed(Exception):
    """A hook raised, or asked for the impossible. What it raised, if anything, is the `__cause__`."""

    def __init__(self, rule: str, hook: str, reason: str) -> None:
        super().__init__(rule, hook, reason)
        self.rule = rule
        self.hook = hook
        self.reason = reason

    def __str__(self) -> str:
        return f'the hook {self.hook} of the house rule "{self.rule}" {self.reason}'
