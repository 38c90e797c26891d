"""Telling whether two builds play alike, which a version number doesn't when someone is working on the code.

A fingerprint holds digests of contents, each under the name that a message gives it.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path

import chronosim
from chronosim.inputs import helpers_of
from chronosim.studies import Plan, Study, registry_for

Fingerprint = Mapping[str, list[str]]

CODE = "chronosim's code"
PLAN = "the order of games"
_PACKAGE = Path(chronosim.__file__).parent
_PLAYING = ("rules", "engine", "strategies", "bots")  # the packages that decide how a game goes


def take_fingerprint(study: Study) -> Fingerprint:
    registry = registry_for(study.plugins)
    classes: set[type] = {registry.factory(spec).strategy for setting in study.settings for spec in setting.strategies}
    classes |= {type(rule) for arm in study.arms for rule in arm.rules.house_rules()}
    modules = dict(_installed(classes))
    for plugin in study.plugins:
        modules |= helpers_of(plugin)
    return {
        **build_fingerprint(),
        **{f"the module {name}": _digest([_unix(source)]) for name, source in sorted(modules.items())},
        PLAN: _order_of_games(Plan.of(study)),
    }


def build_fingerprint() -> Fingerprint:
    """Of this installation's code, and of the data that its players come with."""
    code = [_unix(path.read_bytes()) for package in _PLAYING for path in sorted((_PACKAGE / package).rglob("*.py"))]
    data = sorted(path for path in (_PACKAGE / "bots").rglob("*") if path.suffix in (".json", ".model"))
    return {CODE: _digest(code), **{f"chronosim's {path.name}": _digest([_unix(path.read_bytes())]) for path in data}}


def changed(old: Fingerprint, new: Fingerprint) -> list[str]:
    """What both know of, and differ in. Older runs hold lists of games' digests, which differ in length."""
    return [name for name in new if any(a != b for a, b in zip(old.get(name, []), new[name], strict=False))]


def _installed(classes: Iterable[type]) -> Iterator[tuple[str, bytes]]:
    """The source of the modules that define classes, unless they are chronosim's or a plugin's own."""
    for name in {each.__module__ for each in classes}:
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        if not name.startswith(("chronosim", "__main__")) and file.endswith(".py") and Path(file).is_file():
            yield name, Path(file).read_bytes()


def _unix(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def _digest(contents: Iterable[bytes]) -> list[str]:
    return [sha256(b"".join(contents)).hexdigest()[:16]]


def _order_of_games(plan: Plan) -> list[str]:
    """Of a hundred games, spread over the first deals."""
    size = plan.size(100)
    matches = map(plan.match, range(0, size, size // 100))
    return _digest([ascii([(each.game, each.labels[0], each.seed, each.seats) for each in matches]).encode()])
