"""House rules: their base class, finding one by name, and its options as keys of the rules."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from types import CodeType
from typing import Any, ClassVar

from pydantic_core import PydanticSerializationError, to_jsonable_python

from chronosim.inputs import (
    Catalogue,
    Entry,
    InputError,
    Maker,
    Plugin,
    blamed_on,
    find_option,
    fold,
    located,
    near_match,
    options_of,
    quote,
    shipped_plugins,
)
from chronosim.rules.named import frozen, thawed

HOOKS = ("before_turn", "after_action", "after_turn", "order", "winners")


class HouseRule:
    """A rule in Python. One new instance is made for each game.

    Give it a `name`, and any of the hooks `before_turn(table)`, `after_action(table, action)`, `after_turn(table)`,
    `order(table)` and `winners(table)`. An annotated attribute with a default becomes the key `house.NAME.OPTION`.
    """

    name: ClassVar[str]


class HouseRules(Catalogue[HouseRule]):
    def __init__(self, plugins: Iterable[Plugin]) -> None:
        super().__init__(HouseRule, "house rule", "chronosim.house_rules", plugins)

    def key(self, name: str) -> str:
        return fold(name)

    def vet(self, cls: type[HouseRule], name: str) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", fold(name)):
            raise InputError(f"the name {quote(name)} becomes a key, so write it with letters, digits and _ alone")
        members = {each: inspect.unwrap(getattr(cls, each)) for each in dir(cls) if not each.startswith("__")}
        code = {each: value.__code__ for each, value in members.items() if hasattr(value, "__code__")}
        called = {each for method in code.values() for each in _names_in(method)}
        for method in sorted(code.keys() - called - set(HOOKS)):
            hint = near_match(method, HOOKS)
            if method[0] != "_" and (hint.endswith("?") or code[method].co_varnames[1:2] == ("table",)):
                raise InputError(f"{cls.__name__}.{method} is no hook, and would never be called{hint}")
        for hook in HOOKS:
            if members.get(hook) is not None and not callable(members[hook]):
                raise InputError(f"{cls.__name__}.{hook} has the name of a hook, so it must be a method")
        if not any(callable(getattr(cls, hook, None)) for hook in HOOKS):
            raise InputError(f"the class {cls.__name__} has no hook; give it one of {', '.join(HOOKS)}")

    def find(self, name: str) -> Entry[HouseRule]:
        if entry := self.get(name):
            return entry
        hint = near_match(name, [each.name for each in self])
        if name in [path.stem for path in shipped_plugins()]:
            hint = f"; chronosim comes with it, so add --plugin {name}"
        elif not hint.endswith("?"):
            hint += "; add your own with --plugin FILE.py"
        raise InputError(f"unknown house rule {quote(name)}{hint}")

    def defaults(self, name: str) -> dict[str, Any]:
        """The options' defaults, as far as they are plain data."""
        found = {}
        for option in options_of(self.find(name).cls).values():
            with suppress(PydanticSerializationError):
                if not option.required:
                    found[fold(option.name)] = _stored(option.default)
        return found

    def value(self, name: str, key: str, given: Any) -> Any:
        """An option's value as it is stored. None stands for the default, unless the option can be None."""
        cls = self.find(name).cls
        with located(f"house.{name}"):
            option = find_option(cls, key)
            try:
                return _stored(option.take(thawed(given)))
            except InputError:
                if given is None and not option.required:
                    return _stored(option.default)
                raise

    def maker(self, name: str, values: Mapping[str, Any]) -> Maker[HouseRule]:
        """Return what makes an instance for each game. One is made now, so that the rule can refuse its options."""
        cls, defaults = self.find(name).cls, self.defaults(name)
        with located(f"house.{name}"):
            given = {}
            for key, value in values.items():
                option = find_option(cls, key)
                if key not in defaults or value != defaults[key]:
                    given[option.name] = option.take(thawed(value))
            for option in options_of(cls).values():
                if option.required and option.name not in given:
                    raise InputError(f"the option {option.name} has no default, so set house.{name}.{option.name}")
        maker = Maker(cls, given)
        with blamed_on(f"house.{name}"):
            maker()
        return maker


def _names_in(code: CodeType) -> Iterator[object]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names_in(constant) if isinstance(constant, CodeType) else [constant]


def _stored(value: Any) -> Any:
    plain = to_jsonable_python(value, inf_nan_mode="strings")
    return frozen(sorted(plain, key=repr) if isinstance(value, set | frozenset) else plain)
