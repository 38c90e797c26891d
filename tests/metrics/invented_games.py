"""Stand-ins for real games, drawn from a truth that the test knows."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from chronosim import load_rules
from chronosim.gate import Check, Drift
from chronosim.metrics.registry import metrics_for
from chronosim.stats import DealSums, Verdict
from chronosim.studies import Matchup, study_from_flags

# From a metric's name, the rules at a player count, a generator and a number of deals, to each deal's numerator in
# events, or to that and its denominator.
Truth = Callable[..., object]


class Invented:
    """Carries out quotas as `playing` does, and remembers them."""

    def __init__(self, truth: Truth, seed: int = 0):
        self.truth = truth
        self.rng = np.random.default_rng(seed)
        self.quotas = []

    def __call__(self, quotas):
        self.quotas += quotas
        for sample, deals in quotas:
            table, players = sample.table, sample.players
            ones = np.ones(len(deals), dtype=np.int64)
            tops, bottoms = [], []
            for metric in sample.metrics:
                drawn = self.truth(metric.name, table.rules.at(players), self.rng, len(deals), table.strategies)
                top, bottom = drawn if isinstance(drawn, tuple) else (drawn, ones)
                tops.append(top * metric.grain)
                bottoms.append(bottom * metric.grain)
            sample.add(DealSums(np.array(deals), ones, np.array(tops).T, np.array(bottoms).T))

    @property
    def games(self):
        return sum(len(deals) for _, deals in self.quotas)


def metrics_at(players, rounds, strategies=("random",)):
    rules = load_rules(None, {"rounds": rounds, "income_rounds": [rounds]})
    return list(metrics_for([Matchup("", rules, strategies)], players))


def study_of(folder: Path, text: str, **flags):
    """A study from its text, played by `random` unless it says otherwise."""
    path = folder / "study.toml"
    players = "" if "tables" in text or "strategies" in text else 'strategies = ["random"]\n'
    path.write_text(players + text, encoding="utf-8")
    return study_from_flags(path, **flags)


def win_chances(setup, handicap=(3, 1, 0, -1, -2), worth=0.11):
    """Each seat's chance, where the early seats are some écus ahead and an écu is worth about two points."""
    strength = np.exp(worth * (np.array(setup["start_ecus"]) + handicap[: setup.players]))
    return strength / strength.sum()


def unfair_seats(name, setup, rng, deals, strategies):
    chance = win_chances(setup)[int(name[-1])] if name.startswith("win_seat_") else 0.5
    return rng.binomial(1, chance, deals)


def check(gate, baseline, play, strict=False):
    outcome = Check(gate, baseline, strict)
    outcome.carry_out(play)
    return outcome


def moves(outcome):
    return [each for stage in outcome.stages for each in stage.findings if isinstance(each, Drift)]


def passed(outcome):
    return outcome.verdict is Verdict.WITHIN
