"""What a network is trained on, and the games that this makes."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from chronosim.rules import Rules
from chronosim.studies import Study
from chronosim.training.variety import any_game

GAMES_IN_TASK = 10  # they share their random rules, which take longer to make than a game takes to play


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
        """Return rules, a player count and a seed. Each purpose has deals of its own, and none of them is a run's."""
        seed = 2**60 + Random(f"{self.seed} {purpose} {number}").getrandbits(59)
        if self.tables:
            return *self.tables[number % len(self.tables)], seed
        return *_random_table(f"{self.seed} {purpose} rules {number // GAMES_IN_TASK}"), seed

    def deals(self, purpose: str, games: int) -> int:
        """Count the deals that give so many games, with one game for each seat. Every table gets as many."""
        deals = 0
        while games > 0 or deals % max(1, len(self.tables)):
            games -= self.deal(purpose, deals)[1]
            deals += 1
        return deals


@lru_cache(maxsize=1)
def _random_table(seed: str) -> tuple[Rules, int]:
    return any_game(Random(seed))
