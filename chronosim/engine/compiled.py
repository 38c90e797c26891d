"""Whether the core was compiled when it was installed."""

from chronosim.engine import board as _board

COMPILED = not _board.__file__.endswith(".py")
