"""Measure how many games it saves that every variant plays the same deals. Prints the table in docs/method.md.

Each figure is the variance that a difference would have between runs of different seeds, divided by its variance on
the same deals: how many times as many games the same interval would take without pairing.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from chronosim import open_run
from chronosim.metrics import Measures, measure
from chronosim.studies import Arm

PLAYERS = 4
METRICS = {"ecus": "final écus", "win_seat_0": "seat 0's wins", "margin": "margin", "forest_share": "tiles on forest"}
CHANGES = {
    "mountain surcharge 1 to 2": '"surcharge.mountain" = 2',
    "seat 0 starts with an écu more": f'"start_ecus.{PLAYERS}p.0" = 5',
    "forest surcharge 0 to 1": '"surcharge.forest" = 1',
    "travel is free": '"cost.travel" = 0',
}


def play(folder: Path, games: int, workers: int) -> Measures:
    variants = "".join(f'[[variant]]\nname = "{name}"\nset = {{ {change} }}\n' for name, change in CHANGES.items())
    study = folder / "pairing.toml"
    study.write_text(f'players = {PLAYERS}\ngames = {games}\nstrategies = ["greedy"]\n{variants}', encoding="utf-8")
    flags = ["--out", str(folder / "run"), "--workers", str(workers), "--no-report", "--quiet"]
    subprocess.run([sys.executable, "-m", "chronosim", "run", str(study), *flags], check=True, stdout=sys.stderr)
    return measure(open_run(folder / "run"))


def saving(measures: Measures, arm: Arm, metric: str) -> float:
    unpaired = sum(measures.values[label, PLAYERS][metric].error ** 2 for label in (arm.label, arm.baseline))
    effect = measures.effect(arm, PLAYERS, metric)
    assert effect is not None
    return unpaired / effect.estimate.error**2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each variant")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures = play(Path(folder), options.games, options.workers)
    print(f"| change | {' | '.join(METRICS.values())} |\n|{' --- |' * (1 + len(METRICS))}")
    for name in CHANGES:
        print(f"| {name} | {' | '.join(f'{saving(measures, measures.arms[name], each):.1f}' for each in METRICS)} |")


if __name__ == "__main__":
    main()
