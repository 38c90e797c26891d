"""What a network is trained on, and the games that this makes."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256
from random import Random
from typing import Any

from chronosim.bots import Model
from chronosim.rules import Rules
from chronosim.studies import Study
from chronosim.training.variety import any_game

GAMES_OF_RANDOM_RULES = 10  # they share their rules, which take longer to make than a game takes to play


@dataclass(frozen=True)
class Course:
    study: Study
    start: Model | None = field(compare=False)  # none to learn from nothing
    games: int
    against: str | None = None  # the strategy in the other seats, unless all of them learn
    any_rules: bool = False
    effort: int = 1  # of the networks in the last match

    @property
    def rival(self) -> Model | str:
        """Whom the new network must beat."""
        return self.against or self.start or "planner"

    @property
    def about(self) -> dict[str, Any]:
        """What the model's file says of how it was made."""
        about = {"games": self.games, "seed": self.study.seed, "against": self.against, "any_rules": self.any_rules}
        return about | {"start": self.start and sha256(self.start.content).hexdigest()}

    @cached_property
    def _tables(self) -> list[tuple[Rules, int]]:
        """The rules and player counts, which are taken in turn."""
        return list(dict.fromkeys((arm.rules, players) for arm in self.study.arms for players in self.study.players))

    def deal(self, purpose: str, number: int) -> tuple[Rules, int, int]:
        """Return rules, a player count and a seed. Each purpose has deals of its own, and none of them is a run's."""
        name = f"{self.study.seed} {purpose}"
        seed = 2**60 + Random(f"{name} {number}").getrandbits(59)
        if self.any_rules:
            return *_random_table(f"{name} rules {number // GAMES_OF_RANDOM_RULES}"), seed
        return *self._tables[number % len(self._tables)], seed

    def deals(self, purpose: str, games: int) -> range:
        """The deals that give so many games, with one game for each seat. Every table gets as many."""
        deals = 0
        while games > 0 or (deals % len(self._tables) and not self.any_rules):
            games -= self.deal(purpose, deals)[1]
            deals += 1
        return range(deals)


@lru_cache(maxsize=1)
def _random_table(seed: str) -> tuple[Rules, int]:
    return any_game(Random(seed))
