"""A strategy's options: found from its annotations, and checked against them."""

import inspect
import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, Literal, get_args, get_origin

from chronosim.inputs import InputError, parse_value, quote, spell
from chronosim.strategies.strategy import Strategy

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Option:
    name: str
    annotation: Any
    default: Any
    is_keyword: bool  # of __init__, rather than a class attribute

    def describe(self) -> str:
        """Such as `nodes: int = 5000`."""
        kind = get_args(self.annotation)[0] if get_origin(self.annotation) is Annotated else self.annotation
        if get_origin(kind) is Literal:
            words = " | ".join(map(spell, get_args(kind)))
        elif isinstance(kind, type) and issubclass(kind, Enum):
            words = " | ".join(spell(member.value) for member in kind)
        else:
            words = kind.__name__ if isinstance(kind, type) else str(kind).replace("typing.", "")
        default = self.default.value if isinstance(self.default, Enum) else self.default
        return f"{self.name}: {words}" + (" (required)" if default is REQUIRED else f" = {spell(default)}")

    def read(self, text: str) -> Any:
        """The value that `text` means for this option's type."""
        value = parse_value(text)
        if type(value) is self.annotation is not float:
            return value  # the usual case, which spares each worker the import below
        from pydantic import PydanticUserError, TypeAdapter, ValidationError

        guesses = [*([None] if text.lower() == "none" else []), value, text, text.lower()]
        with suppress(ValueError):
            guesses.append(float(text))  # such as .5, which is not TOML
        complaints = []
        for guess in guesses:
            try:
                return TypeAdapter(self.annotation).validate_json(json.dumps(guess, allow_nan=False), strict=True)
            except ValidationError as error:
                complaints.append(error.errors()[0]["msg"].replace("Input should", "it should"))
            except PydanticUserError:
                raise InputError(f"the option {self.name} has a type that cannot be given as text") from None
            except (TypeError, ValueError):
                complaints.append("it should be a finite number, a word or a list")
        raise InputError(f"{self.name} cannot be {quote(value)}: {complaints[0]}")


def options_of(strategy: type[Strategy]) -> dict[str, Option]:
    """The keywords of `__init__`, then the annotated class attributes that have a default."""
    options: dict[str, Option] = {}
    for owner in (owner for owner in strategy.__mro__[:-1] if "__init__" in vars(owner)):
        parameters = list(inspect.signature(vars(owner)["__init__"]).parameters.values())[1:]
        for each in parameters:
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                annotation = _resolved(each.annotation, each.default, owner)
                options.setdefault(each.name, Option(each.name, annotation, each.default, is_keyword=True))
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break  # otherwise the rest are taken to go to the base class
    for owner in strategy.__mro__[:-1]:
        for name, annotation in inspect.get_annotations(owner).items():
            if hasattr(strategy, name) and not re.match(r"(\w+\.)?(ClassVar|Final)\b", str(annotation)):
                default = getattr(strategy, name)
                options.setdefault(name, Option(name, _resolved(annotation, default, owner), default, is_keyword=False))
    return {name: option for name, option in options.items() if name != "name" and not name.startswith("_")}


def _resolved(annotation: Any, default: Any, owner: type) -> Any:
    """The annotation as a type. Without one that can be read, an option has the type of its default."""
    if isinstance(annotation, str):
        try:
            return eval(annotation, dict(vars(sys.modules[owner.__module__])))
        except Exception:  # such as a name imported only for type checkers
            annotation = REQUIRED
    if annotation is REQUIRED:
        return type(default) if isinstance(default, bool | int | float | str) else Any
    return annotation
