"""What a network is trained on, and the games that this makes."""

from dataclasses import dataclass
from random import Random

from chronosim.rules import Rules
from chronosim.studies import Study
from chronosim.training.variety import any_game


@dataclass(frozen=True)
class Options:
    """The flags of `train` that a study doesn't hold."""

    games: int
    against: str | None = None  # the strategy in the other seats, unless all of them learn
    any_rules: bool = False
    effort: int = 1  # of the networks in the last match


@dataclass(frozen=True)
class Course:
    tables: tuple[tuple[Rules, int], ...]  # rules and player counts, taken in turn; none for any rules at random
    seed: int
    options: Options

    @classmethod
    def of(cls, study: Study, options: Options) -> "Course":
        tables = dict.fromkeys((arm.rules, players) for arm in study.arms for players in study.players)
        return cls(() if options.any_rules else tuple(tables), study.seed, options)

    def deal(self, purpose: str, number: int) -> tuple[Rules, int, int]:
        """Rules, players and a seed. Each purpose has deals of its own, and none of them is a run's."""
        dice = Random(f"{self.seed} {purpose} {number}")
        rules, players = self.tables[number % len(self.tables)] if self.tables else any_game(dice)
        return rules, players, 2**60 + dice.getrandbits(59)

    def deals(self, purpose: str, games: int) -> int:
        """How many deals give so many games, with one game for each seat. Every table gets as many."""
        deals = 0
        while games > 0 or deals % max(1, len(self.tables)):
            games -= self.deal(purpose, deals)[1]
            deals += 1
        return deals
