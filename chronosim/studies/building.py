"""Putting a study together from the keys of its file and those given on top, and checking it through."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from chronosim.bots import BuiltIn
from chronosim.inputs import Entry, InputError, Plugin, located, plugin_of, quote, read_plugin, refuse_if_empty, spell
from chronosim.rules import Draft, HouseRules, Map, Rules, apply_file, find_rules_file, flatten, with_overrides
from chronosim.strategies import Factory
from chronosim.studies.file import StudyFile
from chronosim.studies.players import registry_for, with_option
from chronosim.studies.study import BASELINE, Study, Variant, count_combinations, plain_fields
from chronosim.studies.variants import (
    make_settings,
    make_variant,
    read_choices,
    read_maps,
    recorded,
    refuse_repeats,
    refuse_too_many,
    varied_variants,
)

DEFAULT_STRATEGY = "master:effort=1"


class Layer(NamedTuple):
    """Keys from one place. Their paths are relative to that file, or else to the current folder."""

    keys: StudyFile
    path: Path | None
    label: Callable[[str], str]  # what messages call a key

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def varied(self) -> dict[str, Any]:
        with located(self.label("vary")):
            return flatten(self.keys.vary)


class Builder:
    def __init__(self, file: Layer, top: Layer, start: Rules | None = None, plugins: Iterable[Plugin] = ()) -> None:
        self.file, self.top, self.start = file, top, start
        self.keys = file.keys.model_copy(update={key: getattr(top.keys, key) for key in top.keys.model_fields_set})
        found = [*plugins, *(start.plugins if start else ())]
        for layer in (file, top):
            with located(layer.label("plugins")):
                found += [read_plugin(name, layer.folder) for name in layer.keys.plugins]
        self.plugins = tuple(dict.fromkeys(found))
        self.registry, self.house = registry_for(self.plugins), HouseRules(self.plugins)
        for plugin in self.plugins:
            refuse_if_empty(plugin)

    def build(self) -> Study:
        keys, path = self.keys, self.file.path
        base = self._base_rules()
        maps = self._maps(base)
        base = with_overrides(base, {"map": maps[0]}) if maps else base
        varied, tables, confirm = self._varied(base), self._tables(), self._confirm()
        with located(path):
            refuse_too_many((count_combinations(varied) + len(keys.variant) or 1) * (len(maps) or 1) * len(tables))
            variants = [Variant(BASELINE, {}, base), *varied_variants(base, varied)]
            folder = self._giver("variant").folder
            variants += [make_variant(each.name.strip(), base, each.set, folder) for each in keys.variant]
            refuse_repeats("with its baseline, the study", [spell(each.name.casefold()) for each in variants])
            if maps and ("map" in flatten(self.file.keys.set) or any("map" in each.changes for each in variants)):
                raise InputError("maps repeats the whole study on each map, so map cannot also be set or varied")
            settings = make_settings(base.map, maps, tables)
            players = list(map(self.registry.factory, dict.fromkeys(filter(None, chain(*tables, [confirm])))))
            self._refuse_unplayable(variants, players)
        plugins = (*self.plugins, *self._defined_here(variants, players))
        if plugins != self.plugins:
            variants = [replace(each, rules=replace(each.rules, plugins=plugins)) for each in variants]
        name = keys.name or (path.stem if path else "study")
        return Study(
            varied={key: list(map(recorded, choices)) for key, choices in varied.items()},
            metrics=tuple(keys.metric),
            targets=tuple(keys.target),
            variants=tuple(variants),
            settings=settings,
            plugins=(*plugins, *self.registry.files.values()),
            path=path,
            **plain_fields(dict(keys, name=name, confirm=confirm)),
        )

    def _giver(self, *keys: str) -> Layer:
        return self.top if self.top.keys.model_fields_set & set(keys) else self.file

    def _base_rules(self) -> Rules:
        """The rules file, then the study's [set], then --set."""
        draft, giver, sources = Draft(self.start, self.plugins), self._giver("rules"), []
        if giver.keys.rules is not None and self.start is None:
            with located(giver.label("rules")):
                rules_file = find_rules_file(giver.keys.rules, giver.folder)
            apply_file(draft, rules_file)
            sources.append(str(rules_file))
        for layer in (layer for layer in (self.file, self.top) if layer.keys.set):
            with located(layer.label("set")):
                draft.update(layer.keys.set, layer.folder)
            sources.append(layer.label("set"))
        varied = [key for layer in (self.file, self.top) for key in layer.varied()]
        with located(" and ".join(sources)):
            rules = draft.finish()
            if not (self.keys.variant or self.keys.tune):
                draft.require_ecus(unless_in=varied)
            for count in self.keys.players:
                rules.at(count)
        return rules

    def _maps(self, base: Rules) -> list[Map]:
        giver = self._giver("maps")
        if giver is self.file and "map" in flatten(self.top.keys.set):
            return []
        with located(giver.label("maps")):
            return read_maps(giver.keys.maps or [], giver.folder, base)

    def _varied(self, base: Rules) -> dict[str, list[Any]]:
        varied = {}
        for layer in (self.file, self.top):
            for key, values in layer.varied().items():
                with located(layer.label("vary")):
                    varied[key] = read_choices(key, values, layer.folder, base)
        return varied

    def _tables(self) -> list[tuple[str, ...]]:
        giver = self._giver("strategies", "tables")
        tables = giver.keys.tables or [giver.keys.strategies or [DEFAULT_STRATEGY]]
        with located(giver.label("strategies")):
            if self.keys.without:
                plain, *others = chain(*tables)
                if others:
                    raise InputError(f"without bars one seat at a table of one strategy, not of {quote(tables)}")
                # With the others four times over, one seat is barred at every player count.
                tables = [[with_option(plain, f"without={what}"), *[plain] * 4] for what in self.keys.without]
            return [tuple(self.registry.check(spec, giver.folder) for spec in table) for table in tables]

    def _confirm(self) -> str | None:
        giver, spec = self._giver("confirm"), self.keys.confirm or "none"
        with located(giver.label("confirm")):
            return None if spec.strip().lower() == "none" else self.registry.check(spec, giver.folder)

    def _refuse_unplayable(self, variants: Sequence[Variant], players: Sequence[Factory]) -> None:
        built_in = {each.spec: player for each in players if each.texts and isinstance(player := each(), BuiltIn)}
        for variant in variants:
            with located(variant.name != BASELINE and f"variant {quote(variant.name)}"):
                for setup in map(variant.rules.at, self.keys.players):
                    for spec, player in built_in.items():
                        with located(f"strategy {quote(spec)}"):
                            player.check_options(setup)

    def _defined_here(self, variants: Sequence[Variant], players: Sequence[Factory]) -> list[Plugin]:
        """The classes in use that a script or a notebook has defined, which workers could not find by themselves."""
        names = dict.fromkeys(name for variant in variants for name in variant.rules.house)
        entries: list[Entry[Any]] = [each.entry for each in players]
        entries += map(self.house.find, names)
        return [plugin_of(cls) for cls in dict.fromkeys(entry.cls for entry in entries if entry.is_defined_here)]
