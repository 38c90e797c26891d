"""An example house rule. Try it with: chronosim run --plugin rising_prices --vary house.rising_prices.step=1,2"""

import chronosim


class RisingPrices(chronosim.HouseRule):
    """Travel and demolition grow dearer as the game goes on."""

    name = "rising_prices"
    step: int = 1  # écus added to each price
    every: int = 3  # rounds between two rises

    def before_turn(self, table):
        rise = self.step * ((table.round - 1) // self.every)
        table.adjust("cost.travel", rise)
        table.adjust("cost.demolish", rise)
