"""The games behind `chronosim.testing.check_strategy`."""

import json
from collections.abc import Callable
from itertools import count
from typing import Any

from chronosim.engine import Game, IllegalAction
from chronosim.rules import KINDS, published, with_overrides
from chronosim.strategies.strategy import Strategy
from chronosim.strategies.view import View, view_of

CRAMPED = ["..f..~", ".H..m~", "......", "f...H.", "..~~..", "m....."]
SHORT = {"rounds": 3, "income_rounds": [2, 3]}
OTHER_READINGS = {
    "bonus_by": "colour",
    "power_by": "era",
    "ruins_score": True,
    "dominion_in_reason": False,
    "surcharges_add": True,
    "keep_cards": True,
}
# Players and overrides. They leave a strategy short of room, cards, tiles, cubes and écus, or spoilt for them.
TRIALS: tuple[tuple[int, dict[str, Any]], ...] = (
    (2, {}),
    (5, {"map": "lakes", "rounds": 1, "income_rounds": [1]}),
    (4, {"map": CRAMPED, "rounds": 5, "income_rounds": [3, 5], "surcharge.forest": 0}),
    (3, {**SHORT, "map": CRAMPED, "readings": OTHER_READINGS}),
    (2, {**SHORT, "map": CRAMPED, "hand_size": 8, "cards_per_pawn": 4, "cost": {"travel": 0, "exchange": 0}}),
    (3, {**SHORT, "map": CRAMPED, "cubes": 1, "buildings": {kind: {"stock": n % 2} for n, kind in enumerate(KINDS)}}),
    (2, {**SHORT, "map": CRAMPED, "start_ecus": [0, 999], "deck": {"military": 8, "religious": 0, "civil": 0}}),
    (2, {**SHORT, "map": ["~"], "hand_size": 1, "cards_per_pawn": 1, "cubes": 0, "income_rounds": []}),
)


def check_contract(make: Callable[[], Strategy]) -> None:
    for seed, (players, overrides) in enumerate(TRIALS):
        _check_same_seed(Trial(make, players, overrides, seed))
        _check_hidden_cards(Trial(make, players, overrides, seed))


class Trial:
    """A game in which two instances play each seat in step, and must agree."""

    def __init__(self, make: Callable[[], Strategy], players: int, overrides: dict[str, Any], seed: int) -> None:
        self.overrides, self.seed = overrides, seed
        self.game = Game(with_overrides(published(), overrides), players, seed)
        self.pairs = [(make(), make()) for _ in range(players)]

    def step(self, views: tuple[View, View], disagreement: str) -> None:
        one, other = map(self._choice, self.pairs[self.game.actor], views)
        if one != other:
            raise self._breach(f'chose "{one}", but "{other}" {disagreement}')
        self.game.apply(one)

    def _choice(self, strategy: Strategy, view: View) -> str:
        try:
            action = strategy.choose(view)
        except (Exception, SystemExit) as error:
            raise self._breach(f"raised {type(error).__name__}: {error}") from error
        if action is None:
            raise self._breach("returned nothing")
        try:
            self.game.copy().apply(action)
        except (IllegalAction, TypeError) as error:
            raise self._breach(f"chose an illegal action: {error}") from None
        return str(action)

    def _breach(self, what: str) -> AssertionError:
        strategy = self.pairs[0][0]
        return AssertionError(
            f"{getattr(strategy, 'name', type(strategy).__name__)} {what}\n"
            f"rules: chronosim.load_rules(None, {self.overrides!r})\n"
            f"seat {self.game.actor} to decide in: {json.dumps(self.game.position())}"
        )


def _check_same_seed(trial: Trial) -> None:
    """Each instance keeps one view throughout, as in a run."""
    game = trial.game
    views = [(View(game, seat, trial.seed), View(game, seat, trial.seed)) for seat in range(game.players)]
    while not game.over:
        trial.step(
            views[game.actor], "from the same seed; draw only from view.rng, and share nothing between instances"
        )


def _check_hidden_cards(trial: Trial) -> None:
    """At each decision, one instance is shown a game that differs only in what is hidden from it."""
    game, seeds = trial.game, count(1000 * trial.seed)
    while not game.over:
        seed, shuffled = next(seeds), view_of(game, next(seeds)).sample()
        views = view_of(game, seed), view_of(shuffled, seed)
        trial.step(views, "once the hidden cards were dealt anew; use only the view's public names")
