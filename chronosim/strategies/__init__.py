"""What a plugin's author meets: `Strategy`, `View` and the registry."""

from chronosim.strategies.failure import StrategyFailed
from chronosim.strategies.playing import decide, play
from chronosim.strategies.registry import Factory, Registry
from chronosim.strategies.strategy import Strategy
from chronosim.strategies.view import View, view_of
