"""An example house rule. Try it with: chronosim run --plugin catch_up --vary house.catch_up=true"""

import chronosim


class CatchUp(chronosim.HouseRule):
    """A player who is poorer than every other draws a fifth card."""

    name = "catch_up"
    cards: int = 1  # the key house.catch_up.cards

    def before_turn(self, table):
        others = [ecus for seat, ecus in enumerate(table.ecus) if seat != table.seat]
        if table.ecus[table.seat] < min(others):
            table.draw(self.cards)
