"""The contract of a strategy."""

import json
import warnings
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from chronosim.engine import Game, IllegalAction
from chronosim.inputs import File, Maker, attach, find_option, options_of
from chronosim.rules import published, with_overrides
from chronosim.strategies import Strategy, View, view_of
from chronosim.testing.trials import OPTIONAL_TRIALS, TRIALS


def check_strategy(make: Callable[..., Strategy], /, **options: Any) -> None:
    """Play short games with a class and these options, or with `make(**options)`, in every seat, mostly on odd rules.

    Raises AssertionError, with the rules and the position, unless the strategy

    - only ever chooses legal actions,
    - makes the same choices from the same seed, and
    - makes the same choices when the cards hidden from it are dealt anew.

    Under the optional rules, which a strategy need not know, a breach is only a warning.
    """
    __tracebackhide__ = True  # pytest then shows the failure at the caller's line
    maker = _maker(make, options) if isinstance(make, type) else partial(make, **options)
    for seed, (players, overrides) in enumerate(TRIALS + OPTIONAL_TRIALS):
        try:
            _check_same_seed(Trial(maker, players, overrides, seed))
            _check_hidden_cards(Trial(maker, players, overrides, seed))
        except AssertionError as breach:
            if seed < len(TRIALS):
                raise
            warnings.warn(f"under the optional rules, {breach}", stacklevel=2)
            return


def _maker(cls: Any, given: dict[str, Any]) -> Callable[[], Strategy]:
    options = options_of(cls)
    for name, value in given.items():
        if name not in options and cls.__init__ is object.__init__:
            find_option(cls, name)  # which says what was meant
        if name in options and options[name].names_a_file and not isinstance(value, File | None):
            given[name] = attach(str(value)).as_file()
    if any(name in options and not options[name].is_keyword for name in given) or not given:
        return Maker(cls, given)
    return partial(cls, **given)  # these may be objects that cannot be copied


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
