"""The error for an action that the rules forbid."""

from chronosim.inputs import InputError


class IllegalAction(InputError):
    """The action is misspelt, or not legal now. The message names the rule, and the game is unchanged."""


class NotAnAction(IllegalAction, TypeError):
    """What was given doesn't even have the type of an action."""
