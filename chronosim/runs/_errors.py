"""The error for a run that could not go on, or whose files can't be trusted."""


class RunError(RuntimeError):
    """Games failed or data is damaged. The message says which, and what to do."""
