"""The options of a strategy or a house rule: found from its annotations, checked against them, and handed to it."""

import dataclasses
import inspect
import json
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args, get_origin

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from chronosim.inputs.errors import InputError
from chronosim.inputs.plugins.importing import is_of_a_plugin
from chronosim.inputs.plugins.plugin import File
from chronosim.inputs.text import parse_value
from chronosim.inputs.wording import fold, near_match, quote, spell

REQUIRED = inspect.Parameter.empty
Made = TypeVar("Made")

# Since Python 3.14 annotations are evaluated when asked for, and may name what only a type checker imports.
_SIGNATURE: dict[str, Any] = {}
_ANNOTATIONS: dict[str, Any] = {}
if sys.version_info >= (3, 14):
    from annotationlib import Format

    _SIGNATURE, _ANNOTATIONS = {"annotation_format": Format.FORWARDREF}, {"format": Format.FORWARDREF}


@dataclass(frozen=True)
class Option:
    name: str
    annotation: Any
    default: Any
    is_keyword: bool  # of __init__, rather than a class attribute

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def names_a_file(self) -> bool:
        return File in (self.annotation, *get_args(self.annotation))

    def describe(self) -> str:
        """Such as `nodes: int = 5000`."""
        kind = get_args(self.annotation)[0] if get_origin(self.annotation) is Annotated else self.annotation
        if get_origin(kind) is Literal:
            words = " | ".join(map(spell, get_args(kind)))
        elif isinstance(kind, type) and issubclass(kind, Enum):
            words = " | ".join(spell(member.value) for member in kind)
        else:
            words = kind.__name__ if isinstance(kind, type) else re.sub(r"\b([a-z_]+\.)+", "", str(kind))
        default = self.default.value if isinstance(self.default, Enum) else self.default
        return f"{self.name}: {words}" + (
            " (required)" if self.required else f" = {'none' if default is None else spell(default)}"
        )

    def read(self, text: str) -> Any:
        """The value that `text` means for this option's type."""
        others: list[object] = [text]
        with suppress(ValueError):
            others.append(float(text))  # such as .5, which is not TOML
        return self.take(parse_value(text), *others)

    def take(self, value: Any, *others: object) -> Any:
        """Plain data as this option's type, or else the first of `others` that can be."""
        if type(value) is self.annotation is not float:
            return value
        if self.names_a_file and value is not None:
            raise InputError(f"the option {self.name} names a file, as only a strategy's option can")
        word = value.lower() if isinstance(value, str) else value
        complaints = []
        for guess in [*[None] * (word == "none"), value, *others, word]:
            try:
                return TypeAdapter(self.annotation).validate_json(json.dumps(guess, allow_nan=False), strict=True)
            except ValidationError as error:
                complaints.append(error.errors()[0]["msg"].replace("Input should", "it should"))
            except PydanticUserError:
                raise InputError(f"the option {self.name} has a type that cannot be given as text") from None
            except (TypeError, ValueError):
                complaints.append("it should be a finite number, a word or a list")
        raise InputError(f"{self.name} cannot be {quote(value)}: {complaints[0]}")


def options_of(cls: type) -> dict[str, Option]:
    """The keywords of `__init__`, then the annotated class attributes that have a default."""
    options: dict[str, Option] = {}
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    made = {each.name: each.default_factory() for each in fields if each.init and callable(each.default_factory)}
    for owner in (owner for owner in cls.__mro__[:-1] if "__init__" in vars(owner)):
        parameters = list(inspect.signature(vars(owner)["__init__"], **_SIGNATURE).parameters.values())[1:]
        for each in parameters:
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                default = made.get(each.name, each.default)
                options.setdefault(each.name, Option(each.name, _type(each.annotation, default, owner), default, True))
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break  # otherwise the rest are taken to go to the base class
    for owner in cls.__mro__[:-1]:
        for name, annotation in inspect.get_annotations(owner, **_ANNOTATIONS).items():
            default = getattr(cls, name, REQUIRED)
            is_slot = inspect.ismemberdescriptor(default)
            if default is not REQUIRED and not is_slot and not re.search(r"\b(ClassVar|Final)\b", str(annotation)):
                options.setdefault(name, Option(name, _type(annotation, default, owner), default, False))
    return {name: option for name, option in options.items() if name != "name" and not name.startswith("_")}


def _type(annotation: Any, default: Any, owner: type) -> Any:
    """The annotation as a type. Without one that can be read, an option has the type of its default."""
    annotation = getattr(annotation, "__forward_arg__", annotation)
    if isinstance(annotation, str):
        try:
            return eval(annotation, dict(vars(sys.modules[owner.__module__])))
        except Exception:  # such as a name imported only for type checkers
            annotation = REQUIRED
    if annotation is REQUIRED:
        return type(default) if isinstance(default, bool | int | float | str) else Any
    return annotation


def find_option(cls: type, key: str) -> Option:
    options = options_of(cls)
    found = options.get(key) or next((each for name, each in options.items() if fold(name) == fold(key)), None)
    if found is None:
        hint = near_match(key, options) if options else f"; {name_of(cls) or cls.__name__} takes no options"
        raise InputError(f"unknown option {quote(key)}{hint}")
    return found


def name_of(cls: type) -> Any:
    """The name that a class has of its own, if any. A dataclass with slots keeps it as a field's default."""
    name = vars(cls).get("name")
    if inspect.ismemberdescriptor(name):
        return getattr(getattr(cls, "__dataclass_fields__", {}).get("name"), "default", None)
    return name


class Maker(Generic[Made]):
    """Call it for a new instance with these options. No instance can leave anything in a list for the next."""

    def __init__(self, cls: type[Made], given: Mapping[str, Any]) -> None:
        self.cls = cls
        options = options_of(cls)
        values = {name: each.default for name, each in options.items() if isinstance(each.default, list | dict | set)}
        shared = {name: value for name, value in _lists_of(cls).items() if name not in options}
        values.update(given)
        self._keywords = {
            name: value for name, value in values.items() if name not in options or options[name].is_keyword
        }
        self._attributes = shared | {name: value for name, value in values.items() if name not in self._keywords}

    def __call__(self) -> Made:
        if not self._attributes:
            return self.cls(**deepcopy(self._keywords)) if self._keywords else self.cls()
        instance = self.cls.__new__(self.cls)
        for name, value in deepcopy(self._attributes).items():
            object.__setattr__(instance, name, value)
        self.cls.__init__(instance, **deepcopy(self._keywords))
        return instance


def _lists_of(cls: type) -> dict[str, Any]:
    """What a plugin's class declares like `seen = []`. A ClassVar, CONSTANT or _private name is meant to be shared."""
    found = {}
    for owner in filter(is_of_a_plugin, reversed(cls.__mro__)):
        annotated = inspect.get_annotations(owner, **_ANNOTATIONS)
        for name, value in vars(owner).items():
            if isinstance(value, list | dict | set) and name[0].islower() and name not in annotated:
                found[name] = getattr(cls, name)
    return found
