"""The errors for a run that could not go on, or whose files can't be trusted."""


class RunError(RuntimeError):
    """Games failed or data is damaged. The message says which, and what to do."""


class GameFailed(RunError):
    """One game could not be played to its end, most often through a strategy's fault."""


class Unrepeatable(GameFailed):
    """A plugin's games depend on those that it has played before."""
