"""Measure how many games it saves that every variant plays the same deals. Prints the table in docs/method.md.

Each figure is the variance that a difference would have between runs of different seeds, divided by its variance on
the same deals: how many times as many games the same interval would take without pairing.
"""

import tempfile

import click

from chronosim import load_study, run_study
from chronosim.metrics import Measures, measure
from chronosim.studies import Arm

PLAYERS = 4
METRICS = {"ecus": "final écus", "win_seat_0": "seat 0's wins", "margin": "margin", "forest_share": "tiles on forest"}
CHANGES = {
    "mountain surcharge 1 to 2": {"surcharge.mountain": 2},
    "seat 0 starts with an écu more": {f"start_ecus.{PLAYERS}p.0": 5},
    "forest surcharge 0 to 1": {"surcharge.forest": 1},
    "travel is free": {"cost.travel": 0},
}


def saving(measures: Measures, arm: Arm, metric: str) -> float:
    unpaired = sum(measures.values[label, PLAYERS][metric].error ** 2 for label in (arm.label, arm.baseline))
    effect = measures.effect(arm, PLAYERS, metric)
    assert effect is not None
    return unpaired / effect.estimate.error**2


@click.command(help=__doc__)
@click.option("--games", default=1000, help="For each variant.")
@click.option("--workers", default=2)
def main(games: int, workers: int) -> None:
    variants = [{"name": name, "set": change} for name, change in CHANGES.items()]
    study = load_study(players=PLAYERS, games=games, strategies=["greedy"], variant=variants)
    with tempfile.TemporaryDirectory() as folder:
        measures = measure(run_study(study, folder, workers=workers, report=False, quiet=True))
    print(f"| change | {' | '.join(METRICS.values())} |\n|{' --- |' * (1 + len(METRICS))}")
    for name in CHANGES:
        print(f"| {name} | {' | '.join(f'{saving(measures, measures.arms[name], each):.1f}' for each in METRICS)} |")


if __name__ == "__main__":
    main()
