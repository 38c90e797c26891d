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


def study_from_flags(
    source: str | Path | None = None,
    *,
    players: str | int | Sequence[int] | None = None,
    games: int | None = None,
    seed: int | None = None,
    strategies: Sequence[str] = (),
    plugins: Sequence[str | Path] = (),
    rules: str | Path | None = None,
    sets: Sequence[str] = (),
    varies: Sequence[str] = (),
    confirm: str | None = None,
    learn: bool | None = None,
) -> Study:
    """The study at a path or of a shipped name, or the default one. `sets` and `varies` are as they are typed."""
    file = _file_layer(source)
    keys: dict[str, Any] = {"set": {}, "vary": {}}
    labels = {key: f"--{FLAGS.get(key, key)}" for key in StudyFile.model_fields} | {"strategies": ""}
    given = {"players": players, "games": games, "seed": seed, "rules": rules, "confirm": confirm, "learn": learn}
    for key, value in (given | {"strategies": strategies or None, "plugins": plugins or None}).items():
        if value is not None:
            with located(labels[key]):
                keys[key] = getattr(check_study_file({key: _plain(value)}), key)
    for text in sets:
        with located(f"--set {text}"):
            keys["set"].update([read_set_flag(text)])  # as with other flags, the last one wins
    for text in varies:
        with located(label := f"--vary {text[:100]}"):
            key, values = read_vary_flag(text)
            if key in keys["vary"]:
                raise InputError(f"{key} is varied twice; list all its values in one flag")
            keys["vary"][key], labels[f"vary.{key}"] = values, label
    study = Builder(file, Layer(StudyFile(**keys), None, labels)).build()
    flags: dict[str, Sequence[object]] = {
        "strategy": strategies,
        "plugin": plugins,
        "rules": [rules],
        "set": sets,
        "vary": varies,
        "confirm": [confirm],
    }
    return replace(study, arguments=_arguments(source, file.path, flags, learn))


def load_study(source: str | os.PathLike[str] | None = None, **keys: Any) -> Study:
    """A study by its name or path, or the default one, with any of a study file's keys on top, ready for `run_study`.

    Keys act as their flags do: `set`, `vary` and `plugins` add to the file's, and the others replace them. `rules` may
    be a Rules, and a strategy or a plugin may be a class.

    >>> load_study("surcharges", games=100, set={"cost.travel": 2}).games
    100
    """
    if not isinstance(source, str | os.PathLike | None):
        raise wrong_type("what load_study takes before its keywords", "a name, a path or None", source)
    file = _file_layer(source)
    if keys.get("confirm", "") is None:
        keys["confirm"] = "none"
    keys = {key: value for key, value in keys.items() if value is not None}
    start = keys.pop("rules") if isinstance(keys.get("rules"), Rules) else None
    classes = _classes_in([keys.get(key) for key in ("plugins", "strategies", "tables", "confirm")])
    if "plugins" in keys:
        keys["plugins"] = [each for each in as_list(keys["plugins"]) if not isinstance(each, type)]
    given = check_study_file(keys := _plain(keys))
    labels = {key: key for key in StudyFile.model_fields}
    study = Builder(file, Layer(given, None, labels), start, plugins_from(classes)).build()

    flags = _as_flags(given)
    study = replace(study, arguments=_arguments(source, file.path, flags, given.learn))
    has_flags = {FLAGS.get(key, key) for key in keys} <= {*flags, "players", "games", "seed", "learn"}
    if has_flags and not start and all(plugin.is_file for plugin in study.plugins):
        return study
    keywords = (["rules=..."] if start else []) + [f"{key}={value!r}" for key, value in keys.items()]
    return replace(study, call=f"load_study({', '.join([repr(_plain(source)), *keywords])})")


def _as_flags(keys: StudyFile) -> dict[str, Sequence[object]]:
    return {
        "strategy": keys.strategies or [],
        "plugin": keys.plugins,
        "rules": [keys.rules],
        "set": [f"{key}={spell(value)}" for key, value in flatten(keys.set).items()],
        "vary": [f"{key}={','.join(map(spell, values))}" for key, values in flatten(keys.vary).items()],
        "confirm": [keys.confirm],
    }


def _file_layer(source: str | os.PathLike[str] | None) -> Layer:
    if source is None:
        return Layer(StudyFile(), None, {})
    path = find_study(source)
    labels = {key: f"{path}: {key}" for key in ("plugins", "rules", "confirm")}
    return Layer(read_study_file(path), path, labels | {key: f"{path}: [{key}]" for key in ("set", "vary")})


def _arguments(
    source: object, path: Path | None, flags: Mapping[str, Sequence[object]], learn: bool | None
) -> tuple[str, ...]:
    typed = [] if path is None else [path.stem if path.parent == shipped_configs() else str(source)]
    typed += [] if learn is None else ["--learn" if learn else "--no-learn"]
    return (*typed, *(word for flag, values in flags.items() for v in values if v for word in (f"--{flag}", str(v))))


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
