"""Measure how often `chronosim check` raises a false alarm, and what it makes of a change to each rule.

For false alarms it plays one pool of games, and runs the gate on baselines and checks drawn from it with replacement.
Each rule is then changed by a small step and, if that isn't noticed, by larger ones. To save time only one part of the
real check is played, one table at one player count, until it fails. So the whole check notices at least as much.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chronosim.gate import SUFFIX, Baseline, Gate, read_baseline
from chronosim.gate.check import check, share_of
from chronosim.gate.idle import idle_keys
from chronosim.inputs import InputError, spell
from chronosim.metrics import Matchup, Metric, Play, Quota, deals_of, playing
from chronosim.rules import published, to_data, with_overrides
from chronosim.runs import Workers
from chronosim.stats import DealSums, Sample, Verdict
from chronosim.studies import study_from_flags

WORDS: dict[str, list[Any]] = {
    "map": ["highlands"],
    "income_rounds": [[3, 7]],
    "turn_order": ["rotate"],
    "surcharge.currency": ["ecus"],
    "readings.bonus_by": ["colour"],
    "readings.power_by": ["era"],
}
ON_REASON = ("renovation.", "bonus.renovate", "readings.ruins_score")
WHEN_CROWDED = (".stock", ".mountain", ".dominion_in_reason", ".power_by", ".keep_cards")


def false_alarms(gate: Gate, play: Play, share: float, checks: int) -> str:
    """The pools hold this share of the games that a check may play."""
    pools: dict[tuple[str, int], Sample[Metric]] = {}
    quotas = []
    for table, games, *_ in gate.tables:
        for players in gate.study.players:
            deals = deals_of(table, players, round(games * share))
            pool = pools[table.label, players] = Sample(gate.metrics(table, players), kept=deals)
            quotas.append(Quota(table, players, range(deals), pool))
    play(quotas)
    drawing = drawing_from(pools, np.random.default_rng(gate.study.seed))
    baselines = [gate.record(drawing) for _ in range(max(1, checks // 10))]
    outcomes = [gate.check(baselines[trial % len(baselines)], drawing) for trial in range(checks)]
    played = sum(sum(result.games.values()) for each in outcomes for result in each.results) / checks
    return (
        f"With the rules unchanged, {sum(not each.passed for each in outcomes)} of {checks} checks failed, and "
        f"{sum(not each.whole for each in outcomes)} passed in part. On average they played {played:,.0f} games."
    )


def drawing_from(pools: Mapping[tuple[str, int], Sample[Metric]], rng: np.random.Generator) -> Play:
    deals = {place: pool.deals for place, pool in pools.items()}

    def play(quotas: Sequence[Quota]) -> None:
        for table, players, wanted, sample in quotas:
            names, whole = [each.name for each in pools[table.label, players].metrics], deals[table.label, players]
            drawn = whole.where(rng.integers(len(whole.deals), size=len(wanted)))
            columns = [names.index(metric.name) for metric in sample.metrics]
            sample.add(DealSums(drawn.deals, drawn.games, drawn.numerators[:, columns], drawn.denominators[:, columns]))

    return play


def changes(key: str, value: Any) -> Iterator[Any]:
    """A small change that the rules allow, and then larger ones."""
    if key in WORDS or isinstance(value, bool):
        yield from WORDS.get(key, [not value])
    elif isinstance(value, list):
        yield [each + 1 for each in value]
    elif isinstance(value, int):
        for tries in ([value * 3 // 4], [2, value // 4], [1]) if value > 8 else ([value + 1, value - 1], [value + 4]):
            for each in tries:
                with suppress(InputError):
                    with_overrides(published(), {key: each}).at(5)
                    yield each
                    break


def place(gate: Gate, key: str) -> tuple[int, int]:
    """The table, by its index, and the player count at which a change should show soonest."""
    counts = gate.study.players
    if key.startswith(ON_REASON):
        return len(gate.tables) - 1, max(counts)
    return 0, max(counts) if key.endswith(WHEN_CROWDED) else min(counts)


def looked_for(gate: Gate, baseline: Baseline, key: str, value: Any, play: Play, most: int) -> tuple[bool, str]:
    """Whether the check notices the change within so many games, and how."""
    everything = [gate.questions(each, baseline) for each in gate.tables]
    index, players = place(gate, key)
    asked = everything[index]
    table = Matchup(asked.table.label, with_overrides(asked.table.rules, {key: value}), tuple(asked.table.strategies))
    guards = [guard for guard in asked.guards if guard.players == players]
    part = replace(asked, table=table, guards=guards, conditions=[])
    for (result,) in check([part], share_of(gate.settings.error_rate, everything), play):
        where = f"{result.games[players]:,} games of {table.strategies[0]} at {players} players"
        if moves := [move for move in result.moves if move.verdict is Verdict.BEYOND]:
            surest = max(moves, key=lambda move: abs(move.change) / move.reach)
            return True, f"fails on {surest.guard.metric.name} after {where}"
        if result.games[players] >= most:
            break
    return False, f"is never met in {where}" if idle_keys([result], baseline, play) else f"does not fail in {where}"


def row(gate: Gate, baseline: Baseline, key: str, old: Any, play: Play, patience: int) -> str:
    said, values = [], list(changes(key, old))
    for value in values:
        most = gate.study.games if len(values) == 1 else patience
        noticed, how = looked_for(gate, baseline, key, value, play, most)
        said.append(f"{spell(value)} {how}")
        if noticed:
            break
    return f"{key}: {'; '.join(said) or 'the rules refuse any change to it alone'}"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", nargs="?", default="ci")
    parser.add_argument("--pool", type=float, default=0.4, help="as a share of the study's games")
    parser.add_argument("--checks", type=int, default=200, help="with the rules unchanged; 0 for none")
    parser.add_argument("--keys", nargs="*", help="the rules to change; by default all")
    parser.add_argument("--patience", type=int, default=600, help="the games after which a larger change is tried")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args(arguments)
    study = study_from_flags(options.study)
    baseline = read_baseline(Path(str(study.path)).with_suffix(SUFFIX))
    gate = Gate(study)
    with Workers(study, options.workers) as workers:
        play = playing(workers)
        if options.checks:
            print(false_alarms(gate, play, options.pool, options.checks), flush=True)
        for key, old in to_data(published()).items():
            if options.keys is None or key in options.keys:
                print(row(gate, baseline, key, old, play, options.patience), flush=True)


if __name__ == "__main__":
    main()
