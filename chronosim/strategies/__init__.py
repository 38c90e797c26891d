"""What a plugin's author meets: `Strategy`, `View`, the registry and the contract test."""

from chronosim.strategies.contract import check_contract
from chronosim.strategies.failure import StrategyFailed
from chronosim.strategies.playing import decide, play
from chronosim.strategies.registry import Registry
from chronosim.strategies.strategy import Strategy
from chronosim.strategies.view import View

__all__ = ["Registry", "Strategy", "StrategyFailed", "View", "check_contract", "decide", "play"]
