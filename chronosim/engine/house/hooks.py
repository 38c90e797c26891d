"""Calls the hooks of a game's house rules, or replays what they once did."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy, deepcopy
from functools import partial
from inspect import unwrap
from typing import Any

from chronosim.engine.house.changes import carry_out
from chronosim.engine.house.copies import matters_to_trials
from chronosim.engine.house.effects import Effect
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.house.table import Table, Withheld, integer
from chronosim.engine.state import State
from chronosim.engine.words import READS_DICE
from chronosim.inputs import InputError, quote
from chronosim.rules import HOOKS, Rules


class Hooks:
    """One instance of each house rule, and their `effects` so far. They act in the order of their names."""

    def __init__(self, rules: Rules, instances: Iterable[Any]) -> None:
        self.rules = rules
        self.effects: list[Effect] = []
        self.instances: dict[str, object] = {rule.name: rule for rule in instances}
        self.users = {
            hook: [name for name, rule in self.instances.items() if getattr(rule, hook, None)] for hook in HOOKS
        }
        self.tried = [name for name, rule in self.instances.items() if matters_to_trials(rule)]
        self.turn_began = 0  # the number of the turn's first step
        self.throws = 0  # how many calls have reached for the dice
        self.withheld = 0  # the flags of what stops a hook that reads it

    def copy(self) -> Hooks:
        twin = copy(self)
        twin.effects, twin.instances = self.effects[:], deepcopy(self.instances)
        return twin

    def call(self, state: State, hook: str, step: int, *arguments: object) -> None:
        """Call one hook of every rule, after `step` actions of the game."""
        for number, name in enumerate(self.users[hook]):
            affect = partial(self._affect, state, Effect(step, hook, name, "", ()))
            # The dice depend on the moment within the turn, so they fall alike in every variant of a deal.
            occasion = ((1024 * state.turn + step - self.turn_began) * len(HOOKS) + HOOKS.index(hook)) * 64 + number
            table = Table(state, self.rules, hook, (state.deck_key, occasion), affect, self.withheld)
            method = getattr(self.instances[name], hook)
            try:
                answer = method(table, *arguments)
                if hook in ("order", "winners") and isinstance(answer, Iterable):
                    answer = list(answer)  # a generator runs now
            except Withheld:
                continue
            except KeyboardInterrupt:
                raise
            except InputError as error:
                raise HouseRuleFailed(name, hook, f"asked for the impossible: {error}") from error
            except BaseException as error:
                raise HouseRuleFailed(name, hook, f"raised {type(error).__name__}: {error}") from error
            finally:
                table.close()
                self.throws += bool(table.read & READS_DICE)
            try:
                if hook in ("order", "winners"):
                    affect(hook, seats_in(answer))
            except InputError as error:
                code = getattr(unwrap(method), "__code__", None)
                place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
                raise HouseRuleFailed(name, hook, f"gave an impossible answer: {error}{place}") from None

    def _affect(self, state: State, moment: Effect, what: str, details: tuple[Any, ...]) -> None:
        if what == "set" and self.instances:
            self._refuse_second_setter(moment, details[0])
        earlier = 0
        while earlier < len(self.effects) and self.effects[-1 - earlier].step == moment.step:
            earlier += 1
        if details := carry_out(state, what, details, 16 * (moment.step - self.turn_began) + earlier):
            self.effects.append(moment._replace(what="set" if what == "adjust" else what, details=details))

    def _refuse_second_setter(self, moment: Effect, key: str) -> None:
        """A rule that set a key after another would silently undo the first."""
        for effect in reversed(self.effects):
            if effect.step < self.turn_began or (effect.step == self.turn_began and effect.hook != "before_turn"):
                return
            if effect.what == "set" and effect.details[0] == key and effect.rule != moment.rule:
                raise InputError(
                    f"the house rules {quote(effect.rule)} and {quote(moment.rule)} both set {key} in one turn, so one"
                    f' would undo the other; to make them add up, have each call table.adjust("{key}", AMOUNT)'
                )


class Script(Hooks):
    """Stands in for the house rules of a game that has been played, and does just what they did then."""

    def __init__(self, rules: Rules, effects: Iterable[Effect]) -> None:
        super().__init__(rules, ())
        self.script: dict[tuple[int, str], list[Effect]] = {}
        for effect in effects:
            self.script.setdefault((effect.step, effect.hook), []).append(effect)

    def call(self, state: State, hook: str, step: int, *arguments: object) -> None:
        for effect in self.script.get((step, hook), ()):
            if effect.what in ("order", "winners") and effect.what != hook:
                raise InputError(f'"{effect}" cannot be: only the hook {effect.what} decides that')
            self._affect(state, effect, effect.what, effect.details)


def seats_in(answer: object) -> tuple[int, ...]:
    if not isinstance(answer, list):
        raise InputError(f"it must return a list of seats, not {answer!r:.40}")
    return tuple(integer(seat, "a seat") for seat in answer)
