"""Calls the hooks of a game's house rules, or replays what they once did."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from functools import partial
from inspect import unwrap
from typing import TYPE_CHECKING, Any

from chronosim.engine.house.changes import carry_out
from chronosim.engine.house.effects import Effect
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.house.table import Table, whole
from chronosim.inputs import InputError
from chronosim.rules import HOOKS, Rules

if TYPE_CHECKING:
    from chronosim.engine.game import Game


class Hooks:
    """One instance of each house rule, and their `effects` so far. They act in the order of their names."""

    def __init__(self, rules: Rules) -> None:
        self.effects: list[Effect] = []
        self.rules: dict[str, object] = {rule.name: rule for rule in rules.house_rules()}
        self.users = {hook: [name for name, rule in self.rules.items() if getattr(rule, hook, None)] for hook in HOOKS}

    def copy(self) -> Hooks:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), effects=self.effects[:], rules=deepcopy(self.rules))
        return twin

    def call(self, game: Game, hook: str, step: int, occasion: int, *arguments: object) -> None:
        """`occasion` names the moment for a hook's chance, alike in every variant of a deal."""
        for number, name in enumerate(self.users[hook]):
            affect = partial(self._affect, game, Effect(step, hook, name, "", ()))
            table = Table(game, hook, (occasion * len(HOOKS) + HOOKS.index(hook)) * 64 + number, affect)
            method = getattr(self.rules[name], hook)
            try:
                answer = method(table, *arguments)
                if hook in ("order", "winners") and isinstance(answer, Iterable):
                    answer = list(answer)  # a generator runs now
            except KeyboardInterrupt:
                raise
            except InputError as error:
                raise HouseRuleFailed(name, hook, f"asked for the impossible: {error}") from error
            except BaseException as error:
                raise HouseRuleFailed(name, hook, f"raised {type(error).__name__}: {error}") from error
            finally:
                table._close()
            try:
                if hook in ("order", "winners"):
                    affect(hook, seats_in(answer))
            except InputError as error:
                code = getattr(unwrap(method), "__code__", None)
                place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
                raise HouseRuleFailed(name, hook, f"gave an impossible answer: {error}{place}") from None

    def _affect(self, game: Game, moment: Effect, what: str, details: tuple[Any, ...]) -> None:
        earlier = 0
        while earlier < len(self.effects) and self.effects[-1 - earlier].step == moment.step:
            earlier += 1
        if details := carry_out(game._state, what, details, 16 * game._actions_in_turn() + earlier):
            self.effects.append(moment._replace(what=what, details=details))


class Script(Hooks):
    """Stands in for the house rules of a game that has been played, and does just what they did then."""

    def __init__(self, effects: Iterable[Effect]) -> None:
        self.effects, self.rules = [], {}
        self.users = {hook: [] for hook in HOOKS}
        self.script: dict[tuple[int, str], list[Effect]] = {}
        for effect in effects:
            self.script.setdefault((effect.step, effect.hook), []).append(effect)

    def call(self, game: Game, hook: str, step: int, occasion: int, *arguments: object) -> None:
        for effect in self.script.get((step, hook), ()):
            if effect.what in ("order", "winners") and effect.what != hook:
                raise InputError(f'"{effect}" cannot be: only the hook {effect.what} decides that')
            self._affect(game, effect, effect.what, effect.details)


def seats_in(answer: object) -> tuple[int, ...]:
    if not isinstance(answer, list):
        raise InputError(f"it must return a list of seats, not {answer!r:.40}")
    return tuple(whole(seat, "a seat") for seat in answer)
