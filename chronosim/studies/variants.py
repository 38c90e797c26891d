"""A study's variants and settings, from its [vary], [[variant]], `maps` and `tables`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from chronosim.inputs import InputError, located, quote, spell
from chronosim.rules import Draft, Map, Rules, flatten, load_map, tidy, with_overrides
from chronosim.studies.file import read_vary_flag
from chronosim.studies.study import Setting, Study, Variant

MOST_VARIANTS = 10_000


def read_choices(key: str, values: object, folder: Path, rules: Rules) -> list[Any]:
    """The values to try for a key, in their standard spelling. Those of "map" are Maps."""
    if not isinstance(values, list) or not values:
        raise InputError(f"{key} needs a list of values to try, such as [0, 1, 2], not {quote(values)}")
    refuse_too_many(len(values))
    choices = read_maps(values, folder, rules) if key == "map" else tidy(key, values)
    refuse_repeats(key, map(_word, choices))
    return choices


def recorded(choice: object) -> Any:
    """A study records a map by its name."""
    return choice.name if isinstance(choice, Map) else choice


def choices_of(study: Study) -> dict[str, list[Any]]:
    """The values of each key that a study varies, with Maps in place of their names."""
    maps = {each.changes.get("map"): each.rules.map for each in study.variants}
    return {key: [maps[name] for name in values] if key == "map" else values for key, values in study.varied.items()}


def read_maps(sources: Iterable[object], folder: Path, rules: Rules) -> list[Map]:
    """The maps, numbered where their names alone would not tell them apart."""
    maps = [load_map(source, folder, Draft(rules).symbols) for source in sources]
    names = Counter(map.name for map in maps)
    if len({(map.name, map.rows) for map in maps}) < len(maps):
        raise InputError("a map is listed twice")
    return [replace(map, name=f"{map.name} {n}") if names[map.name] > 1 else map for n, map in enumerate(maps, 1)]


def refuse_too_many(variants: int) -> None:
    if variants > MOST_VARIANTS:
        raise InputError(f"the study has more variants than the limit of {MOST_VARIANTS:,}")


def varied_variants(rules: Rules, varied: Mapping[str, Sequence[Any]]) -> Iterator[Variant]:
    for combination in product(*varied.values()) if varied else ():
        chosen = dict(zip(varied, combination, strict=True))
        name = ", ".join(f"{key}={_word(choice)}" for key, choice in chosen.items())
        yield make_variant(name, rules, chosen)


def with_more_varied(saved: Study, given: Study) -> Study:
    """A stored study with the varied values of `given`, which is the default study with some --vary flags."""
    choices = choices_of(saved) | choices_of(given)
    variants = (saved.variants[0], *varied_variants(saved.rules, choices), *saved.named_variants)
    refuse_repeats("the study", [each.name for each in variants])
    words = list(saved.arguments)
    for place in reversed(range(len(words) - 1)):
        if words[place] == "--vary" and read_vary_flag(words[place + 1])[0] in given.varied:
            del words[place : place + 2]
    return replace(saved, variants=variants, varied=saved.varied | given.varied, arguments=(*words, *given.arguments))


def make_variant(name: str, rules: Rules, changes: Mapping[str, Any], folder: Path = Path()) -> Variant:
    if len(name.splitlines()) != 1 or "\0" in name:
        raise InputError(f"a variant's name must be one line of text, not {quote(name)}")
    with located(f"variant {quote(name)}"):
        changes = flatten(changes)
        changed = with_overrides(rules, changes, folder)
    spelled = {key: changed.map.name if key == "map" else tidy(key, value) for key, value in changes.items()}
    return Variant(name, spelled, changed)


def refuse_repeats(what: str, items: Iterable[str]) -> None:
    for item, count in Counter(items).items():
        if count > 1:
            raise InputError(f"{what} lists {item} twice")


def make_settings(own_map: Map, maps: Sequence[Map], tables: Sequence[tuple[str, ...]]) -> tuple[Setting, ...]:
    refuse_repeats("tables", map(spell, tables))
    played: Sequence[Map | None] = maps or [None]
    if len(played) == len(tables) == 1:
        return (Setting("", played[0], tables[0]),)
    return tuple(
        Setting(f"{(map or own_map).name}, {' vs '.join(table)}", map, table) for map, table in product(played, tables)
    )


def _word(choice: object) -> str:
    value = recorded(choice)
    return value if isinstance(value, str) else spell(value)
