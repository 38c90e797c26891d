"""The games behind `chronosim.testing.check_strategy`."""

import json
from collections.abc import Callable
from itertools import count
from typing import Any

from chronosim.engine._game import Game
from chronosim.engine._refusal import IllegalAction
from chronosim.rules._keys import published, with_overrides
from chronosim.rules._setup import KINDS
from chronosim.strategies._strategy import Strategy
from chronosim.strategies._view import view_of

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
        _check_game(make, players, overrides, seed)


def _check_game(make: Callable[[], Strategy], players: int, overrides: dict[str, Any], seed: int) -> None:
    """Three instances play each seat in step: one decides, one repeats it, and one has the hidden cards dealt anew."""
    game = Game(with_overrides(published(), overrides), players, seed)
    seats = [(make(), make(), make()) for _ in range(players)]

    def breach(what: str) -> AssertionError:
        name = getattr(first, "name", type(first).__name__)
        return AssertionError(
            f"{name} {what}\nrules: chronosim.load_rules(None, {overrides!r})\n"
            f"seat {game.actor} to decide in: {json.dumps(game.position())}"
        )

    def choice(strategy: Strategy, seen: Game, view_seed: int) -> str:
        try:
            action = strategy.choose(view_of(seen.copy(), view_seed))
        except (Exception, SystemExit) as error:
            raise breach(f"raised {type(error).__name__}: {error}") from error
        if action is None:
            raise breach("returned nothing")
        try:
            game.copy().apply(action)
        except (IllegalAction, TypeError) as error:
            raise breach(f"chose an illegal action: {error}") from None
        return str(action)

    view_seeds = count(1000 * seed)
    while not game.over:
        first, second, third = seats[game.actor]
        view_seed = next(view_seeds)
        action = choice(first, game, view_seed)
        if (other := choice(second, game, view_seed)) != action:
            raise breach(
                f'chose "{action}" and then "{other}" from the same seed; '
                "draw only from view.rng, and share nothing between instances"
            )
        if (other := choice(third, view_of(game, next(view_seeds)).sample(), view_seed)) != action:
            raise breach(
                f'chose "{action}", but "{other}" once the hidden cards were dealt anew; '
                "use only the view's public names, and draw only from view.rng"
            )
        game.apply(action)
