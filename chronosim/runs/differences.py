"""How a study differs from the one that a run began with, in the ways that would change its games.

Further variants, player counts and games change none.
"""

from collections.abc import Iterator
from pathlib import Path

from chronosim.inputs import Plugin, quote
from chronosim.rules import describe_differences
from chronosim.runs.store.columns import terrains_of
from chronosim.studies import Plan, Study


def other_study(old: Study, new: Study) -> list[str]:
    return list(_other_baseline(old, new)) or list(_other_variants(old, new))


def _other_baseline(old: Study, new: Study) -> Iterator[str]:
    before, now = map(_outline, (old, new))
    yield from (f"{key} = {quote(now[key])} (was {quote(before[key])})" for key in now if now[key] != before[key])
    if not set(old.players) <= set(new.players):
        yield f"players = {quote(new.players)} (was {quote(old.players)}); a run can gain counts, but not lose any"
    if new.games < old.games:
        yield f"games = {new.games} (was {old.games}); a run can grow, but not shrink"
    # Plugins are known by their contents, so that they may move. Further variants may bring their own.
    come = {Path(each.path).name: each for each in new.plugins if all(map(each.differs_from, old.plugins))}
    for was in old.plugins:
        if all(each.differs_from(was) for each in new.plugins):
            heir = come.pop(Path(was.path).name, None)
            yield f"{_called(heir)} has changed" if heir else f"{_called(was)} is no longer given"
    if len(new.arms) == len(old.arms):
        yield from (f"{_called(each)} is new" for each in come.values())
    yield from describe_differences(old.rules, new.rules)


def _outline(study: Study) -> dict[str, object]:
    return {
        "seed": study.seed,
        "learn": study.learn,
        "strategies": study.tables if study.tables[1:] else study.tables[0],
    }


def _called(plugin: Plugin) -> str:
    if not plugin.is_file:
        return f"the class {plugin.path[1:-1]}"
    helpers = " or a module that it imports" if plugin.helpers_sha256 else ""
    return f"the {'file' if plugin.named else 'plugin'} {plugin.path}{helpers}"


def _other_variants(old: Study, new: Study) -> Iterator[str]:
    before, now = ({arm.label: arm.rules for arm in study.arms} for study in (old, new))
    for label, rules in before.items():
        if label in now:
            yield from (f"variant {quote(label)}: {line}" for line in describe_differences(rules, now[label]))
        else:
            yield f"the variant {quote(label)} is no longer given"
    for name in sorted({*terrains_of(Plan.of(new))} - {*terrains_of(Plan.of(old))}):
        yield f"the terrain {quote(name)} is new, and needs a column"
    if [label for label in now if label in before] != [label for label in before if label in now]:
        yield "the variants are in another order"
