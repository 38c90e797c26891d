"""Every strategy by name, and what a spec such as `planner:nodes=20000` means."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from chronosim.inputs import (
    Catalogue,
    Entry,
    File,
    InputError,
    Maker,
    Plugin,
    attach,
    blamed_on,
    find_option,
    located,
    near_match,
    options_of,
    parse_value,
    quote,
    split_commas,
)
from chronosim.strategies.strategy import Strategy


class Factory(Maker[Strategy]):
    """Call it for a new instance. `spec` is the text that names it in a run's tables."""

    def __init__(self, entry: Entry[Strategy], texts: Mapping[str, str], values: Mapping[str, Any]) -> None:
        super().__init__(entry.cls, values)
        self.entry, self.texts = entry, texts
        self.spec = f"{entry.name}:{','.join(map('='.join, texts.items()))}" if texts else entry.name


class Registry(Catalogue[Strategy]):
    def __init__(self, plugins: Iterable[Plugin], built_in: Iterable[type[Strategy]]) -> None:
        plugins = tuple(plugins)
        self.files = {each.named: each for each in plugins if each.named}  # by the name that an option gives each
        super().__init__(Strategy, "strategy", "chronosim.strategies", plugins, built_in)
        self._factories: dict[str, Factory] = {}

    def vet(self, cls: type[Strategy], name: str) -> None:
        if cls.choose is Strategy.choose:
            raise InputError(f"the class {cls.__name__} has no choose(self, view) method")

    def check(self, spec: str, folder: Path = Path()) -> str:
        """Return a spec in its one spelling, once its strategy has had the chance to refuse the options.

        A file that an option names is read from `folder`, and joins `files`.
        """
        list(self)  # an installed strategy may have the same name
        factory = self._factories[spec] = self._make(spec, folder)
        if factory.texts:  # any other failure is left to a worker, which may safely crash
            with blamed_on(f"strategy {quote(factory.spec)}"):
                factory()
        return factory.spec

    def factory(self, spec: str) -> Factory:
        if spec not in self._factories:
            self._factories[spec] = self._make(spec, None)
        return self._factories[spec]

    def _make(self, spec: str, folder: Path | None) -> Factory:
        entry, text = self._find(spec.strip())
        options = options_of(entry.cls)
        with located(f"strategy {quote(spec)}"):
            texts = _read_options(entry, text)
            values = {
                name: self._file(text, folder) if options[name].names_a_file else options[name].read(text)
                for name, text in texts.items()
            }
        return Factory(entry, texts, values)

    def _file(self, text: str, folder: Path | None) -> File:
        name = str(parse_value(text)) if text[0] in "'\"" else text
        if folder is not None or name not in self.files:
            found = attach(name, folder or Path())
            if self.files.setdefault(name, found).sha256 != found.sha256:
                raise InputError(f"{quote(name)} means both {found.path} and {self.files[name].path}; rename one")
        return self.files[name].as_file()

    def _find(self, spec: str) -> tuple[Entry[Strategy], str]:
        """The strategy that a spec starts with, and the text of its options."""
        ends = [len(spec), *(index for index, letter in enumerate(spec) if letter == ":")]
        for end in [end for end in ends if spec[:end] in self] or ends:
            if entry := self.get(spec[:end]):
                return entry, spec[end + 1 :]
        name = spec.partition(":")[0].strip()
        hint = near_match(name, [entry.name for entry in self])
        if "," in name:
            hint = "; give each strategy on its own, as in --strategy greedy --strategy random"
        elif not hint.endswith("?"):
            hint += "; add your own with --plugin FILE.py"
        raise InputError(f"unknown strategy {quote(name)}{hint}")


def _read_options(entry: Entry[Strategy], text: str) -> dict[str, str]:
    """Each option's text, from `key=value,key=value`."""
    given: dict[str, str] = {}
    for part in filter(None, split_commas(text)):
        key, _, value = (piece.strip() for piece in part.partition("="))
        name = find_option(entry.cls, key).name
        if not value:
            raise InputError(f"the option {name} needs a value, as in {entry.name}:{name}=VALUE")
        if name in given:
            raise InputError(f"the option {name} is given twice")
        given[name] = value
    for name, option in options_of(entry.cls).items():
        if option.required and name not in given:
            raise InputError(f"the option {name} has no default, so give it, as in {entry.name}:{name}=VALUE")
    return given
