"""The contracts that every strategy and every house rule must keep, as tests for your own."""

from chronosim.testing.house_rule import check_house_rule
from chronosim.testing.strategy import check_strategy

__all__ = ["check_house_rule", "check_strategy"]
