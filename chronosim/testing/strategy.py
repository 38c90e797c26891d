"""The contract of a strategy."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from chronosim.engine import Game
from chronosim.inputs import File, Maker, attach, find_option, options_of
from chronosim.rules import published, with_overrides
from chronosim.strategies import Strategy, StrategyFailed, View, decide, view_of
from chronosim.testing.trials import OPTIONAL_TRIALS, TRIALS, breach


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
            for deals_anew in (False, True):
                _play(maker, players, overrides, seed, deals_anew)
        except AssertionError as error:
            if seed < len(TRIALS):
                raise
            warnings.warn(f"under the optional rules, {error}", stacklevel=2)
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


def _play(make: Callable[[], Strategy], players: int, overrides: dict[str, Any], seed: int, deals_anew: bool) -> None:
    """Two instances play each seat in step, and must agree.

    Each keeps one view throughout, as in a run. With `deals_anew`, one is instead shown at each decision a game that
    differs only in what is hidden from it.
    """
    game, seeds = Game(with_overrides(published(), overrides), players, seed), count(1000 * seed)
    pairs = [(make(), make()) for _ in range(players)]
    kept = [(View(game, seat, seed), View(game, seat, seed)) for seat in range(players)]
    name = type(pairs[0][0]).__name__
    while not game.over:
        views = kept[game.actor]
        why = "from the same seed; draw only from view.rng, and share nothing between instances"
        if deals_anew:
            shared, shuffled = next(seeds), view_of(game, next(seeds)).sample()
            views = view_of(game, shared), view_of(shuffled, shared)
            why = "once the hidden cards were dealt anew; use only the view's public names"
        try:
            one, other = map(decide, pairs[game.actor], views)
        except StrategyFailed as failure:
            raise breach(f"{name} {failure.reason}", overrides, game.position()) from failure.__cause__
        if one != other:
            raise breach(f'{name} chose "{one}", but "{other}" {why}', overrides, game.position())
        game.apply(one)
