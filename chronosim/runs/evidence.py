"""Whether this build plays the games that a run holds, found by playing some of them again."""

import random
from collections.abc import Sequence

import polars as pl

from chronosim.runs.fingerprint import CODE, changed
from chronosim.runs.orders import Order
from chronosim.runs.store.open import Run
from chronosim.runs.store.tables import Batch
from chronosim.runs.workers import Workers

Outcomes = dict[int, tuple[list[str], list[int]]]  # each game's actions, and its écus by seat


def sample_games(run: Run, each: int) -> list[int]:
    """Some saved games: about `each` for every table of strategies and player count."""
    chance = random.Random(0)
    parts = chance.choices(
        run.manifest.parts, [len(part.games) for part in run.manifest.parts], k=each * len(run.manifest.schedule.series)
    )
    return sorted({run.manifest.schedule.match(chance.choice(part.games)).game for part in parts})


def as_saved(run: Run, games: Sequence[int]) -> Outcomes:
    parts = [part for part in run.manifest.parts if any(game in part.games for game in games)]
    results, actions = (run.scan(table, parts).filter(pl.col("game").is_in(games)) for table in ("results", "actions"))
    return _outcomes(Batch(results.collect(), pl.DataFrame(), actions.collect()))


def as_played_now(order: Order, games: Sequence[int], workers: Workers) -> Outcomes:
    ranges = [range(game, order.plan.match(game).stop) for game in games]
    found: Outcomes = {}
    for _, played in workers.carry_out([(0, order._replace(finish=_outcomes), ranges)]):
        found |= played.value
    return {game: found[game] for game in games}


def _outcomes(batch: Batch) -> Outcomes:
    actions, ecus = (
        dict(frame.group_by("game").agg(name).iter_rows())
        for frame, name in [(batch.actions, "action"), (batch.results, "ecus")]
    )
    return {game: (actions[game], ecus[game]) for game in ecus}


def build_differences(first: Run, second: Run) -> list[str]:
    """What played two runs' games and is known to differ between them, each as a message names it."""
    one, other = first.manifest.fingerprint, second.manifest.fingerprint
    found = [name for name in changed(one, other) if name != "the order of games"]  # which older runs hold
    return [*found, CODE] if bool(one.get(CODE)) != bool(other.get(CODE)) else found  # the oldest runs don't say
