"""What a plugin's author meets: `Strategy`, `View`, options, the registry and the contract test."""

from chronosim.strategies.contract import check_contract
from chronosim.strategies.failure import StrategyFailed
from chronosim.strategies.options import options_of
from chronosim.strategies.playing import play
from chronosim.strategies.registry import BUILT_IN_ORIGIN, Registry
from chronosim.strategies.strategy import Strategy
from chronosim.strategies.view import View

__all__ = ["BUILT_IN_ORIGIN", "Registry", "Strategy", "StrategyFailed", "View", "check_contract", "options_of", "play"]
