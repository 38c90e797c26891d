"""Telling whether two builds play alike, which a version number doesn't when someone is working on the code.

A fingerprint holds digests of contents, each under the name that a message gives it.
"""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import chronosim
from chronosim.inputs import BUILT_IN_ORIGIN, modules_of, options_of
from chronosim.studies import Plan, Study, registry_for

if TYPE_CHECKING:
    from chronosim.strategies.registry import Factory

Fingerprint = Mapping[str, list[str]]

CODE = "chronosim's code"
PLAN = "the order of games"
_PACKAGE = Path(chronosim.__file__).parent
_PLAYING = ("rules", "engine", "strategies", "bots")  # the packages that decide how a game goes
_WEIGHTS, _MODEL = ".json", ".model"


def take_fingerprint(study: Study) -> Fingerprint:
    registry = registry_for(study.plugins)
    players = [registry.factory(spec) for setting in study.settings for spec in setting.strategies]
    classes: set[type] = {player.strategy for player in players}
    classes |= {type(rule) for arm in study.arms for rule in arm.rules.house_rules()}
    # The plugins' own files are in the study. These are the installed ones, and those on a path that a plugin set.
    names = {each.__module__ for each in classes if not each.__module__.startswith(("chronosim", "__main__"))}
    modules = {name: sys.modules.get(name) for name in names}
    for plugin in study.plugins:
        modules |= modules_of(plugin)
    files = {name: Path(getattr(module, "__file__", None) or "") for name, module in sorted(modules.items())}
    return {
        **build_fingerprint({suffix for player in players for suffix in _data_of(player)}),
        **{f"the module {name}": _digest_of([file]) for name, file in files.items() if file.is_file()},
        PLAN: _order_of_games(Plan.of(study)),
    }


def build_fingerprint(suffixes: Collection[str] = (_WEIGHTS, _MODEL)) -> Fingerprint:
    """Of this installation's code, and of those kinds of its players' data."""
    code = [
        path for name in _PLAYING for path in sorted((_PACKAGE / name).rglob("*")) if path.suffix in (".py", ".pxd")
    ]
    data = sorted(path for path in (_PACKAGE / "bots").rglob("*") if path.suffix in suffixes)
    return {CODE: _digest_of(code), **{f"chronosim's {path.name}": _digest_of([path]) for path in data}}


def _data_of(player: Factory) -> set[str]:
    """The kinds of chronosim's data that a player reads. What a plugin reads is checked by its games."""
    if player.entry.origin != BUILT_IN_ORIGIN or player.entry.name == "random" or "model" in player.texts:
        return set()
    return {_MODEL} if "model" in options_of(player.strategy) else {_WEIGHTS}


def changed(old: Fingerprint, new: Fingerprint) -> list[str]:
    """What both know of, and differ in."""
    return [name for name in new if old.get(name) and new[name] and old[name] != new[name]]


def _digest_of(files: Iterable[Path]) -> list[str]:
    return _digest(file.read_bytes().replace(b"\r\n", b"\n") for file in files)


def _digest(contents: Iterable[bytes]) -> list[str]:
    return [sha256(b"".join(contents)).hexdigest()[:16]]


def _order_of_games(plan: Plan) -> list[str]:
    """Of a hundred games, spread over the first deals."""
    size = plan.size(100)
    matches = map(plan.match, range(0, size, size // 100))
    return _digest([ascii([(each.game, each.labels[0], each.seed, each.seats) for each in matches]).encode()])
