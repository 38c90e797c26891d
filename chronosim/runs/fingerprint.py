"""Telling whether two builds play alike, which a version number doesn't when someone is working on the code.

A fingerprint holds digests of contents, each under the name that a message gives it.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import chronosim
from chronosim.bots import BUILT_IN
from chronosim.inputs import Plugin, helpers_of, split_commas
from chronosim.studies import Plan, Study, registry_for

Fingerprint = Mapping[str, list[str]]

CODE = "chronosim's code"
PLAN = "the order of games"
_PACKAGE = Path(chronosim.__file__).parent
_PLAYING = ("rules", "engine", "strategies", "bots")  # the packages that decide how a game goes
_NOT_THEIRS = ("chronosim", "__main__", "__mp_main__")


def specs_of(study: Study) -> tuple[str, ...]:
    return tuple(dict.fromkeys(spec for setting in study.settings for spec in setting.strategies))


def take_fingerprint(study: Study) -> Fingerprint:
    specs = specs_of(study)
    registry = registry_for(study.plugins)
    homes = [each.__module__ for spec in specs if (each := registry.factory(spec).strategy) not in BUILT_IN]
    return {
        **build_fingerprint(),
        **{f"the file {path}": _digest([content]) for (_, path), content in named_files(specs).items()},
        **{f"the module {name}": _digest([_text(path)]) for name, path in _modules(homes, study.plugins)},
        **{
            f"the module {name}": _digest([source.replace(b"\r\n", b"\n")])
            for plugin in study.plugins
            for name, source in helpers_of(plugin).items()
        },
        PLAN: _order_of_games(Plan.of(study)),
    }


def build_fingerprint() -> Fingerprint:
    """Of this installation's code, and of the data that its players come with."""
    code = [_text(path) for package in _PLAYING for path in sorted((_PACKAGE / package).rglob("*.py"))]
    data = sorted(path for path in (_PACKAGE / "bots").rglob("*") if path.suffix in (".json", ".model"))
    return {CODE: _digest(code), **{f"chronosim's {path.name}": _digest([_text(path)]) for path in data}}


def changed(old: Fingerprint, new: Fingerprint) -> list[str]:
    """What both know of, and differ in. Older runs hold lists of games' digests, which differ in length."""
    return [name for name in new if any(a != b for a, b in zip(old.get(name, []), new[name], strict=False))]


def named_files(specs: Iterable[str]) -> dict[tuple[str, str], bytes]:
    """The files that built-in players' options name, as in `master:model=house.model`, by spec and path."""
    built_in = {strategy.name for strategy in BUILT_IN}
    files = {}
    for spec in specs:
        name, _, options = spec.partition(":")
        for option in split_commas(options) if name in built_in else ():
            key, _, value = option.partition("=")
            if key == "model" and (path := Path(value := value.strip("\"'"))).is_file():
                files[spec, value] = path.read_bytes()
    return files


def _text(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


def _digest(contents: Iterable[bytes]) -> list[str]:
    return [sha256(b"".join(contents)).hexdigest()[:16]]


def _order_of_games(plan: Plan) -> list[str]:
    """Of a hundred games, spread over the first deals."""
    size = plan.size(100)
    matches = map(plan.match, range(0, size, size // 100))
    return _digest([ascii([(each.game, each.labels[0], each.seed, each.seats) for each in matches]).encode()])


def _modules(homes: Sequence[str], plugins: Sequence[Plugin]) -> Iterator[tuple[str, Path]]:
    """The modules that strategies were defined in, and those that plugin files have imported from their own folders."""
    own = {Path(plugin.path) for plugin in plugins}
    folders = {path.parent for path in own}
    for name, module in sorted(sys.modules.items()) if homes or plugins else ():
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or not file.endswith(".py") or name.partition(".")[0] in _NOT_THEIRS:
            continue
        path = Path(file)
        imported_from = path.parents[: name.count(".") + (path.stem == "__init__") + 1][-1]
        if path not in own and (name in homes or imported_from in folders) and path.is_file():
            yield name, path
