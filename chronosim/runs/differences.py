"""How a study differs from the one that a run began with, in the ways that would change its games.

Further variants, player counts and games change none.
"""

from pathlib import Path

from chronosim.inputs import Plugin, quote
from chronosim.rules import describe_differences
from chronosim.runs.store.columns import terrains_of
from chronosim.studies import Plan, Study


def other_study(old: Study, new: Study) -> list[str]:
    before, now = (_outline(study) for study in (old, new))
    found = [f"{key} = {quote(now[key])} (was {quote(before[key])})" for key in now if now[key] != before[key]]
    if not set(old.players) <= set(new.players):
        found.append(
            f"players = {quote(new.players)} (was {quote(old.players)}); a run can gain counts, but not lose any"
        )
    if new.games < old.games:
        found.append(f"games = {new.games} (was {old.games}); a run can grow, but not shrink")
    found += _other_plugins(old, new)
    found += describe_differences(old.rules, new.rules)
    return found or _other_arms(old, new)


def _outline(study: Study) -> dict[str, object]:
    tables = list(dict.fromkeys(setting.strategies for setting in study.settings))
    return {"seed": study.seed, "learn": study.learn, "strategies": tables[0] if len(tables) == 1 else tables}


def _other_plugins(old: Study, new: Study) -> list[str]:
    """Plugins are known by their contents, so that they may move. Further variants may bring their own."""
    same = [(was, now) for was in old.plugins for now in new.plugins if not now.differs_from(was)]
    gone = {Path(each.path).name: _called(each) for each in old.plugins if not any(each is was for was, _ in same)}
    come = {Path(each.path).name: _called(each) for each in new.plugins if not any(each is now for _, now in same)}
    return [
        *(
            f"{path} {'has changed' if name in gone else 'is new'}"
            for name, path in come.items()
            if name in gone or len(new.arms) == len(old.arms)
        ),
        *(f"{path} is no longer given" for name, path in gone.items() if name not in come),
    ]


def _called(plugin: Plugin) -> str:
    if not plugin.is_file:
        return f"the class {plugin.path[1:-1]}"
    helpers = " or a module that it imports" if plugin.helpers_sha256 else ""
    return f"the {'file' if plugin.named else 'plugin'} {plugin.path}{helpers}"


def _other_arms(old: Study, new: Study) -> list[str]:
    before, now = ({arm.label: arm.rules for arm in study.arms} for study in (old, new))
    found = [f"the variant {quote(label)} is no longer given" for label in before if label not in now]
    for label in filter(before.__contains__, now):
        found += [f"variant {quote(label)}: {line}" for line in describe_differences(before[label], now[label])]
    terrains = [terrains_of(Plan.of(study)) for study in (old, new)]
    found += [
        f"the terrain {quote(name)} is new, and needs a column" for name in terrains[1] if name not in terrains[0]
    ]
    in_order = [label for label in now if label in before] == list(before)
    return found or ([] if in_order else ["the variants are in another order"])
