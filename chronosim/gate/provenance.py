"""Who and what played a baseline, and how a study differs from that."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import chronosim
from chronosim.bots import BUILT_IN, shipped_model
from chronosim.gate.baseline import FIRST_REVISION, Baseline, Build, Record
from chronosim.inputs import InputError, fold, quote
from chronosim.metrics import barred_from
from chronosim.rules import describe_differences
from chronosim.studies import Playable, Study, registry_for

DIGEST_LENGTH = 12


def build_of(study: Study, strategies: Sequence[str]) -> Build:
    """The code that would play now."""
    paths, plugins = [Path(plugin.path) for plugin in study.plugins], {}
    for path, plugin in zip(paths, study.plugins, strict=True):
        alone = sum(other.name == path.name for other in paths) == 1
        plugins[path.name if alone else f"{path.parent.name}/{path.name}"] = plugin.digest
    registry, players = registry_for(study.plugins), {}
    for spec in strategies:
        factory = registry.factory(spec)
        players[spec] = str(getattr(factory.strategy, "revision", FIRST_REVISION))
        if any(base in BUILT_IN and base.name == "master" for base in factory.strategy.__mro__):
            own = [plugin.digest for plugin in study.plugins if plugin.named and plugin.named in spec]
            model = own[0] if own else sha256(shipped_model().content).hexdigest()
            players[spec] += f" {model[:DIGEST_LENGTH]}"
    return Build(chronosim.__version__, plugins, players)


def changed_players(was: Build, now: Build) -> list[str]:
    """The strategies that go by the same name as in the baseline, but no longer play the same."""
    return [spec for spec, revision in now.players.items() if was.players.get(spec, revision) != revision]


def players_of(baseline: Baseline) -> tuple[str, ...]:
    """The strategies for a study that names none. Anyone may have written the file, so it can name no code or file."""
    strategies = next(iter(baseline.records.values())).table.strategies
    for spec in strategies:
        name, _, options = spec.partition(":")
        if name not in {each.name for each in BUILT_IN} or "model" in fold(options):
            raise InputError(
                f"was played by {quote(spec)}, which a baseline cannot bring with it. "
                "Name the players in the study, under strategies, or with --strategy"
            )
    return strategies[-1:] if barred_from(strategies) else strategies  # the study's `without` bars that seat again


def differences(baseline: Baseline, study: Study, tables: Sequence[Playable]) -> list[str]:
    """A line for each way in which the study is not what the baseline played, saying where if not everywhere."""
    places: dict[str, list[tuple[str, int]]] = {}
    played = [(table, n) for table in tables for n in study.players if (table.label, n) in baseline.records]
    now = build_of(study, ())
    for table, players in played:
        for line in _differences(baseline.records[table.label, players], table, now):
            places.setdefault(line, []).append((table.label, players))
    lines = []
    for line, own in places.items():
        labels, counts = (list(dict.fromkeys(each)) for each in zip(*own, strict=True))
        if len(counts) < len({players for _, players in played}):
            line += f", at {' and '.join(map(str, counts))} players"
        everywhere = len(study.arms) == 1 or len(labels) == len({table.label for table, _ in played})
        lines += [line] if everywhere else [f"{label}: {line}" for label in labels]
    return lines


def _differences(record: Record, table: Playable, now: Build) -> Iterator[str]:
    was = record.build
    yield from describe_differences(record.table.rules, table.rules)
    if tuple(table.strategies) != record.table.strategies:
        yield f"strategies = {quote(table.strategies)} (was {quote(record.table.strategies)})"
    for name in sorted(now.plugins.keys() | was.plugins.keys()):
        if now.plugins.get(name) != was.plugins.get(name):
            how = "is new" if name not in was.plugins else "has been edited" if name in now.plugins else "is gone"
            yield f"the plugin {name} {how}"
    if now.version != was.version:
        yield f"chronosim {now.version} (was {was.version})"
