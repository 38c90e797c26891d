"""A house rule that pays each turn, and breaks to order in some games."""

import os
import time

import chronosim


class Toll(chronosim.HouseRule):
    name = "toll"
    ecus: int = 1
    fault: str = "none"

    def breaks(self, fault, table):
        return self.fault == fault and table.round == 3 and table.rng.random() < 0.1

    def before_turn(self, table):
        table.pay(table.seat, self.ecus)
        if self.breaks("raise", table):
            raise ValueError("no change")
        if self.breaks("draw", table):
            table.draw(99)
        if self.breaks("vanish", table):
            os._exit(0)
        if self.breaks("loop", table):
            time.sleep(999)

    def order(self, table):
        return [0, 0] if self.breaks("twice", table) else range(table.players)
