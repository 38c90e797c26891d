"""The error for anything that a user gave us and can mend."""


class InputError(ValueError):
    """Bad input. The message says where, what, and what to do."""
