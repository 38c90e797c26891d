"""What a network is trained on, and the games that this makes."""

from dataclasses import dataclass
from random import Random

from chronosim.rules import Rules
from chronosim.studies import Study
from chronosim.training.variety import any_game


@dataclass(frozen=True)
class Course:
    tables: tuple[tuple[Rules, int], ...]  # rules and player counts, taken in turn; none for any rules at random
    against: str | None  # the strategy in the other seats, unless all of them learn
    seed: int

    @classmethod
    def of(cls, study: Study, against: str | None, any_rules: bool) -> "Course":
        tables = dict.fromkeys((arm.rules, players) for arm in study.arms for players in study.players)
        return cls(() if any_rules else tuple(tables), against, study.seed)

    def deal(self, purpose: str, number: int) -> tuple[Rules, int, int]:
        """Rules, players and a seed. Each purpose has deals of its own, and none of them is a run's."""
        dice = Random(f"{self.seed} {purpose} {number}")
        rules, players = self.tables[number % len(self.tables)] if self.tables else any_game(dice)
        return rules, players, 2**60 + dice.getrandbits(59)
