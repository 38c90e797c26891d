"""A study's variants and settings, from its [vary], [[variant]], `maps` and `tables`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from chronosim.inputs import InputError, located, quote, spell
from chronosim.rules import Draft, Map, Rules, flatten, load_map, tidy, with_overrides
from chronosim.studies.file import read_vary_flag
from chronosim.studies.study import Setting, Study, Variant

MOST_VARIANTS = 10_000


@dataclass(frozen=True)
class Choice:
    """One value of a varied key: as the study records it, and as the rules take it."""

    recorded: Any
    value: Any


def read_choices(key: str, values: object, folder: Path, rules: Rules | None = None) -> list[Choice]:
    if not isinstance(values, list) or not values:
        raise InputError(f"{key} needs a list of values to try, such as [0, 1, 2], not {quote(values)}")
    refuse_too_many(len(values))
    if key == "map":
        choices = [Choice(map.name, map) for map in read_maps(values, folder, rules)]
    else:
        choices = [Choice(tidy(key, value), value) for value in values]
    refuse_repeats(key, [_word(choice.recorded) for choice in choices])
    return choices


def read_maps(sources: Iterable[object], folder: Path, rules: Rules | None) -> list[Map]:
    """The maps, numbered where their names alone would not tell them apart."""
    maps = [load_map(source, folder, Draft(rules).symbols) for source in sources]
    names = Counter(map.name for map in maps)
    if len({(map.name, map.rows) for map in maps}) < len(maps):
        raise InputError("a map is listed twice")
    return [replace(map, name=f"{map.name} {n}") if names[map.name] > 1 else map for n, map in enumerate(maps, 1)]


def refuse_too_many(variants: int) -> None:
    if variants > MOST_VARIANTS:
        raise InputError(f"the study has more variants than the limit of {MOST_VARIANTS:,}")


def varied_variants(rules: Rules, varied: Mapping[str, Sequence[Choice]]) -> Iterator[Variant]:
    for combination in product(*varied.values()) if varied else ():
        chosen = dict(zip(varied, combination, strict=True))
        name = ", ".join(f"{key}={_word(choice.recorded)}" for key, choice in chosen.items())
        yield make_variant(name, rules, {key: choice.value for key, choice in chosen.items()})


def with_more_varied(saved: Study, given: Study) -> Study:
    """A stored study with the varied values of `given`, which is the default study with some --vary flags."""
    maps = {each.rules.map.name: each.rules.map for each in (*saved.variants, *given.variants) if "map" in each.changes}
    varied = saved.varied | given.varied
    choices = {key: [Choice(each, maps[each] if key == "map" else each) for each in varied[key]] for key in varied}
    baseline, *others = saved.variants
    named = others[prod(map(len, saved.varied.values())) :] if saved.varied else others
    variants = (baseline, *varied_variants(saved.rules, choices), *named)
    refuse_repeats("the study", [each.name for each in variants])
    words = list(saved.arguments)
    for place in reversed(range(len(words) - 1)):
        if words[place] == "--vary" and read_vary_flag(words[place + 1])[0] in given.varied:
            del words[place : place + 2]
    return replace(saved, variants=variants, varied=varied, arguments=(*words, *given.arguments))


def make_variant(name: str, rules: Rules, changes: Mapping[str, Any], folder: Path = Path()) -> Variant:
    if len(name.splitlines()) != 1 or "\0" in name:
        raise InputError(f"a variant's name must be one line of text, not {quote(name)}")
    with located(f"variant {quote(name)}"):
        changes = flatten(changes)
        changed = with_overrides(rules, changes, folder)
    recorded = {key: changed.map.name if key == "map" else tidy(key, value) for key, value in changes.items()}
    return Variant(name, recorded, changed)


def refuse_repeats(what: str, items: Sequence[str]) -> None:
    for item, count in Counter(items).items():
        if count > 1:
            raise InputError(f"{what} lists {item} twice")


def make_settings(own_map: Map, maps: Sequence[Map], tables: Sequence[tuple[str, ...]]) -> tuple[Setting, ...]:
    refuse_repeats("tables", [spell(table) for table in tables])
    played: Sequence[Map | None] = maps or [None]
    if len(played) == len(tables) == 1:
        return (Setting("", played[0], tables[0]),)
    return tuple(
        Setting(f"{(map or own_map).name}, {' vs '.join(table)}", map, table) for map, table in product(played, tables)
    )


def _word(value: object) -> str:
    return value if isinstance(value, str) else spell(value)
