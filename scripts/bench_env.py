"""Time the environment beside PettingZoo's own chess and Go, in steps for each second of CPU."""

import random
import time
from statistics import median
from typing import Any

import click
import numpy as np
import pettingzoo

import chronosim.env


def pace(table: Any, seconds: float) -> float:
    """Observe, pick a legal action at random and step, as PettingZoo's performance_benchmark does."""
    dice, steps, start = random.Random(1), 0, time.process_time()
    table.reset(seed=1)
    while time.process_time() - start < seconds:
        for _ in range(50):
            seen, _, ended, cut, _ = table.last()
            if ended or cut:
                table.reset()
            else:
                table.step(dice.choice(np.flatnonzero(seen["action_mask"] != 0)))
                steps += 1
    return steps / (time.process_time() - start)


@click.command(help=__doc__)
@click.option("--seconds", default=1.0, help="For each of five turns that each one gets.")
def main(seconds: float) -> None:
    tables = {
        "chronosim, 2 players": chronosim.env.env(2),
        "chronosim, 4 players": chronosim.env.env(4),
        "chess_v6": pettingzoo.make("aec", "classic/chess-v6"),
        "go_v6": pettingzoo.make("aec", "classic/go-v6"),
    }
    turns = [{name: pace(table, seconds) for name, table in tables.items()} for _ in range(5)]
    for name in tables:
        paces = [turn[name] for turn in turns]
        print(f"{name:22} {median(paces):8,.0f} steps/s  ({min(paces):,.0f} to {max(paces):,.0f})")


if __name__ == "__main__":
    main()
