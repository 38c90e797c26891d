"""Telling whether two builds play alike, which a version number doesn't when someone is working on the code.

A fingerprint holds digests of contents, each under the name that a message gives it.
"""

import sys
from collections.abc import Collection, Mapping
from hashlib import sha256
from itertools import chain
from pathlib import Path

from chronosim.inputs import modules_of
from chronosim.runs.store.open import Run
from chronosim.studies import Study, learners, registry_for, searchers

Fingerprint = Mapping[str, list[str]]

CODE = "chronosim's code"
_PACKAGE = Path(__file__).parents[1]
# The code that decides which games a run has, and how each goes.
_PLAYING = ("rules/**/*", "engine/**/*", "strategies/**/*", "bots/**/*", "studies/plan.py", "studies/lineups.py")
_WEIGHTS, _MODEL = ".json", ".model"


def take_fingerprint(study: Study) -> Fingerprint:
    """The digests of what plays a study, apart from its plugins' own files, which the study itself records."""
    specs, registry, can_learn = {*chain(*study.tables)}, registry_for(study.plugins), learners(study)
    shipped = (each.spec for each in searchers(specs, study) if "model" not in each.texts)
    data = {_MODEL if spec in can_learn else _WEIGHTS for spec in shipped}
    names = {registry.factory(spec).cls.__module__ for spec in specs}
    names |= {rule.__module__ for arm in study.arms for rule in arm.rules.house_rules()}
    modules = {name: sys.modules.get(name) for name in names if not name.startswith(("chronosim", "__main__"))}
    for plugin in study.plugins:
        modules |= modules_of(plugin)
    files = {name: Path(getattr(module, "__file__", None) or "") for name, module in sorted(modules.items())}
    return build_fingerprint(data) | {
        f"the module {name}": _digest(file) for name, file in files.items() if file.is_file()
    }


def build_fingerprint(suffixes: Collection[str] = (_WEIGHTS, _MODEL)) -> dict[str, list[str]]:
    """The digests of this installation's code, and of those kinds of its players' data."""
    code = [path for name in _PLAYING for path in sorted(_PACKAGE.glob(name)) if path.suffix in (".py", ".pxd")]
    data = sorted(path for path in _PACKAGE.glob("bots/**/*") if path.suffix in suffixes)
    return {CODE: _digest(*code)} | {f"chronosim's {path.name}": _digest(path) for path in data}


def changed(old: Fingerprint, new: Fingerprint) -> list[str]:
    """What both know of, and differ in."""
    return [name for name in new if old.get(name) and new[name] and old[name] != new[name]]


def build_differences(first: Run, second: Run) -> list[str]:
    """What played two runs' games and is known to differ between them, each as a message names it."""
    one, other = first.manifest.fingerprint, second.manifest.fingerprint
    is_unknown = bool(one.get(CODE)) != bool(other.get(CODE))  # the oldest runs don't say
    return changed(one, other) + ([CODE] if is_unknown else [])


def _digest(*files: Path) -> list[str]:
    return [sha256(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files)).hexdigest()[:16]]
