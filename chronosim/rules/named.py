"""A section of the rules whose keys the user names."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")


class Named(dict[str, Value]):
    """Read-only, in the order of the names, and read like any other section: `rules.terrain.swamp`."""

    def __init__(self, values: Mapping[str, Value] | Iterable[tuple[str, Value]] = ()) -> None:
        super().__init__(sorted(dict(values).items()))

    def __getattr__(self, name: str) -> Value:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Every game looks up its setup by this."""
        return hash(tuple(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("rules are read-only; load others with load_rules")

    __setitem__ = __delitem__ = __setattr__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def frozen(value: Any) -> Any:
    """Plain data that can be hashed."""
    if isinstance(value, Mapping):
        return Named({key: frozen(item) for key, item in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def thawed(value: Any) -> Any:
    """Plain data as JSON has it."""
    if isinstance(value, Mapping):
        return {key: thawed(item) for key, item in value.items()}
    return list(map(thawed, value)) if isinstance(value, list | tuple) else value
