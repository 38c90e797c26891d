"""Measure how often `chronosim check` raises a false alarm, and what it makes of a change to each rule.

For false alarms it plays one pool of games, and runs the gate on baselines and checks drawn from it with replacement.
Each rule is then changed by a small step and, if that isn't noticed, by larger ones. To save time only a part of the
real check is played, one table after another at one player count, until it fails. The whole check notices at least as
much.
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chronosim.gate import SUFFIX, Baseline, Check, Drift, Gate, read_baseline
from chronosim.inputs import InputError, spell
from chronosim.metrics import Play, Quota, Sample, playing
from chronosim.rules import published, to_data, with_overrides
from chronosim.runs import Workers
from chronosim.stats import DealSums, Verdict, early_looks, summed
from chronosim.studies import study_from_flags

WORDS: dict[str, list[Any]] = {
    "map": ["highlands"],
    "income_rounds": [[3, 7]],
    "turn_order": ["rotate"],
    "surcharge.currency": ["ecus"],
    "readings.bonus_by": ["colour"],
    "readings.power_by": ["era"],
}
WHEN_CROWDED = ("stock", "mountain", "abbey.value", "_in_reason", "power_by", "keep_cards", "_add", "renovate", "large")


class Pool(Sample):
    """A sample that keeps each deal's sums, to be drawn from."""

    sums: DealSums | None = None

    def add(self, sums: DealSums) -> None:
        self.sums = summed([self.sums, sums]) if self.sums else sums


def false_alarms(gate: Gate, play: Play, share: float, checks: int) -> str:
    """The pools hold this share of the games that a check may play."""
    pools, filling = {}, []
    for table, catalogue, games, _ in gate.tables:
        for players in gate.study.players:
            pools[table.label, players] = Pool(table, players, catalogue.of([table], players).values())
            filling.append(pools[table.label, players].up_to(round(games * share)))
    play(filling)
    rng = np.random.default_rng(gate.study.seed)

    def drawing(quotas: Sequence[Quota]) -> None:
        for sample, wanted in quotas:
            pool = pools[sample.table.label, sample.players]
            assert pool.sums
            drawn = pool.sums.where(rng.integers(len(pool.sums.deals), size=len(wanted)))
            names = [each.name for each in pool.metrics]
            columns = [names.index(metric.name) for metric in sample.metrics]
            sample.add(DealSums(drawn.deals, drawn.games, drawn.numerators[:, columns], drawn.denominators[:, columns]))

    baselines = [gate.record(drawing) for _ in range(max(1, checks // 10))]
    outcomes = [Check(gate, baselines[trial % len(baselines)]) for trial in range(checks)]
    for outcome in outcomes:
        outcome.carry_out(drawing)
    samples = [each for outcome in outcomes for stage in outcome.stages for each in stage.samples.values()]
    return (
        f"With the rules unchanged, {sum(each.verdict is Verdict.BEYOND for each in outcomes)} of {checks} checks "
        f"failed, and {sum(not each.is_complete for each in outcomes)} passed in part. "
        f"On average they played {sum(each.games for each in samples) / checks:,.0f} games."
    )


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


def noticed(gate: Gate, baseline: Baseline, key: str, value: Any, play: Play, patience: int) -> str | None:
    """How the check notices a change, within so many games of each table."""
    study = gate.study
    variants = tuple(replace(each, rules=with_overrides(each.rules, {key: value})) for each in study.variants)
    check = Check(Gate(replace(study, variants=variants)), baseline)
    rate_each = gate.settings.error_rate / sum(stage.questions for stage in check.stages)
    players = max(study.players) if key.endswith(WHEN_CROWDED) else min(study.players)
    stages = [stage for stage in check.stages if players in stage.samples]
    looks = [(number, stage, games) for stage in stages for number, games in enumerate(early_looks(stage.games))]
    for _, stage, games in sorted(looks, key=lambda look: (look[0], -look[1].games)):
        if stage.is_open and games <= patience:
            play([sample.up_to(games) for sample in stage.samples.values()])
            stage.look(games, rate_each)
            if moves := [each for each in stage.findings if isinstance(each, Drift) and each.verdict is Verdict.BEYOND]:
                name = min(moves, key=lambda move: move.rank[1]).guard.metric.name
                who = stage.samples[players].table.strategies[0]
                return f"fails on {name} after {games:,} games of {who} at {players} players"
    return None


def row(gate: Gate, baseline: Baseline, key: str, old: Any, play: Play, patience: int) -> str:
    said = []
    for value in changes(key, old):
        how = noticed(gate, baseline, key, value, play, patience)
        said.append(f"{spell(value)} {how or 'does not fail'}")
        if how:
            break
    return f"{key}: {'; '.join(said) or 'the rules refuse any change to it alone'}"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", nargs="?", default="ci")
    parser.add_argument("--pool", type=float, default=1, help="as a share of the study's games")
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
