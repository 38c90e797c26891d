"""Measure how often `chronosim check` raises a false alarm, and how often it catches a real change.

It plays one large pool of games under the study's rules and a smaller one for each change. Then it runs the real gate
many times, on baselines and checks that are drawn from those pools with replacement.

Each change is made, and looked for, at one player count only. That is harder than at all four.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from chronosim.gate.baseline import Baseline
from chronosim.gate.check import Move, check
from chronosim.gate.gate import Gate
from chronosim.metrics.metric import Metric
from chronosim.metrics.sampling import Matchup, Play, Quota, deals_of, metrics_of, playing
from chronosim.metrics.targets.target import Verdict
from chronosim.rules import read_key, with_overrides
from chronosim.runs import Workers
from chronosim.stats import DealSums, Ratio, Sample
from chronosim.studies.load import load_study
from chronosim.studies.study import Study

START, END = "<!-- measured by scripts/measure_gate.py -->", "<!-- end of measurement -->"
BLOCK = re.compile(f"{re.escape(START)}.*{re.escape(END)}", re.DOTALL)


class Change(NamedTuple):
    key: str | None  # None is the control: no change, but a pool of its own
    by: int
    players: int


class Pool(Sample):
    """A sample that keeps its deals, to draw from."""

    def __init__(self, metrics: Sequence[Metric]) -> None:
        super().__init__(metrics)
        self._batches: list[DealSums] = []

    def add(self, sums: DealSums) -> None:
        super().add(sums)
        self._batches.append(sums)

    @cached_property
    def _whole(self) -> DealSums:
        batches = sorted(self._batches, key=lambda sums: int(sums.deals[0]))
        fields = ("deals", "games", "numerators", "denominators")
        return DealSums(*(np.concatenate([getattr(sums, field) for sums in batches]) for field in fields))

    def draw(self, rng: np.random.Generator, deals: int, metrics: Sequence[Ratio]) -> DealSums:
        whole, places = self._whole, {metric.name: place for place, metric in enumerate(self.metrics)}
        rows, columns = rng.integers(len(whole.deals), size=deals), [places[metric.name] for metric in metrics]
        sums = (array[rows][:, columns] for array in (whole.numerators, whole.denominators))
        return DealSums(whole.deals[rows], whole.games[rows], *sums)


def drawing_from(pools: Mapping[int, Pool], rng: np.random.Generator) -> Play:
    def play(quotas: Sequence[Quota]) -> None:
        for quota in quotas:
            quota.sample.add(pools[quota.players].draw(rng, len(quota.deals), quota.sample.metrics))

    return play


def changes(study: Study) -> Iterator[Change]:
    fewest, most = min(study.players), max(study.players)
    yield Change(None, 0, most)
    yield from (Change("bonus.might", by, players) for by, players in ((-1, fewest), (1, most)))
    yield from (Change("bonus.faith", by, players) for by, players in ((-1, most), (1, fewest)))
    yield Change("cost.travel", 2, most)
    yield from (
        Change(f"start_ecus.{players}p.{seat}", 5, players) for players, seat in ((fewest, 0), (most, most - 1))
    )
    for land in ("forest", "mountain"):
        for players in study.players:
            key = f"surcharge.{land}.{players}p"
            yield from (Change(key, by, players) for by in (-1, 1) if read_key(study.rules, key) + by >= 0)


def play_pools(
    gate: Gate, games: int, changed_games: int, workers: int | None
) -> tuple[dict[int, Pool], dict[Change, Pool]]:
    study, arm = gate.study, gate.study.arms[0]
    unchanged = {players: Pool([*metrics_of(arm, players).values()]) for players in study.players}
    changed = {change: Pool(gate.guarded(arm, change.players)) for change in changes(study)}
    quotas = [Quota(arm, players, range(deals_of(arm, players, games)), pool) for players, pool in unchanged.items()]
    for (key, by, players), pool in changed.items():
        rules = with_overrides(arm.rules, {key: read_key(arm.rules, key) + by} if key else {})
        deals = range(games, games + deals_of(arm, players, changed_games))
        quotas.append(Quota(Matchup(f"{key} {by:+}", rules, arm.strategies), players, deals, pool))
    total = games * len(unchanged) + changed_games * len(changed)
    with Workers(study, workers) as playing_on, tqdm(desc="pools", total=total, unit=" games", mininterval=5) as bar:
        playing(playing_on, bar.update)(quotas)
    return unchanged, changed


def false_alarms(gate: Gate, baselines: Sequence[Baseline], play: Play, checks: int) -> str:
    failed = undecided = games = 0
    for trial in tqdm(range(checks), desc="unchanged", mininterval=5):
        outcome = gate.check(baselines[trial % len(baselines)], play)
        failed += not outcome.passed
        undecided += outcome.count(Verdict.UNDECIDED) > 0
        games += sum(outcome.results[0].games.values())
    return (
        f"With the rules unchanged, **{failed:,} of {checks:,}** checks failed. In {undecided:,} something was left "
        f"undecided, which only `--strict` fails. A check played {games / checks:,.0f} games on average."
    )


def catches(gate: Gate, baselines: Sequence[Baseline], play: Play, players: int, checks: int) -> list[list[Move]]:
    """What regressed in each check of one player count, which gets only its own share of the error rate."""
    subjects = [gate.subject(gate.study.arms[0], baseline) for baseline in baselines]
    caught = []
    for trial in range(checks):
        whole = subjects[trial % len(subjects)]
        own = replace(whole, guards=[guard for guard in whole.guards if guard.players == players], conditions=[])
        share = len(own.guards) / (len(whole.guards) + len(whole.conditions))
        (result,) = check([own], gate.study.games, gate.settings.error_rate * share, play)
        caught.append([move for move in result.moves if move.verdict is Verdict.FAILED])
    return caught


def row(study: Study, change: Change, caught: Sequence[Sequence[Move]]) -> str:
    old = read_key(study.rules, change.key) if change.key else 0
    name = f"`{change.key}` from {old} to {old + change.by}" if change.key else "none (the control)"
    moves = [move for regressed in caught for move in regressed]
    regressed = Counter(
        move.guard.metric.name for move in sorted(moves, key=lambda move: -abs(move.change) / move.reach)
    )
    surest = "".join(f"`{metric}`" for metric, _ in regressed.most_common(1))
    failed = f"{sum(map(bool, caught))} of {len(caught)}"
    return f"| {name} | {change.players} | {failed} | {len(moves) / len(caught):.0f} | {surest} |"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", nargs="?", default="ci")
    parser.add_argument("--pool", type=int, default=12_000, help="games at each player count, rules unchanged")
    parser.add_argument("--changed-pool", type=int, default=2_500, help="games for each change")
    parser.add_argument("--baselines", type=int, default=50, help="how many the checks take turns with")
    parser.add_argument("--checks", type=int, default=500, help="with the rules unchanged")
    parser.add_argument("--changed-checks", type=int, default=100, help="for each change")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--into", type=Path, help=f"a page in which to replace what follows {START}")
    options = parser.parse_args(arguments)
    if options.into and not (options.into.is_file() and BLOCK.search(options.into.read_text(encoding="utf-8"))):
        parser.error(f"{options.into} must be a page that holds {START} and {END}")

    study = load_study(options.study)
    if len(study.arms) > 1:
        parser.error("the study must have one variant and one setting")
    gate, rng = Gate(study), np.random.default_rng(study.seed)
    unchanged, changed = play_pools(gate, options.pool, options.changed_pool, options.workers)
    baselines = [gate.record(drawing_from(unchanged, rng)) for _ in range(options.baselines)]
    lines = [
        f"The study `{study.name}`, with {options.baselines} baselines. The pools hold {options.pool:,} games at each "
        f"player count, and {options.changed_pool:,} for each change.",
        "",
        false_alarms(gate, baselines, drawing_from(unchanged, rng), options.checks),
        "",
        "| change | players | checks that failed | metrics that regressed | the surest |",
        "| --- | --- | --- | --- | --- |",
    ]
    for change, pool in tqdm(changed.items(), desc="changed", mininterval=5):
        play = drawing_from({change.players: pool}, rng)
        caught = catches(gate, baselines, play, change.players, options.changed_checks)
        lines.append(row(study, change, caught))
    text = "\n".join(lines)
    print(text)
    if options.into:
        page = BLOCK.sub(lambda _: f"{START}\n{text}\n{END}", options.into.read_text(encoding="utf-8"))
        options.into.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
