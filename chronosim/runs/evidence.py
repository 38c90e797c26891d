"""Whether this build plays the games that a run holds, found by playing some of them again."""

import random
from collections.abc import Sequence
from hashlib import sha256

import polars as pl

from chronosim.bots import BUILT_IN
from chronosim.engine import Action, Log
from chronosim.rules import published
from chronosim.runs.fingerprint import CODE, PLAN, Fingerprint, changed
from chronosim.runs.orders import Order
from chronosim.runs.store.open import Run
from chronosim.runs.store.tables import Batch
from chronosim.runs.workers import Workers
from chronosim.strategies import Strategy, View, play

Outcomes = dict[int, tuple[list[str], list[int]]]  # each game's actions, and its écus by seat

# The first release's fingerprints hold digests of these columns, for a few fixed games.
_FIRST_COLUMNS = {
    "results": "game seat ecus winners start_ecus",
    "turns": "due game round seat hand ecus income income_might income_faith income_reason bonus spent cards_played"
    " surcharge_cards cards_wasted taken cubes empty_stocks covered_might covered_faith covered_reason domains"
    " contested",
    "actions": "game step round seat hand action verb era kind column row forest mountain river cards surcharge_cards"
    " bonus joins echoes stopped paradoxes downsizings renovated",
}


def sample_games(run: Run, each: int) -> list[int]:
    """Some saved games: about `each` for every table of strategies and player count."""
    chance = random.Random(0)
    parts = chance.choices(run._parts, [len(part.games) for part in run._parts], k=each * len(run._plan.series))
    return sorted({run._plan.match(chance.choice(part.games)).game for part in parts})


def as_saved(run: Run, games: Sequence[int]) -> Outcomes:
    parts = [part for part in run._parts if any(game in part.games for game in games)]
    results, actions = (run._scan(table, parts).filter(pl.col("game").is_in(games)) for table in ("results", "actions"))
    return _outcomes(Batch(results.collect(), pl.DataFrame(), actions.collect()))


def as_played_now(run: Run, games: Sequence[int], workers: Workers) -> Outcomes:
    ranges = [range(game, run._plan.match(game).stop) for game in games]
    found: Outcomes = {}
    for _, played in workers.carry_out([(0, Order(run._plan, _outcomes, whole_deals=False), ranges)]):
        found |= played.value
    return {game: found[game] for game in games}


def _outcomes(batch: Batch) -> Outcomes:
    actions, ecus = (
        dict(frame.group_by("game").agg(name).iter_rows())
        for frame, name in [(batch.actions, "action"), (batch.results, "ecus")]
    )
    return {game: (actions[game], ecus[game]) for game in ecus}


class _Aimless(Strategy):
    name = "aimless"

    def choose(self, view: View) -> Action:
        actions = view.legal_actions()
        return actions[int(view.rng.random() * len(actions))]


def playing_differently(fingerprint: Fingerprint) -> list[str]:
    """Those of the engine and the built-in players whose fixed games don't match a first-release fingerprint."""
    probes: dict[str, type[Strategy]] = {"the engine": _Aimless}
    probes |= {f"the strategy {strategy.name}": strategy for strategy in BUILT_IN}
    return [
        name
        for name, probe in probes.items()
        if any(_fixed_game(probe, seed) != digest for seed, digest in enumerate(fingerprint.get(name, [])))
    ]


def _fixed_game(strategy: type[Strategy], seed: int) -> str:
    log = Log()
    play(published(), [strategy() for _ in range(2 + seed % 4)], seed, log)
    columns = (log.columns(table)[name] for table, names in _FIRST_COLUMNS.items() for name in sorted(names.split()))
    return sha256(b"".join(column.astype("<i4").tobytes() for column in columns)).hexdigest()[:16]


def build_differences(first: Run, second: Run) -> list[str]:
    """What played two runs' games and is known to differ between them, each as a message names it."""
    found = [name for name in changed(first._fingerprint, second._fingerprint) if name != PLAN]
    known = [bool(run._fingerprint.get(CODE)) for run in (first, second)]
    return [*found, CODE] if any(known) and not all(known) else found
