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
from chronosim.inputs import BUILT_IN_ORIGIN, modules_of
from chronosim.studies import Study, registry_for, takes_a_model

if TYPE_CHECKING:
    from chronosim.strategies.registry import Factory

Fingerprint = Mapping[str, list[str]]

CODE = "chronosim's code"
_PACKAGE = Path(chronosim.__file__).parent
# The code that decides which games a run has, and how each goes.
_PLAYING = ("rules/**/*", "engine/**/*", "strategies/**/*", "bots/**/*", "studies/plan.py", "studies/lineups.py")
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
        **{f"the module {name}": _digest([file]) for name, file in files.items() if file.is_file()},
    }


def build_fingerprint(suffixes: Collection[str] = (_WEIGHTS, _MODEL)) -> Fingerprint:
    """Of this installation's code, and of those kinds of its players' data."""
    code = [path for name in _PLAYING for path in sorted(_PACKAGE.glob(name)) if path.suffix in (".py", ".pxd")]
    data = sorted(path for path in (_PACKAGE / "bots").rglob("*") if path.suffix in suffixes)
    return {CODE: _digest(code), **{f"chronosim's {path.name}": _digest([path]) for path in data}}


def _data_of(player: Factory) -> set[str]:
    """The kinds of chronosim's data that a player reads. What a plugin reads is checked by its games."""
    if player.entry.origin != BUILT_IN_ORIGIN or player.entry.name == "random" or "model" in player.texts:
        return set()
    return {_MODEL} if takes_a_model(player) else {_WEIGHTS}


def changed(old: Fingerprint, new: Fingerprint) -> list[str]:
    """What both know of, and differ in."""
    return [name for name in new if old.get(name) and new[name] and old[name] != new[name]]


def _digest(files: Iterable[Path]) -> list[str]:
    return [sha256(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)).hexdigest()[:16]]
