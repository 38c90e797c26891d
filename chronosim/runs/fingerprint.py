"""Telling whether two builds play alike, which a version number doesn't when someone is working on the code.

A fingerprint holds the digests of a few fixed games, and of the files of any strategy that is not a plugin file itself.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from chronosim.inputs import Plugin
from chronosim.rules import published
from chronosim.runs.store.tables import TABLES
from chronosim.strategies import Strategy
from chronosim.studies import registry_for

if TYPE_CHECKING:
    from chronosim.engine import Action
    from chronosim.strategies import View

Fingerprint = Mapping[str, list[str]]

MOST_GAMES = 8
TAKING_SECONDS = 0.02  # for each strategy, which plays at least one game
CHECKING_SECONDS = 1.0
_NOT_THEIRS = ("chronosim", "__main__", "__mp_main__")


class _Aimless(Strategy):
    name = "aimless"

    def choose(self, view: View) -> Action:
        actions = view.legal_actions()
        return actions[int(view.rng.random() * len(actions))]


def take_fingerprint(plugins: Sequence[Plugin], specs: Sequence[str], like: Fingerprint | None = None) -> Fingerprint:
    """With `like`, it tries for as many games as that one holds."""
    from chronosim.bots import BUILT_IN

    registry = registry_for(plugins)
    used = list(dict.fromkeys(registry.factory(spec).strategy for spec in specs))
    probes: dict[str, type[Strategy]] = {"the engine": _Aimless}
    probes |= {f"the strategy {each.name}": each for each in used if each in BUILT_IN}
    fingerprint = {
        name: _games(probe, *((len(like.get(name, [])), CHECKING_SECONDS) if like else (MOST_GAMES, TAKING_SECONDS)))
        for name, probe in probes.items()
    }
    for name, path in _modules([each.__module__ for each in used if each not in BUILT_IN], plugins):
        fingerprint[f"the module {name}"] = [sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]]
    return fingerprint


def differences_from(old: Fingerprint, plugins: Sequence[Plugin], specs: Sequence[str]) -> list[str]:
    """How this build differs. Machines differ in how many games they have time for, so only the shared ones count."""
    return [
        f"{name} {'has changed' if name.startswith('the module') else 'plays differently'}"
        for name, digests in take_fingerprint(plugins, specs, like=old).items()
        if any(before != now for before, now in zip(old.get(name, []), digests, strict=False))
    ]


def _games(strategy: Callable[[], Strategy], most: int, seconds: float) -> list[str]:
    from chronosim.engine import Log
    from chronosim.strategies import play

    digests: list[str] = []
    spent = 0.0
    while len(digests) < most and spent < seconds:
        log, seed = Log(), len(digests)
        began = time.perf_counter()
        play(published(), [strategy() for _ in range(2 + seed % 4)], seed, log)
        spent += time.perf_counter() - began
        columns = (column for table in TABLES for _, column in sorted(log.columns(table).items()))
        digests.append(sha256(b"".join(column.astype("<i4").tobytes() for column in columns)).hexdigest()[:16])
    return digests


def _modules(homes: Sequence[str], plugins: Sequence[Plugin]) -> Iterator[tuple[str, Path]]:
    """The modules that strategies were defined in, and those that plugin files have imported from their own folders."""
    own = {Path(plugin.path) for plugin in plugins}
    folders = {path.parent for path in own}
    for name, module in sorted(sys.modules.items()) if homes else ():
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or not file.endswith(".py") or name.partition(".")[0] in _NOT_THEIRS:
            continue
        path = Path(file)
        imported_from = path.parents[: name.count(".") + (path.stem == "__init__") + 1][-1]
        if path not in own and (name in homes or imported_from in folders) and path.is_file():
            yield name, path
