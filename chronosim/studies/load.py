"""Loading a study: its file, with the command line's flags on top."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from chronosim.bots import BUILT_IN
from chronosim.inputs import InputError, Plugin, located, quote, read_plugin, refuse_if_empty, shipped_configs
from chronosim.rules import Draft, HouseRules, Rules, apply_file, find_rules_file, flatten, with_overrides
from chronosim.strategies import Registry
from chronosim.studies.file import (
    StudyFile,
    check_study_file,
    find_study,
    read_set_flag,
    read_study_file,
    read_vary_flag,
)
from chronosim.studies.study import BASELINE, Study, Variant
from chronosim.studies.variants import (
    Choice,
    count_varied,
    make_settings,
    named_variant,
    read_choices,
    read_maps,
    refuse_repeated_names,
    refuse_too_many,
    varied_variants,
)

DEFAULT_STRATEGY = "greedy"
UNNAMED_STUDY = "study"


def registry_for(plugins: Iterable[Plugin] = ()) -> Registry:
    """The built-in players, with those of some plugins and the installed ones."""
    return Registry(plugins, BUILT_IN)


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
) -> Study:
    """The study at a path or of a shipped name, or the default one, checked through and ready to play.

    The keywords are the flags, with `sets` and `varies` as they are typed. A flag's path is relative to the current
    folder, and a file's to that file.
    """
    path = None if source is None else find_study(source)
    file = read_study_file(path) if path else StudyFile()
    folder = path.parent if path else Path()
    for key, value in {"players": players, "games": games, "seed": seed}.items():
        if value is not None:
            with located(f"--{key}"):
                file = file.model_copy(update={key: getattr(check_study_file({key: value}), key)})

    changes = _read_sets(sets)
    found = _read_plugins(file, path, plugins)
    registry = registry_for(found)
    HouseRules(found)
    for plugin in found:
        refuse_if_empty(plugin)
    base = _base_rules(file, path, rules, changes, found)
    with located(path):
        maps = [] if "map" in changes else read_maps(file.maps or [], folder, base)
        base = with_overrides(base, {"map": maps[0]}) if maps else base
    varied = _read_varied(file, path, varies, base)
    tables = _read_tables(file, path, strategies, registry)
    with located("--confirm" if confirm else f"{path}: confirm"):
        wanted = confirm or file.confirm or "none"
        confirmer = None if wanted.strip().lower() == "none" else registry.check(wanted)

    with located(path):
        refuse_too_many((count_varied(varied) + len(file.variant) or 1) * (len(maps) or 1) * len(tables))
        variants = [Variant(BASELINE, {}, base), *varied_variants(base, varied)]
        variants += [named_variant(base, entry, folder) for entry in file.variant]
        refuse_repeated_names(variants)
        if maps and ("map" in flatten(file.set) or any("map" in variant.changes for variant in variants)):
            raise InputError("maps repeats the whole study on each map, so map cannot also be set or varied")
        settings = make_settings(base.map, maps, tables)
        for variant in variants[1:]:
            with located(f"variant {quote(variant.name)}"):
                for count in file.players:
                    variant.rules.at(count)

    flags = {
        "strategy": strategies,
        "plugin": plugins,
        "rules": [rules] if rules else [],
        "set": sets,
        "vary": varies,
        "confirm": [confirm] if confirm else [],
    }
    typed = [] if path is None else [path.stem if path.parent == shipped_configs() else str(source)]
    return Study(
        name=file.name or (path.stem if path else UNNAMED_STUDY),
        players=tuple(file.players),
        games=file.games,
        seed=file.seed,
        variants=tuple(variants),
        settings=settings,
        varied={key: [choice.recorded for choice in choices] for key, choices in varied.items()},
        plugins=found,
        headline=tuple(file.headline),
        confirm=confirmer,
        confirm_games=file.confirm_games,
        metrics=tuple(file.metric),
        targets=tuple(file.target),
        check=file.check,
        tune=file.tune,
        path=path,
        arguments=(*typed, *(word for flag, values in flags.items() for v in values for word in (f"--{flag}", str(v)))),
    )


load_study = study_from_flags


def _read_sets(texts: Sequence[str]) -> dict[str, Any]:
    changes = {}
    for text in texts:
        with located(f"--set {text}"):
            key, value = read_set_flag(text)
        changes[key] = value  # as with other flags, the last one wins
    return changes


def _base_rules(
    file: StudyFile, path: Path | None, flag: str | Path | None, changes: Mapping[str, Any], plugins: Sequence[Plugin]
) -> Rules:
    """The rules file, then the study's [set], then --set."""
    folder = path.parent if path else Path()
    draft, rules_path = Draft(plugins=plugins), None
    if flag is not None:
        with located("--rules"):
            rules_path = find_rules_file(flag, Path())
    elif file.rules is not None:
        with located(f"{path}: rules"):
            rules_path = find_rules_file(file.rules, folder)
    if rules_path:
        apply_file(draft, rules_path)
    with located(f"{path}: [set]"):
        draft.update(file.set, folder)
    with located("--set"):
        draft.update(changes)
    sources = [rules_path, file.set and f"{path} [set]", changes and "--set"]
    with located(" and ".join(str(source) for source in sources if source)):
        rules = draft.finish()
        for count in file.players:
            rules.at(count)
    return rules


def _read_varied(file: StudyFile, path: Path | None, flags: Sequence[str], base: Rules) -> dict[str, list[Choice]]:
    folder = path.parent if path else Path()
    with located(f"{path}: [vary]"):
        varied = {key: read_choices(key, values, folder, base) for key, values in flatten(file.vary).items()}
    given = set()
    for text in flags:
        with located(f"--vary {text[:100]}"):
            key, values = read_vary_flag(text)
            if key in given:
                raise InputError(f"{key} is varied twice; list all its values in one flag")
            given.add(key)
            varied[key] = read_choices(key, values, Path(), base)
    return varied


def _read_plugins(file: StudyFile, path: Path | None, flags: Sequence[str | Path]) -> tuple[Plugin, ...]:
    with located(f"{path}: plugins"):
        plugins = [read_plugin(name, path.parent if path else Path()) for name in file.plugins]
    with located("--plugin"):
        plugins += map(read_plugin, flags)
    return tuple(dict.fromkeys(plugins))


def _read_tables(file: StudyFile, path: Path | None, flags: Sequence[str], registry: Registry) -> list[tuple[str, ...]]:
    tables = [flags] if flags else file.tables or [file.strategies or [DEFAULT_STRATEGY]]
    if file.without:
        if len(tables[0]) > 1:
            raise InputError(f"{path}: without bars one seat at a table of one strategy, not of {quote(tables[0])}")
        plain = tables[0][0]
        # With the others four times over, one seat is barred at every player count.
        tables = [[f"{plain}{',' if ':' in plain else ':'}without={what}", *[plain] * 4] for what in file.without]
    with located(not flags and path):
        return [tuple(map(registry.check, table)) for table in tables]
