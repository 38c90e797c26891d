"""Loading a study: its file, with the command line's flags or Python's keywords on top."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chronosim.inputs import InputError, as_list, located, name_of, plugins_from, shipped_configs, spell, wrong_type
from chronosim.rules import Rules, flatten
from chronosim.studies.building import Builder, Layer
from chronosim.studies.file import (
    StudyFile,
    check_study_file,
    find_study,
    read_set_flag,
    read_study_file,
    read_vary_flag,
)
from chronosim.studies.study import Study

FLAGS = {"strategies": "strategy", "plugins": "plugin"}  # those that are not named as their keys are
REPEATED = ("strategies", "plugins", "rules", "set", "vary", "confirm")  # the keys whose flags a study remembers


def study_from_flags(
    source: str | Path | None = None, *, sets: Sequence[str] = (), varies: Sequence[str] = (), **flags: Any
) -> Study:
    """The study at a path or of a shipped name, or the default one.

    `sets` and `varies` are as they are typed. The other flags have the names of a study's keys.
    """
    keys: dict[str, Any] = {"set": {}, "vary": {}}
    keys |= {key: value for key, value in flags.items() if value not in (None, (), [])}
    for text in sets:
        with located(f"--set {text}"):
            keys["set"].update([read_set_flag(text)])  # as with other flags, the last one wins
    for text in varies:
        with located(f"--vary {text[:100]}"):
            key, values = read_vary_flag(text)
            if keys["vary"].setdefault(key, values) is not values:
                raise InputError(f"{key} is varied twice; list all its values in one flag")
    given = check_study_file(_plain(keys))
    study = Builder(
        _file_layer(source), Layer(given, None, lambda key: "" if key == "strategies" else _flag(key))
    ).build()
    return _with_arguments(study, source, given, sets, varies)


def load_study(source: str | os.PathLike[str] | None = None, **keys: Any) -> Study:
    """A study by its name or path, or the default one, with any of a study file's keys on top, ready for `run_study`.

    Keys act as their flags do: `set`, `vary` and `plugins` add to the file's, and the others replace them. `rules` may
    be a Rules, and a strategy or a plugin may be a class.

    >>> load_study("surcharges", games=100, set={"cost.travel": 2}).games
    100
    """
    if not isinstance(source, str | os.PathLike | None):
        raise wrong_type("what load_study takes before its keywords", "a name, a path or None", source)
    if keys.get("confirm", "") is None:
        keys["confirm"] = "none"
    keys = {key: value for key, value in keys.items() if value is not None}
    start = keys.pop("rules") if isinstance(keys.get("rules"), Rules) else None
    classes = _classes_in([keys.get(key) for key in ("plugins", "strategies", "tables", "confirm")])
    if "plugins" in keys:
        keys["plugins"] = [each for each in as_list(keys["plugins"]) if not isinstance(each, type)]
    given = check_study_file(keys := _plain(keys))
    study = Builder(_file_layer(source), Layer(given, None, str), start, plugins_from(classes)).build()

    sets = [f"{key}={spell(value)}" for key, value in flatten(given.set).items()]
    varies = [f"{key}={','.join(map(spell, values))}" for key, values in flatten(given.vary).items()]
    study = _with_arguments(study, source, given, sets, varies)
    has_flags = keys.keys() <= {*REPEATED, "players", "games", "seed", "learn"}
    if has_flags and not start and all(plugin.is_file for plugin in study.plugins):
        return study
    keywords = (["rules=..."] if start else []) + [f"{key}={value!r}" for key, value in keys.items()]
    return replace(study, call=f"load_study({', '.join([repr(_plain(source)), *keywords])})")


def _file_layer(source: str | os.PathLike[str] | None) -> Layer:
    if source is None:
        return Layer(StudyFile(), None, str)
    path = find_study(source)
    return Layer(read_study_file(path), path, lambda key: f"{path}: {key}")


def _flag(key: str) -> str:
    return f"--{FLAGS.get(key, key)}"


def _with_arguments(study: Study, source: object, keys: StudyFile, sets: Sequence[str], varies: Sequence[str]) -> Study:
    """With the words of a command line that gives these keys, apart from the players, the games and the seed."""
    path = study.path
    words = [] if path is None else [path.stem if path.parent == shipped_configs() else str(source)]
    words += [] if keys.learn is None else ["--learn" if keys.learn else "--no-learn"]
    given = dict(keys) | {"set": sets, "vary": varies}
    for key in REPEATED:
        words += (word for value in as_list(given[key]) if value for word in (_flag(key), value))
    return replace(study, arguments=tuple(words))


def _plain(value: Any) -> Any:
    """A value from Python as a file would hold it."""
    if isinstance(value, type):
        return name_of(value) or value.__name__
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist() if hasattr(value, "tolist") else value


def _classes_in(value: object) -> list[type]:
    if isinstance(value, list | tuple):
        return [cls for item in value for cls in _classes_in(item)]
    return [value] if isinstance(value, type) else []
