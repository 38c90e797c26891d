"""An example house rule. Try it with: chronosim run --plugin tie_break --vary house.tie_break=true"""

import chronosim


class TieBreak(chronosim.HouseRule):
    """Of the richest players, the one with the most income on the three boards wins; then the later seat."""

    name = "tie_break"

    def winners(self, table):
        boards = [table.income(era) for era in ("might", "faith", "reason")]

        def rank(seat):
            return table.ecus[seat], sum(income[seat] for income in boards), seat

        return [max(range(table.players), key=rank)]
